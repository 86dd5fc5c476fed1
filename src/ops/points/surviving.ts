import shader from '../../../shaders/ops/points/surviving.wgsl';
import setBits from '../../../shaders/tree/probe/set-bits.wgsl';
import { dispose } from '../../base/disposable';
import type { OwnedBuffer } from '../../gpu/buffer';
import type { Gpu } from '../../gpu/gpu';
import { coordinatesIn } from '../../model/point-batch';
import { ATTRIBUTE_WORDS, type PointInfo, type PointSource, type ReadOptions } from '../../model/points';
import { sumItems } from '../../tree/channels/histogram';
import type { Grid } from '../../tree/grid';
import type { PointChunk, PointCloud } from './cloud';
import { bindPoints } from './quantiser';
import { selectRecords } from './select';
import { type ShardOptions, shardsOf } from './shards';

const BATCH_RECORDS = 2 ** 20;

/** What several sources have to say together. A coordinate system or an up axis is kept if they agree on it. */
export function joinedInfo(sources: readonly PointInfo[]): PointInfo {
  const agreed = <T>(values: T[]) =>
    new Set(values.map((value) => JSON.stringify(value))).size === 1 ? values[0] : undefined;
  return {
    name: sources[0]?.name ?? 'points',
    format: sources[0]?.format ?? 'Array',
    hasColor: sources.some((info) => info.hasColor),
    hasIntensity: sources.some((info) => info.hasIntensity),
    hasClassification: sources.some((info) => info.hasClassification),
    up: agreed(sources.map((info) => info.up).filter(Boolean)),
    crs: agreed(sources.map((info) => info.crs).filter(Boolean)),
    notices: [],
  };
}

/** A bit for each record of the chunk that is not a point of all the grids, or null if it has no points. */
function markRemoved(gpu: Gpu, grids: readonly Grid[], chunk: PointChunk): OwnedBuffer | null {
  using removed = gpu.zeroed(Math.ceil(chunk.records / 32) * 4);
  for (const { lattice, topology } of grids) {
    const bound = bindPoints(chunk, lattice);
    if (!bound) return null;
    const resources = { ...bound.resources, ...topology.bind('grid'), removed };
    gpu.forEach(shader, 'markRemoved', chunk.records, resources, bound.constants);
  }
  return removed.share();
}

/** How many points `survivingPoints` gives. */
export async function countSurvivors(gpu: Gpu, grids: readonly Grid[], cloud: PointCloud): Promise<number> {
  let count = 0;
  for (const chunk of cloud.chunks) {
    using words = markRemoved(gpu, grids, chunk);
    if (words) count += chunk.records - (await sumItems(gpu, setBits, words.size / 4, 32, { words }));
  }
  return count;
}

function clearBitsFrom(bits: Uint32Array, first: number, count: number): Uint32Array {
  const indices = new Uint32Array(count);
  let found = 0;
  for (let i = 0; i < count; i++) if (!((bits[(first + i) >>> 5] >>> (first + i)) & 1)) indices[found++] = i;
  return indices.subarray(0, found);
}

async function readRecords(gpu: Gpu, chunk: PointChunk, first: number, count: number, indices: Uint32Array) {
  const pointBytes = chunk.format === 'f64' ? 24 : 12;
  const ranges = [{ buffer: chunk.positions, offset: first * pointBytes, size: count * pointBytes }];
  if (chunk.attributes) {
    ranges.push({ buffer: chunk.attributes, offset: first * ATTRIBUTE_WORDS * 4, size: count * ATTRIBUTE_WORDS * 4 });
  }
  const bytes = await gpu.read(...ranges);
  const { format, scale, offset } = chunk;
  const coordinates = coordinatesIn(bytes, format === 'i32' ? { format, scale, offset } : { format }, count);
  return selectRecords(
    { coordinates, attributes: chunk.attributes && new Uint32Array(bytes, count * pointBytes) },
    indices,
  );
}

function scaleColors(attributes: Uint32Array, scale: number): void {
  for (let at = 0; at < attributes.length; at += ATTRIBUTE_WORDS) {
    attributes[at] *= scale;
    attributes[at + 1] += (attributes[at + 1] & 0xffff) * (scale - 1);
  }
}

async function* survivorsOf(
  gpu: Gpu,
  grids: readonly Grid[],
  cloud: PointCloud,
  info: PointInfo,
  options: ReadOptions,
) {
  const hasAttributes = info.hasColor || info.hasIntensity || info.hasClassification;
  let done = 0;
  for (const chunk of cloud.chunks) {
    using removed = markRemoved(gpu, grids, chunk);
    const bits = removed && new Uint32Array(await gpu.read(removed));
    for (let first = 0; bits && first < chunk.records; first += BATCH_RECORDS) {
      options.signal?.throwIfAborted();
      options.onProgress?.((done + first) / cloud.records);
      const count = Math.min(BATCH_RECORDS, chunk.records - first);
      const indices = clearBitsFrom(bits, first, count);
      if (indices.length === 0) continue;
      const batch = await readRecords(gpu, chunk, first, count, indices);
      if (batch.attributes && chunk.colorScale !== 1) scaleColors(batch.attributes, chunk.colorScale);
      const isMissing = hasAttributes && !batch.attributes;
      yield isMissing ? { ...batch, attributes: new Uint32Array(batch.records * ATTRIBUTE_WORDS) } : batch;
    }
    done += chunk.records;
  }
  options.onProgress?.(1);
}

/** The points whose voxel is in every one of the grids, as the sources gave them and in their order. */
export function survivingPoints(gpu: Gpu, sieves: readonly Grid[], points: PointCloud): PointSource & Disposable {
  const [grids, cloud] = [sieves.map((grid) => grid.share()), points.share()];
  const info = joinedInfo(cloud.sources);
  return {
    info,
    batches: (options = {}) => survivorsOf(gpu, grids, cloud, info, options),
    [Symbol.dispose]: () => [...grids, cloud].forEach(dispose),
  };
}

/** Like `survivingPoints`, for sources that are read shard by shard each time that the result is. */
export function survivingStream(
  gpu: Gpu,
  sieves: readonly Grid[],
  sources: readonly PointSource[],
  sharding: Pick<ShardOptions, 'shardRecords' | 'filter'> = {},
): PointSource & Disposable {
  const grids = sieves.map((grid) => grid.share());
  const info = joinedInfo(sources.map((each) => each.info));
  return {
    info,
    async *batches({ signal, onProgress } = {}) {
      for await (const shard of shardsOf(gpu, sources, { ...sharding, attributes: true, signal, onProgress })) {
        yield* survivorsOf(gpu, grids, shard, info, { signal });
      }
    },
    [Symbol.dispose]: () => grids.forEach(dispose),
  };
}
