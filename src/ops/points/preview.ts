import { dispose } from '../../base/disposable';
import { type Box, unionOfBoxes } from '../../base/vec3';
import type { Gpu } from '../../gpu/gpu';
import type { PointBatch, PointSource, ReadOptions } from '../../model/points';
import { boundsOfChunk, PointCloud } from './cloud';
import { encodingOf, loadPoints } from './load';
import { selectRecords } from './select';
import { readingOneOf } from './shards';
import type { StreamTotals } from './stream';

const PREVIEW_POINTS = 2 ** 22;

export interface PreviewOptions extends ReadOptions {
  readonly maxPoints?: number;
}

/** The totals are those of the whole sources. Disposing it disposes the cloud. */
export interface Preview extends StreamTotals, Disposable {
  readonly cloud: PointCloud;
  /** The cloud has one record in this many. */
  readonly stride: number;
}

/** Every `stride`th record of a stream whose length may be unknown. The stride doubles when they become too many. */
class Thinner {
  stride = 1;
  kept: { source: number; batch: PointBatch }[] = [];
  private seen = 0;

  /** @param expected At most the records that will come, which saves keeping those that halving would drop. */
  constructor(
    private readonly limit: number,
    expected: number,
  ) {
    while (Math.ceil(expected / this.stride) > limit) this.stride *= 2;
  }

  add(source: number, batch: PointBatch): void {
    while (Math.ceil((this.seen + batch.records) / this.stride) > this.limit) this.halve();
    this.kept.push({ source, batch: thin(batch, this.seen, this.stride) });
    this.seen += batch.records;
  }

  private halve(): void {
    let before = 0;
    this.kept = this.kept.map(({ source, batch }) => {
      before += batch.records;
      return { source, batch: thin(batch, before - batch.records, 2) };
    });
    this.stride *= 2;
  }
}

/** The records whose number, counting the batch's first as `first`, is a multiple of `stride`. */
function thin(batch: PointBatch, first: number, stride: number): PointBatch {
  const start = (stride - (first % stride)) % stride;
  const count = Math.max(Math.ceil((batch.records - start) / stride), 0);
  return selectRecords(
    batch,
    new Uint32Array(count).map((_, index) => start + index * stride),
  );
}

/** An even sample of sources of any size, to show while their grid is built from the stream. It takes one pass. */
export async function previewCloud(
  gpu: Gpu,
  sources: readonly PointSource[],
  options: PreviewOptions = {},
): Promise<Preview> {
  const { maxPoints = PREVIEW_POINTS, signal } = options;
  const expected = sources.reduce((total, { info }) => total + (info.records ?? 0), 0);
  const thinner = new Thinner(Math.max(maxPoints, 1), expected);
  const totals = { points: 0, skipped: 0, bounds: null as Box | null };
  for (const [index, source] of sources.entries()) {
    for await (const batch of source.batches(readingOneOf(sources, index, options))) {
      signal?.throwIfAborted();
      thinner.add(index, batch);
      totals.points += batch.records - batch.skipped;
      totals.skipped += batch.skipped;
      const bounds = boundsOfChunk({ ...encodingOf(batch.coordinates), storedBounds: batch.storedBounds });
      totals.bounds = unionOfBoxes([totals.bounds, bounds]);
    }
  }

  using stack = new DisposableStack();
  const clouds: PointCloud[] = [];
  for (const [index, { info }] of sources.entries()) {
    const kept = thinner.kept.filter(({ source }) => source === index).map(({ batch }) => batch);
    const thinned: PointSource = {
      info: { ...info, attributes: undefined, records: kept.reduce((total, batch) => total + batch.records, 0) },
      async *batches() {
        yield* kept;
      },
    };
    clouds.push(stack.use(await loadPoints(gpu, thinned, { signal })));
  }
  const cloud = PointCloud.join(clouds);
  return { ...totals, cloud, stride: thinner.stride, [Symbol.dispose]: () => dispose(cloud) };
}
