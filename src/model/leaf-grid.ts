import type { ByteSource } from '../base/bytes';
import type { Vec3 } from '../base/vec3';
import type { StoredType } from './channel';
import type { Metadata } from './metadata';
import type { Affine } from './placement';
import type { PointSource } from './points';

export type VolumeClass = 'unknown' | 'levelSet' | 'fog';

export type LeafValues = Float32Array | Int32Array | Uint32Array;

/** All of a channel's rows. */
export interface Rows<Values = LeafValues> {
  /** A row for each active voxel in a leaf: leaf after leaf, in the order of the mask's bits. */
  readonly values: Values;
  /** The background's row, then likewise the rows of each layer of `tiles` and, for own values, of `inactive`. */
  readonly rest: Values;
}

export interface LeafChannel extends Rows {
  /** `value` for a grid's own values or its fVDB tensor, `count` for a point grid, else a blind channel's name. */
  readonly name: string;
  /** The numbers in a row. RGBA8 is four numbers from 0 to 255. */
  readonly components: number;
  readonly stored?: StoredType;
  /** The 64-bit originals as two words a number, where 32 bits do not hold them all. */
  readonly exact?: Rows<Uint32Array>;
}

/** A set of voxels as distinct, non-empty leaves in any order. */
export interface Leaves {
  /** Three numbers a leaf, each a multiple of 8. */
  readonly origins: Int32Array;
  /** Sixteen words a leaf. Voxel x,y,z is bit `x * 64 + y * 8 + z`. */
  readonly masks: Uint32Array;
}

/** Entry `ijk` stands for the cube of `span` voxels a side that begins at voxel `ijk * span`. */
export interface LeafLayer extends Leaves {
  readonly span: 1 | 8 | 128 | 4096;
}

/** The active voxels in leaves, and the other layers that tree/grid.ts describes. */
export interface LeafTree extends Leaves {
  readonly tiles?: readonly LeafLayer[];
  /** Absent where the file cannot say what is inside. */
  readonly inside?: readonly LeafLayer[];
  readonly inactive?: readonly LeafLayer[];
}

/** A grid of a `.nvdb` as it lies in its file. */
export interface StoredForm {
  /** The grid, and that of its colours if they were joined to it. */
  readonly grids: readonly ByteSource[];
  /** What it has besides the values of its voxels, which only a copy keeps whole. */
  readonly holds?: 'points' | 'codes';
  /** Those points, if it has their positions. */
  readonly points?: PointSource;
}

/** A grid in host memory, as its file has it. formats/volume/conventions.ts says what its channels mean. */
export interface LeafGrid extends LeafTree {
  readonly name: string;
  readonly voxelSize: Vec3;
  /** The centre of voxel 0,0,0, before any placement. */
  readonly origin: Vec3;
  /** Present if the grid is turned, mirrored or sheared. */
  readonly placement?: Affine;
  readonly volumeClass: VolumeClass;
  readonly channels: readonly LeafChannel[];
  readonly metadata?: Metadata;
  readonly form?: StoredForm;
  /** What the user should know about the conversion, such as blind data that was left out. */
  readonly notices: readonly string[];
}

export function mapRows<From, To>({ values, rest }: Rows<From>, map: (part: From) => To): Rows<To> {
  return { values: map(values), rest: map(rest) };
}
