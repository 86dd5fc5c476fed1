import shader from '../../../shaders/points/surviving.wgsl';
import { dispose } from '../../base/disposable';
import type { Gpu } from '../../gpu/gpu';
import { coordinatesIn } from '../../readers/decode/batch';
import { ATTRIBUTE_WORDS, type PointInfo, type PointSource, type ReadOptions } from '../../readers/points';
import type { Grid } from '../grid';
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

/** A bit for each record of the chunk, or null if it has no points. */
async function survivorBits(gpu: Gpu, grid: Grid, chunk: PointChunk): Promise<Uint32Array | null> {
  const bound = bindPoints(chunk, grid.lattice);
  if (!bound) return null;
  using survives = gpu.zeroed(Math.ceil(chunk.records / 32) * 4);
  const resources = { ...bound.resources, ...grid.topology.bind('grid'), survives };
  gpu.forEach(shader, 'markSurvivors', chunk.records, resources, bound.constants);
  return new Uint32Array(await gpu.read(survives));
}

function setBitsFrom(bits: Uint32Array, first: number, count: number): Uint32Array {
  const indices = new Uint32Array(count);
  let found = 0;
  for (let i = 0; i < count; i++) if ((bits[(first + i) >>> 5] >>> (first + i)) & 1) indices[found++] = i;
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

async function* survivorsOf(gpu: Gpu, grid: Grid, cloud: PointCloud, info: PointInfo, options: ReadOptions) {
  const hasAttributes = info.hasColor || info.hasIntensity || info.hasClassification;
  let done = 0;
  for (const chunk of cloud.chunks) {
    const bits = await survivorBits(gpu, grid, chunk);
    for (let first = 0; bits && first < chunk.records; first += BATCH_RECORDS) {
      options.signal?.throwIfAborted();
      options.onProgress?.((done + first) / cloud.records);
      const count = Math.min(BATCH_RECORDS, chunk.records - first);
      const indices = setBitsFrom(bits, first, count);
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

/** The points whose voxel is in the grid, as the sources gave them and in their order. */
export function survivingPoints(gpu: Gpu, source: Grid, points: PointCloud): PointSource & Disposable {
  const [grid, cloud] = [source.share(), points.share()];
  const info = joinedInfo(cloud.sources);
  return {
    info,
    batches: (options = {}) => survivorsOf(gpu, grid, cloud, info, options),
    [Symbol.dispose]: () => [grid, cloud].forEach(dispose),
  };
}

/** Like `survivingPoints`, for sources that are read shard by shard each time that the result is. */
export function survivingStream(
  gpu: Gpu,
  source: Grid,
  sources: readonly PointSource[],
  sharding: Pick<ShardOptions, 'shardRecords' | 'filter'> = {},
): PointSource & Disposable {
  const grid = source.share();
  const info = joinedInfo(sources.map((each) => each.info));
  return {
    info,
    async *batches({ signal, onProgress } = {}) {
      for await (const shard of shardsOf(gpu, sources, { ...sharding, attributes: true, signal, onProgress })) {
        yield* survivorsOf(gpu, grid, shard, info, { signal });
      }
    },
    [Symbol.dispose]: () => dispose(grid),
  };
}
