import shader, { STEP_BITS } from '../../../shaders/ops/trail/thin.wgsl';
import '../../base/disposable';
import { CapacityError } from '../../base/errors';
import { AXES } from '../../base/vec3';
import type { Gpu } from '../../gpu/gpu';
import { channelSchema } from '../../model/channel';
import type { ReadOptions } from '../../model/points';
import { allocateByRank, allocateChannel } from '../../tree/channels/channel';
import { reducerFor } from '../../tree/channels/reduce/choose';
import { type Channel, type Grid, partsOf } from '../../tree/grid';
import { bare, type Layer } from '../../tree/layer';
import { holding, opened } from '../../tree/tiles/layers';
import { kept } from '../../tree/tiles/work';
import { locate, type Located } from '../point-channels/passes';
import { PointCloud } from '../points/cloud';
import { voxelize } from '../points/voxelize';
import { noRecords } from '../points/without';
import type { Fate } from './follow';
import type { Survivors } from './survivors';

export const STEPS_PER_VOXEL = 2 ** STEP_BITS;
const MEANS = channelSchema({ name: 'means', type: 'f32', components: 3, background: [-1, -1, -1] });

/** Removed points have no rank. Undefined for a chunk without points. */
export function locateSurvivors(gpu: Gpu, { chunk, removed }: Fate, grid: Grid): Located | undefined {
  using stack = new DisposableStack();
  const located = stack.use(locate(gpu, chunk, grid));
  if (!located) return undefined;
  const { points, ranks } = located;
  gpu.forEach(shader, 'forgetRemoved', chunk.records, { ...points.resources, ranks, removed }, points.constants);
  stack.move();
  return located;
}

/** The grid's voxels in leaves, with those of the tiles that hold one of the points, and without the other tiles. */
export async function occupiedPart(
  gpu: Gpu,
  all: readonly Survivors[],
  grid: Grid,
  { signal }: ReadOptions,
): Promise<Grid> {
  if (grid.tiles.length === 0) return grid.share();
  using owned = new DisposableStack();
  const work = { gpu, owned, signal };
  const occupied: Layer[] = [];
  for (const survivors of all) {
    for await (const { chunk } of survivors.fates({ signal })) {
      using cloud = new PointCloud({ chunks: [chunk], sources: [], skipped: 0 });
      occupied.push(
        bare(1, (await kept(work, voxelize(gpu, cloud, { ...grid.lattice, pinned: true }, work))).topology),
      );
    }
  }
  const [voxels] = await opened(work, grid.layers, holding(work, occupied));
  return grid.with(partsOf([voxels]));
}

/** Each chunk with the number of its first record among all. Returns that number for each of the sources. */
async function eachLocated(
  gpu: Gpu,
  all: readonly Survivors[],
  grid: Grid,
  { signal }: ReadOptions,
  visit: (located: Located, first: number) => void | Promise<void>,
): Promise<number[]> {
  const starts = [];
  let first = 0;
  for (const survivors of all) {
    starts.push(first);
    for await (const fate of survivors.fates({ signal })) {
      signal?.throwIfAborted();
      using located = locateSurvivors(gpu, fate, grid);
      if (located) await visit(located, first);
      first += fate.chunk.records;
    }
  }
  return [...starts, first];
}

/** For each voxel, the mean of its points in steps from its low corner, or -1 where it has none. */
export async function meanOffsets(
  gpu: Gpu,
  all: readonly Survivors[],
  grid: Grid,
  options: ReadOptions,
): Promise<Channel & Disposable> {
  const { voxelCount } = grid.topology;
  using stack = new DisposableStack();
  const channel = stack.use(allocateChannel(gpu, MEANS, voxelCount));
  using sums = new DisposableStack();
  const reducers = AXES.map((component) =>
    sums.use(reducerFor(gpu, { channel, component, voxelCount, fromPoints: false })),
  );
  await eachLocated(gpu, all, grid, options, async ({ chunk: { records: count }, points, ranks }) => {
    using offsets = gpu.allocate(count * 12);
    gpu.forEach(
      shader,
      'measureOffsets',
      { count, steps: 8 },
      { ...points.resources, ranks, offsets },
      points.constants,
    );
    for (const axis of AXES) await reducers[axis].add({ count, ranks, values: offsets, stride: 3, offset: axis });
  });
  for (const reducer of reducers) reducer.finish();
  stack.move();
  return channel;
}

/** Of the points in each voxel, only the one nearest to their mean, and of equals the first. */
export async function nearestToMeans(
  gpu: Gpu,
  all: readonly Survivors[],
  grid: Grid,
  options: ReadOptions,
  owned: DisposableStack,
): Promise<Survivors[]> {
  const { voxelSize } = grid.lattice;
  const sides = voxelSize.map((side) => side / Math.max(...voxelSize));
  using means = await meanOffsets(gpu, all, grid, options);
  using distances = allocateByRank(gpu, grid.topology.voxelCount);
  const winners = owned.use(allocateByRank(gpu, grid.topology.voxelCount));
  for (const buffer of [distances, winners]) gpu.clear(buffer);
  const pass = (entry: 'findDistances' | 'findWinners') =>
    eachLocated(gpu, all, grid, options, ({ chunk, points, ranks }, first) => {
      const resources = {
        ...points.resources,
        ranks,
        means: means.values,
        distances,
        winners,
        params: { sides, first },
      };
      gpu.forEach(shader, entry, { count: chunk.records, steps: 16 }, resources, points.constants);
    });
  const starts = await pass('findDistances');
  if (starts[all.length] >= 2 ** 32)
    throw new CapacityError('The nearest points can be found among at most 4,294,967,295. Write their means instead.');
  await pass('findWinners');

  return all.map((survivors, index) => ({
    ...survivors,
    async *fates(reading) {
      let first = starts[index];
      for await (const fate of survivors.fates(reading)) {
        using located = locateSurvivors(gpu, fate, grid);
        using removed = located && noRecords(gpu, fate.chunk);
        if (located && removed) {
          const { points, ranks } = located;
          const resources = { ...points.resources, ranks, winners, removed, params: { sides, first } };
          gpu.forEach(shader, 'removeLosers', fate.chunk.records, resources, points.constants);
        }
        yield { ...fate, removed: removed ?? fate.removed };
        first += fate.chunk.records;
      }
    },
  }));
}
