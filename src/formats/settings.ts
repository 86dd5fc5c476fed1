import { InputError } from '../base/errors';

export const EXPORT_CHOICES = {
  format: ['nvdb', 'vdb', 'las', 'ply', 'glb'],
  /**
   * What a `.nvdb` or `.vdb` grid holds. `udf` and `sdf` need a grid that was built as a distance field.
   * A `.vdb` has no index grids, and takes `index` for the volume that suits the grid.
   */
  type: ['index', 'mask', 'points', 'density', 'color', 'rgba8', 'udf', 'sdf'],
  /** The grids that a consumer needs, around a local origin. It takes the place of `type`. */
  preset: ['none', 'renderer', 'fvdb', 'channels'],
  /** Of a point grid. `auto` loses nothing of the source. */
  encoding: ['auto', 'id', 'world64', 'world32', 'grid64', 'grid32', 'voxel32', 'voxel16', 'voxel8'],
  magic: ['compatible', 'current'],
  checksum: ['none', 'partial', 'full'],
  codec: ['none', 'zip'],
  /** The axis that points up in a `.vdb`: Z for Blender, Y for Houdini. */
  up: ['keep', 'y', 'z'],
  /** What LAS and PLY hold: the source's points that lie in a voxel, or one point a voxel. */
  points: ['surviving', 'centres'],
} as const;

export type ExportSettings = { readonly [Name in keyof typeof EXPORT_CHOICES]: (typeof EXPORT_CHOICES)[Name][number] };

export const DEFAULT_EXPORT: ExportSettings = {
  format: 'nvdb',
  type: 'index',
  preset: 'none',
  encoding: 'auto',
  magic: 'compatible',
  checksum: 'none',
  codec: 'none',
  up: 'keep',
  points: 'surviving',
};

export function checkSettings(settings: ExportSettings): void {
  for (const [name, choices] of Object.entries<readonly string[]>(EXPORT_CHOICES)) {
    const value = settings[name as keyof ExportSettings];
    if (!choices.includes(value))
      throw new InputError(`The ${name} must be one of ${choices.join(', ')}, not ${value}.`);
  }
  const { format, preset, type } = settings;
  if (format !== 'vdb') return;
  if (preset !== 'none' && preset !== 'renderer')
    throw new InputError(`The ${preset} preset is an index grid, which only a .nvdb file can hold.`);
  if (preset === 'none' && ['mask', 'points', 'rgba8'].includes(type))
    throw new InputError(`A .vdb file holds the type density, color, udf or sdf, not ${type}.`);
}

export function writesPointGrid({ format, preset, type }: ExportSettings): boolean {
  return format === 'nvdb' && preset === 'none' && type === 'points';
}

export function writesSurvivors({ format, points }: ExportSettings): boolean {
  return (format === 'las' || format === 'ply') && points === 'surviving';
}
