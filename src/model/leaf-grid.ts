import type { Vec3 } from '../base/vec3';
import type { Metadata } from './metadata';

export type VolumeClass = 'unknown' | 'levelSet' | 'fog';

export type { Metadata };

export interface LeafChannel {
  /** `value` for a grid's own values or its fVDB tensor, `count` for a point grid, else a blind channel's name. */
  readonly name: string;
  readonly components: number;
  /**
   * `components` numbers for each active voxel: leaf after leaf, in the order of the mask's bits. RGBA8 is four
   * numbers from 0 to 255.
   */
  readonly values: Float32Array | Int32Array | Uint32Array;
}

/** A grid in host memory as a list of distinct, non-empty leaves in any order. Active tiles appear as full leaves. */
export interface LeafGrid {
  readonly name: string;
  readonly voxelSize: Vec3;
  /** The world position of the centre of voxel 0,0,0. */
  readonly origin: Vec3;
  readonly volumeClass: VolumeClass;
  readonly background: number;
  /** Three numbers a leaf, each a multiple of 8. */
  readonly origins: Int32Array;
  /** Sixteen words a leaf. Voxel x,y,z is bit `x * 64 + y * 8 + z`. */
  readonly masks: Uint32Array;
  readonly channels: readonly LeafChannel[];
  /** What the file records about the grid. An origin shift in it has been undone. */
  readonly metadata?: Metadata;
  /** What the user should know about the conversion, such as values narrowed to 32 bits. */
  readonly notices: readonly string[];
}
