import type { Gpu } from '../../gpu/gpu';
import { isCount } from '../../model/channel';
import { scaleOf } from '../../model/placement';
import { constantField, type Field, floatField } from '../../tree/channels/field';
import type { Channel, Grid } from '../../tree/grid';
import { pointsPerVoxel } from '../../tree/probe/histograms';
import type { Volume } from './nodes/volume';
import { isOwnDensity } from './output';
import { distanceKind, scalarValues } from './volumes';

/** The entry of a density's metadata that says how many points make 1. */
export const FULL_COUNT_KEY = 'density_full_count';

/** A few crowded voxels, as at a scanner's foot, must not make all the others faint. */
const UNCLIPPED_SHARE = 0.9;

export async function pointDensity(gpu: Gpu, grid: Grid, channel: Channel): Promise<Field> {
  const bins = (await pointsPerVoxel(gpu, grid)).filter(({ from, count }) => from > 0 && count > 0);
  const total = bins.reduce((sum, { count }) => sum + count, 0);
  const binAt = (share: number) => {
    let seen = 0;
    return bins.find(({ count }) => (seen += count) >= share * total);
  };
  const [median, full] = [binAt(0.5), binAt(UNCLIPPED_SHARE)];
  if (!median || !full) return constantField(1);
  const fallback = (median.from + median.to) / 2 / full.to;
  const scale = 1 / full.to;
  return { type: 'f32', components: 1, encoding: 'pointCount', channel, scale, fullCount: full.to, fallback };
}

/** How much matter each voxel holds, by the rules of docs/exporting.md. */
export async function densityOf(gpu: Gpu, grid: Grid): Promise<Volume> {
  const gridClass = 'FogVolume';
  const channel = scalarValues(grid);
  const background = channel?.background[0] ?? 0;
  if (distanceKind(grid) === 'sdf') {
    const scale = 1 / (Math.min(...grid.lattice.voxelSize) * scaleOf(grid.placement));
    const field: Field = { type: 'f32', components: 1, encoding: 'coverage', channel, scale };
    return { field, gridClass, enclosed: background > 0 ? 1 : undefined };
  }
  if (channel && isOwnDensity(grid))
    return { field: floatField(channel), gridClass, background, enclosed: grid.inside && -background };
  const counts = grid.channels.find(isCount);
  return { field: counts ? await pointDensity(gpu, grid, counts) : constantField(1), gridClass };
}
