import type { Gpu } from '../../gpu/gpu';
import { prefetchFrom, type PointBatch, type PointSource, type ReadOptions } from '../../model/points';
import type { PointCloud } from './cloud';
import { CloudLoader } from './load';
import { withoutHidden } from './without';

export interface ShardOptions extends ReadOptions {
  /** The most records in a shard, unless one batch has more. Results do not depend on it. */
  readonly shardRecords?: number;
  /** Whether shards carry colour, intensity and classes. */
  readonly attributes?: boolean;
  /** Makes a new cloud of each shard, to stand in its place. The shard that it is given has its attributes. */
  readonly filter?: (shard: PointCloud) => Promise<PointCloud>;
}

/** Small enough that a software GPU, whose memory is the host's, stays light. */
export const SHARD_RECORDS = 2 ** 23;

/** The options for reading one of several sources, with progress over them all. */
export function readingOneOf(sources: readonly PointSource[], index: number, options: ReadOptions): ReadOptions {
  const counts = sources.map(({ info }) => info.records ?? 0);
  const weights = counts.every(Boolean) ? counts : counts.map(() => 1);
  const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);
  const [before, total] = [sum(weights.slice(0, index)), sum(weights)];
  return {
    signal: options.signal,
    onProgress: (fraction) => options.onProgress?.((before + fraction * weights[index]) / total),
  };
}

/** The first batch settles this for 16-bit colour, but only the last does for 8-bit. */
async function hasEightBitColor(source: PointSource, { signal }: ReadOptions): Promise<boolean> {
  for await (const batch of source.batches({ signal })) if (!batch.mayBeEightBitColor) return false;
  return true;
}

async function* batchesOf(
  source: PointSource,
  reading: ReadOptions,
  options: ShardOptions,
): AsyncGenerator<PointBatch> {
  const { attributes = false, filter } = options;
  const mayBeEightBitColor = attributes && source.info.hasColor && (await hasEightBitColor(source, reading));
  for await (const batch of source.batches(reading)) {
    reading.signal?.throwIfAborted();
    yield { ...batch, attributes: attributes || filter ? batch.attributes : undefined, mayBeEightBitColor };
  }
}

/** The sources as one cloud after another, with record numbers that run on. Each is freed when the next is asked for. */
export async function* shardsOf(
  gpu: Gpu,
  sources: readonly PointSource[],
  options: ShardOptions = {},
): AsyncGenerator<PointCloud> {
  const { shardRecords = SHARD_RECORDS, filter } = options;
  let firstRecord = 0;
  for (const [index, source] of sources.entries()) {
    prefetchFrom(sources, index);
    const batches = batchesOf(source, readingOneOf(sources, index, options), options);
    const start = firstRecord;
    try {
      for (let next = await batches.next(); !next.done;) {
        using loader = new CloudLoader(gpu, source, shardRecords, firstRecord - start);
        for (let records = 0; !next.done && (records === 0 || records + next.value.records <= shardRecords);) {
          await loader.append(next.value);
          records += next.value.records;
          next = await batches.next();
        }
        using all = loader.snapshot(firstRecord);
        using shard = await withoutHidden(gpu, all, options);
        firstRecord += shard.records;
        using filtered = await filter?.(shard);
        yield filtered ?? shard;
      }
    } finally {
      await batches.return(undefined);
    }
  }
}
