import { InputError } from '../../base/errors';
import { quote } from '../../base/naming';
import type { Channel, Grid } from '../../tree/grid';
import { floatField, storedField } from '../../tree/channels/field';
import type { Volume } from '../nvdb/image/value-image';

/** The `value` channel if it holds one number a voxel. */
export function scalarValues(grid: Grid): Channel | undefined {
  const channel = grid.channel('value');
  return channel?.components === 1 && channel.type !== 'rgba8' ? channel : undefined;
}

export function colorChannel(grid: Grid): Channel | undefined {
  const channel = grid.channel('color');
  return channel?.type === 'rgba8' && channel.components === 1 ? channel : undefined;
}

/** Which distance field the grid is, if any. One that a step has changed is no longer signed. */
export function distanceKind(grid: Grid): 'sdf' | 'udf' | undefined {
  if (scalarValues(grid)?.type !== 'f32') return undefined;
  const { volumeClass, background = 0 } = grid.volume ?? {};
  if (volumeClass === 'levelSet') return 'sdf';
  return volumeClass === 'unknown' && background > 0 ? 'udf' : undefined;
}

/** Linear light as three floats, or the channel's own sRGB bytes. */
export function colorOf(grid: Grid, name: string, type: 'color' | 'rgba8'): Volume {
  const channel = colorChannel(grid);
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
  const background = grid.volume?.background ?? 0;
  const field = storedField(channel);
  if (type === 'udf') return { field: { ...field, encoding: 'magnitude' }, background: Math.abs(background) };
  if (kind === 'sdf') return { field, gridClass: 'LevelSet', background, enclosed: -background };
  throw new InputError(
    `The grid ${quote(name)} is not a level set: it was built without a sign, or a step has changed its voxels.`,
  );
}
