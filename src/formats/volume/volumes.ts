import { InputError } from '../../base/errors';
import { quote } from '../../base/naming';
import { floatField, storedField } from '../../tree/channels/field';
import type { Channel, Grid } from '../../tree/grid';
import type { Volume } from '../nvdb/image/value-image';

/** The grid's own values if they are one number a voxel. */
export function scalarValues(grid: Grid): Channel | undefined {
  const channel = grid.own;
  return channel?.components === 1 && channel.type !== 'rgba8' ? channel : undefined;
}

/** Which distance field the grid is, if any. One that a step has changed is no longer signed. */
export function distanceKind(grid: Grid): 'sdf' | 'udf' | undefined {
  const semantic = grid.own?.semantic;
  return semantic === 'distance' ? 'sdf' : semantic === 'unsignedDistance' ? 'udf' : undefined;
}

/** Linear light as three floats, or the channel's own sRGB bytes. */
export function colorOf(grid: Grid, name: string, type: 'color' | 'rgba8'): Volume {
  const channel = grid.colors;
  if (!channel) throw new InputError(`The grid ${quote(name)} has no colours. Paint it, or export its density.`);
  return type === 'color' ? { field: floatField(channel) } : { field: storedField(channel), gridClass: 'VoxelVolume' };
}

export function distanceOf(grid: Grid, name: string, type: 'sdf' | 'udf'): Volume {
  const [channel, kind] = [scalarValues(grid), distanceKind(grid)];
  if (!channel || !kind) {
    throw new InputError(
      `The grid ${quote(name)} holds no distances. Build a mesh as a distance field, or points as spheres.`,
    );
  }
  const [background] = channel.background;
  const field = storedField(channel);
  if (type === 'udf') return { field: { ...field, encoding: 'magnitude' }, background: Math.abs(background) };
  if (kind === 'sdf') return { field, gridClass: 'LevelSet', background, enclosed: -background };
  throw new InputError(
    `The grid ${quote(name)} is not a level set: it was built without a sign, or a step has changed its voxels.`,
  );
}
