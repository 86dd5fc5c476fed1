import { InputError } from '../base/errors';
import type { Lattice } from './lattice';

export const DEFAULT_BAND = 3;
/** Wider bands would hold distances to a mesh less finely than a thousandth of a voxel. */
export const MAX_BAND = 30;

/** In voxels. A brush's wider blend is cut to this. */
export const MAX_BLEND = 48;

export interface BandOptions {
  /** How many voxels the narrow band reaches to each side of the surface, from 1 to 30. The default is 3. */
  readonly band?: number;
}

export interface NarrowBand {
  /** In voxels. A band of 1 is a hair wider, so that rounding leaves no gap in either side of it. */
  readonly width: number;
  readonly voxelSize: number;
  /** The width that was asked for, in world units. No value exceeds it. */
  readonly background: number;
}

export function narrowBand({ voxelSize }: Lattice, { band = DEFAULT_BAND }: BandOptions): NarrowBand {
  if (!(band >= 1 && band <= MAX_BAND)) throw new InputError(`The band must be 1 to ${MAX_BAND} voxels, not ${band}.`);
  if (voxelSize.some((size) => size !== voxelSize[0])) {
    throw new InputError(`A distance field needs the same voxel size on every axis, not ${voxelSize.join(', ')}.`);
  }
  return { width: Math.max(band, 1 + 2 ** -12), voxelSize: voxelSize[0], background: band * voxelSize[0] };
}
