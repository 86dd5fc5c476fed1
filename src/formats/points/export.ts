import { type StreamOptions, streamOf } from '../../base/streams';
import type { Gpu } from '../../gpu/gpu';
import type { PointFeed } from '../../model/point-feed';
import type { PointSource, ReadOptions } from '../../model/points';
import { feedOf } from '../../ops/points/feed';
import { voxelPoints } from '../../ops/points/voxel-points';
import { survivingFeed } from '../../ops/trail/feed';
import { survivorsOf } from '../../ops/trail/survivors';
import { meanOffsets, nearestToMeans, occupiedPart } from '../../ops/trail/thin';
import { withoutTiles } from '../../tree/tiles/expand';
import type { ExportedGrid, Exporter } from '../exported';
import type { OutputSettings } from '../settings';
import type { PlannedFile, PointWriter } from './contents';
import { trailsTo } from './trails';

async function feedsOf(
  gpu: Gpu,
  item: ExportedGrid,
  which: OutputSettings['points'],
  options: ReadOptions,
  owned: DisposableStack,
): Promise<PointFeed[]> {
  const { name, up, crs } = item;
  const { lattice, placement } = item.grid;
  const trails = which === 'centres' ? [] : trailsTo(gpu, item, owned);
  const last = { lattice, placement, withHidden: which === 'surviving' };
  const survivors = trails.flatMap((trail) => survivorsOf(gpu, trail, last, owned));
  if (trails.length > 0 && which === 'surviving') return survivors.map((each) => survivingFeed(gpu, each));
  const grid = owned.use(
    await (trails.length > 0
      ? occupiedPart(gpu, survivors, item.grid, options)
      : withoutTiles(gpu, item.grid, options)),
  );
  if (trails.length > 0 && which === 'nearest')
    return (await nearestToMeans(gpu, survivors, grid, options, owned)).map((each) => survivingFeed(gpu, each));
  const means = trails.length > 0 ? owned.use(await meanOffsets(gpu, survivors, grid, options)) : undefined;
  return [feedOf(voxelPoints(gpu, grid, { name, up, crs }, means))];
}

export const pointFile =
  (writer: PointWriter): Exporter =>
  async (gpu, grids, { points: which, signal }, owned) => {
    const feeds: PointFeed[] = [];
    for (const item of grids) feeds.push(...(await gpu.confirmed(() => feedsOf(gpu, item, which, { signal }, owned))));
    const { count, size, losses, chunks } = await writer(feeds, { signal });
    return {
      size,
      estimateSize: async () => size,
      pointCount: count,
      losses,
      notices: grids
        .filter(({ cloud, points, trails }) => which !== 'centres' && !cloud && !points && !trails?.length)
        .map(({ name }) => `${name}: It was not built from points, so the file has the centres of its voxels.`),
      stream: (options = {}) => streamOf(chunks(options)),
    };
  };

/** Writes all the points of one source. */
export function sourceWriter(writer: PointWriter) {
  async function* chunks(source: PointSource, options: StreamOptions): ReturnType<PlannedFile['chunks']> {
    yield* (await writer([feedOf(source)], options)).chunks(options);
  }
  return (source: PointSource, options: StreamOptions = {}) => streamOf(chunks(source, options));
}
