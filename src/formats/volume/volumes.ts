import { InputError } from '../../base/errors';
import { quote } from '../../base/naming';
import { isLevelSet } from '../../model/channel';
import { constantField, floatField, storedField } from '../../tree/channels/field';
import type { Channel, Grid } from '../../tree/grid';
import type { GridClass } from '../nvdb/types';
import type { Volume } from './nodes/volume';

export const MASK: Volume = { field: constantField(1), stored: 'mask' };

/** The grid's own values if they are one number a voxel. */
export function scalarValues(grid: Grid): Channel | undefined {
  const channel = grid.own;
  return channel?.components === 1 && channel.type !== 'rgba8' ? channel : undefined;
}

/** Which distance field the grid is, if any. */
export function distanceKind(grid: Grid): 'sdf' | 'udf' | undefined {
  const semantic = grid.own?.semantic;
  return semantic === 'distance' ? 'sdf' : semantic === 'unsignedDistance' ? 'udf' : undefined;
}

function classOf(grid: Grid, channel: Channel): GridClass {
  if (isLevelSet(channel)) return 'LevelSet';
  if (channel.semantic === 'fog') return 'FogVolume';
  if (channel.type === 'rgba8') return 'VoxelVolume';
  return channel.isOwn && grid.metadata?.class === 'staggered' ? 'Staggered' : 'Unknown';
}

/** A channel as it is. The grid's own values come with its inside. */
export function valuesOf(grid: Grid, channel: Channel): Volume {
  const { background, stored, isOwn } = channel;
  const hasInside = isOwn && (grid.inside !== undefined || isLevelSet(channel));
  const enclosed = hasInside ? background.map((value) => (stored === 'bool' ? 1 - value : -value)) : undefined;
  return { field: storedField(channel), stored, gridClass: classOf(grid, channel), background, enclosed };
}

/** Linear light as three floats, or the channel's own sRGB bytes. */
export function colorOf(grid: Grid, name: string, type: 'color' | 'rgba8'): Volume {
  const channel = grid.colors;
  if (!channel && type === 'color' && grid.own?.semantic === 'color') return valuesOf(grid, grid.own);
  if (!channel) throw new InputError(`The grid ${quote(name)} has no colours. Paint it, or export its density.`);
  if (type === 'color') return { field: floatField(channel) };
  return channel.isOwn ? valuesOf(grid, channel) : { field: storedField(channel), gridClass: 'VoxelVolume' };
}

export function distanceOf(grid: Grid, name: string, type: 'sdf' | 'udf'): Volume {
  const [channel, kind] = [scalarValues(grid), distanceKind(grid)];
  if (!channel || !kind) {
    throw new InputError(
      `The grid ${quote(name)} holds no distances. Build a mesh as a distance field, or points as spheres.`,
    );
  }
  if (kind === type) return valuesOf(grid, channel);
  if (type === 'udf')
    return { field: { ...storedField(channel), encoding: 'magnitude' }, background: Math.abs(channel.background[0]) };
  throw new InputError(`The grid ${quote(name)} is not a level set: it was built without a sign.`);
}
