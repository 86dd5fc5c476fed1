import shader from '../../../shaders/ops/point-filter/match.wgsl';
import '../../base/disposable';
import { InputError } from '../../base/errors';
import { quote } from '../../base/naming';
import type { OwnedBuffer } from '../../gpu/buffer';
import type { Gpu } from '../../gpu/gpu';
import { isWideInteger } from '../../model/point-attribute';
import { isExact, labelsOf } from '../../model/point-labels';
import { type PointValue, valuesOf } from '../../model/point-values';
import type { Cancellable } from '../../tree/source';
import type { PointChunk, PointCloud } from '../points/cloud';
import { ColumnCache } from '../points/values';
import { bindUnplaced, noRecords, withoutHidden, withoutRecords } from '../points/without';
import { closedRanges, type Condition, meansLabel, type Range } from './condition';

export interface PointFilter extends Cancellable {
  readonly condition: Condition;
  /** Whether the points that meet it stay, or the others. */
  readonly keepsMatches: boolean;
}

/** Text is compared by its position among the labels that are meant. */
async function searchFor(chunk: PointChunk, value: PointValue, filter: PointFilter) {
  const { condition } = filter;
  if (value.type === 'text' && chunk.origin) {
    const all = await labelsOf([{ source: chunk.origin.source, name: value.name }], filter);
    return { labels: all.filter((label) => meansLabel(condition, label)), ranges: [[0, Infinity]] as Range[] };
  }
  if (condition.ranges.length === 0 && condition.words.length > 0)
    throw new InputError(
      `${chunk.info.name}: its ${condition.attribute} is a number, and ${quote(condition.words[0])} is none`,
    );
  if (isWideInteger(value.type) && condition.ranges.some(([min, max]) => min === max && !isExact({ min, max })))
    throw new InputError(`${chunk.info.name}: values of ${quote(condition.attribute)} above 2^53 cannot be told apart`);
  return { ranges: closedRanges(condition, value.type === 'f32') };
}

async function unwantedIn(gpu: Gpu, chunk: PointChunk, filter: PointFilter): Promise<OwnedBuffer | undefined> {
  const { attribute } = filter.condition;
  const [value, ...others] = valuesOf(chunk.info).get(attribute) ?? [];
  if (others.length > 0)
    throw new InputError(
      `${quote(attribute)} is several numbers. Filter by one of them, such as ${quote(value.name)}.`,
    );
  const points = value && bindUnplaced(chunk);
  if (!points) return undefined;
  using stack = new DisposableStack();
  const { labels, ranges } = await searchFor(chunk, value, filter);
  const request = { value, labels };
  const bind = await stack.use(new ColumnCache()).load(gpu, chunk, [request], stack, filter);
  const removed = stack.use(noRecords(gpu, chunk));
  const resources = {
    ...points.resources,
    ...bind(request),
    removed,
    ranges: stack.use(gpu.holding(Float64Array.from([...ranges, [0, 0]].flat()))),
    params: { rangeCount: ranges.length, keepsMatches: filter.keepsMatches },
  };
  gpu.forEach(shader, 'markUnwanted', chunk.records, resources, points.constants);
  return removed.share();
}

/**
 * The cloud with the other points as skipped records, so that the rest keep their record numbers. A source without the
 * attribute stays whole.
 */
export async function filterPoints(gpu: Gpu, cloud: PointCloud, filter: PointFilter): Promise<PointCloud> {
  using kept = await withoutRecords(gpu, cloud.withHidden ?? cloud, (chunk) => unwantedIn(gpu, chunk, filter), filter);
  return await withoutHidden(gpu, kept, filter);
}
