import shader from '../../../shaders/formats/volume/point-density.wgsl';
import '../../base/disposable';
import type { Gpu } from '../../gpu/gpu';
import { COUNT } from '../../model/channel';
import { union } from '../../ops/union/union';
import { allocateChannel } from '../../tree/channels/channel';
import type { Channel, Grid } from '../../tree/grid';
import type { Cancellable } from '../../tree/source';
import { FULL_COUNT_KEY, pointDensity } from './density';

interface Density {
  readonly grid: Grid;
  readonly own: Channel;
  readonly full: number;
}

/** The grid as a density that Voxleaf made of points, if it is one. */
function asDensity(grid: Grid): Density | [] {
  const { own, metadata } = grid;
  const full = metadata?.[FULL_COUNT_KEY];
  const isPlain = own?.semantic === 'fog' && !own.stored && grid.isLeavesOnly && !grid.channel(COUNT.name);
  return isPlain && typeof full === 'number' && full >= 1 ? { grid, own, full } : [];
}

const paramsOf = ({ topology }: Grid, full: number) => ({ voxels: topology.voxelCount, full, scale: 1 / full });

/** The same grid with numbers of points for its values, and with the whole ones, which add up, as its counts. */
function inPoints(gpu: Gpu, { grid, own, full }: Density): Grid {
  const params = paramsOf(grid, full);
  using points = allocateChannel(gpu, own, params.voxels);
  using counts = allocateChannel(gpu, COUNT, params.voxels);
  const resources = { params, given: own.values, values: points.values, counts: counts.values };
  gpu.forEach(shader, 'toPoints', params.voxels, resources);
  return grid.with({ channels: [...grid.channels.map((channel) => (channel === own ? points : channel)), counts] });
}

/** The union of a grid's inputs. Densities of points, each of which has a scale of its own, get that of one build. */
export async function joinVolumes(gpu: Gpu, grids: readonly Grid[], options: Cancellable): Promise<Grid> {
  const densities = grids.flatMap(asDensity);
  if (densities.length < grids.length) return await union(gpu, grids, options);
  using owned = new DisposableStack();
  const tiles = densities.map((density) => owned.use(inPoints(gpu, density)));
  using joined = await union(gpu, tiles, options);
  const [points, counts] = [joined.own, joined.channel(COUNT.name)];
  if (!points || !counts) throw new Error('A union keeps the channels of its grids');
  const { fullCount = densities[0].full } = await pointDensity(gpu, joined, counts);
  const params = paramsOf(joined, fullCount);
  using density = allocateChannel(gpu, densities[0].own, params.voxels);
  gpu.forEach(shader, 'toDensities', params.voxels, {
    params,
    given: points.values,
    values: density.values,
    counts: counts.values,
  });
  return joined.with({
    channels: joined.channels
      .filter((channel) => channel !== counts)
      .map((channel) => (channel.isOwn ? density : channel)),
    metadata: { ...joined.metadata, [FULL_COUNT_KEY]: fullCount },
  });
}
