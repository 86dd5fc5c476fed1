export const OUTPUT_CHOICES = {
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

export type OutputOption = keyof typeof OUTPUT_CHOICES;

export type OutputSettings = { readonly [Name in OutputOption]: (typeof OUTPUT_CHOICES)[Name][number] } & {
  /** The extension of the file. */
  readonly format: string;
};

export const DEFAULT_OUTPUT: Omit<OutputSettings, 'format'> = {
  type: 'index',
  preset: 'none',
  encoding: 'auto',
  magic: 'compatible',
  checksum: 'none',
  codec: 'none',
  up: 'keep',
  points: 'surviving',
};

export function writesPointGrid({ format, preset, type }: OutputSettings): boolean {
  return format === 'nvdb' && preset === 'none' && type === 'points';
}
