import countShader from '../../../shaders/ops/classes/count.wgsl';
import '../../base/disposable';
import { InputError } from '../../base/errors';
import type { Gpu } from '../../gpu/gpu';
import { valuesOf } from '../../model/point-values';
import { countItems } from '../../tree/channels/histogram';
import type { Cancellable } from '../../tree/source';
import { filterPoints } from '../point-filter/definition';
import type { PointChunk, PointCloud } from '../points/cloud';
import { columnsOf } from '../points/reread';
import { bindUnplaced, hasRecord, skippedRecords } from '../points/without';

export type ClassFilter = { readonly keep: readonly number[] } | { readonly drop: readonly number[] };

const PACKED_CLASSES = 2 ** 16;

/** A source without classes stays whole. */
export async function filterClasses(
  gpu: Gpu,
  points: PointCloud,
  options: ClassFilter & Cancellable,
): Promise<PointCloud> {
  const classes = 'keep' in options ? options.keep : options.drop;
  const wrong = classes.find((label) => !Number.isInteger(label));
  if (wrong !== undefined) throw new InputError(`A class is a whole number, not ${wrong}.`);
  const condition = { attribute: 'class', ranges: classes.map((label) => [label, label] as const), words: [] };
  using cloud = points.share();
  return await filterPoints(gpu, cloud, { condition, keepsMatches: 'keep' in options, signal: options.signal });
}

/** For classes that the GPU does not hold. */
async function countColumn(gpu: Gpu, chunk: PointChunk, name: string, counts: Map<number, number>): Promise<void> {
  using marks = skippedRecords(gpu, chunk);
  const skipped = new Uint32Array(await gpu.read(marks));
  for await (const { first, count, content } of columnsOf(chunk, [name])) {
    const [{ values, labels }] = content;
    for (let i = 0; i < count; i++) {
      const label = labels ? Number(labels[values[i]]) : values[i];
      if (!Number.isNaN(label) && !hasRecord(skipped, first + i)) counts.set(label, (counts.get(label) ?? 0) + 1);
    }
  }
}

/** How many points each numbered class has, from the lowest class up. */
export async function countClasses(gpu: Gpu, points: PointCloud): Promise<Map<number, number>> {
  using cloud = points.share();
  using bins = gpu.zeroed(PACKED_CLASSES * 4);
  const counts = new Map<number, number>();
  for (const chunk of cloud.chunks) {
    const { attributes, records } = chunk;
    const [value] = valuesOf(chunk.info).get('class') ?? [];
    const bound = value && bindUnplaced(chunk);
    if (!bound || !attributes) continue;
    if (chunk.hasWideClasses && value.isListed) await countColumn(gpu, chunk, value.name, counts);
    else countItems(gpu, countShader, records, { ...bound.resources, attributes, bins }, bound.constants);
  }
  for (const [label, found] of new Uint32Array(await gpu.read(bins)).entries())
    if (found > 0) counts.set(label, (counts.get(label) ?? 0) + found);
  return new Map([...counts].sort(([a], [b]) => a - b));
}
