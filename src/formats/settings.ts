export const OUTPUT_CHOICES = {
  /**
   * What a `.nvdb` or `.vdb` grid holds. `auto` keeps a volume as it is, distances and paint, and otherwise gives an index
   * grid or, in a `.vdb`, density and colour. `udf` and `sdf` need a distance field. A `.vdb` has no index grids, and
   * takes `index` for distances, or else density, with colour.
   */
  type: ['auto', 'index', 'mask', 'points', 'density', 'color', 'rgba8', 'udf', 'sdf'],
  /** The grids that a consumer needs, around a local origin. It takes the place of `type`. */
  preset: ['none', 'renderer', 'fvdb', 'channels'],
  /** Of a point grid. `auto` loses nothing of the source. */
  encoding: ['auto', 'id', 'world64', 'world32', 'grid64', 'grid32', 'voxel32', 'voxel16', 'voxel8'],
  magic: ['compatible', 'current'],
  checksum: ['none', 'partial', 'full'],
  /** Stores floats in fewer bits. A `.vdb` has only `fp16`, as half floats. */
  quantise: ['none', 'fp4', 'fp8', 'fp16', 'fpn'],
  codec: ['none', 'zip', 'blosc'],
  /** The axis that points up in a `.vdb` or a mesh: Z for Blender, Y for Houdini. */
  up: ['keep', 'y', 'z'],
  /** What LAS and PLY hold: the source's points that the steps leave, or for each voxel its centre, the mean of its points, or the point nearest to that. */
  points: ['surviving', 'centres', 'nearest', 'mean'],
  /** `auto` is smooth for a level set or a budget of triangles, and otherwise cubes. It leaves a PLY its points. */
  mesh: ['auto', 'smooth', 'cubes'],
} as const;

export type OutputOption = Exclude<keyof OutputSettings, 'format'>;

export type OutputSettings = {
  readonly [Name in keyof typeof OUTPUT_CHOICES]: (typeof OUTPUT_CHOICES)[Name][number];
} & {
  /** The value at which a mesh's surface lies. Without it, that is 0 in a level set, and else around the active voxels. */
  readonly iso: number | null;
  /** The most that a smooth mesh may have. */
  readonly triangles: number | null;
  /** The extension of the file. */
  readonly format: string;
};

export const DEFAULT_OUTPUT: Omit<OutputSettings, 'format'> = {
  type: 'auto',
  preset: 'none',
  encoding: 'auto',
  magic: 'compatible',
  checksum: 'none',
  quantise: 'none',
  codec: 'none',
  up: 'keep',
  points: 'surviving',
  mesh: 'auto',
  iso: null,
  triangles: null,
};

export function writesMesh({ format, mesh, iso, triangles }: OutputSettings): boolean {
  if (format === 'ply') return mesh !== 'auto' || iso !== null || triangles !== null;
  return ['glb', 'obj', 'stl'].includes(format);
}

export function writesPointGrid({ format, preset, type }: OutputSettings): boolean {
  return format === 'nvdb' && preset === 'none' && type === 'points';
}
