import { InputError } from '../../base/errors';
import type { Vec3 } from '../../base/vec3';
import { DeviceLostError } from '../../gpu/faults';
import { MixedSystemsError } from '../../model/coordinate-system';
import { VoxelSizeError } from '../../ops/points/fitting-size';
import { type Blame, blameOf } from '../evaluate/blame';
import { MissingSourceError } from '../evaluate/sources';
import type { FileSource } from '../recipe';

/** An error of a build, as data. */
export interface BuildFailure extends Blame {
  readonly message: string;
  /** Only for a fault of the program's own. */
  readonly stack?: string;
  /** A voxel size at which the grid fits. */
  readonly suggestedSize?: Vec3;
  /** The source whose file is wanted. */
  readonly missing?: FileSource;
  /** The grid's inputs are in different coordinate systems. */
  readonly mixesSystems?: true;
}

/** A lost device is no failure of the recipe. */
export function failureOf(error: Error | undefined): BuildFailure | null {
  if (!error || error instanceof DeviceLostError) return null;
  return {
    ...blameOf(error),
    message: error.message,
    stack: error instanceof InputError ? undefined : error.stack,
    suggestedSize: error instanceof VoxelSizeError ? error.suggestedSize : undefined,
    mixesSystems: error instanceof MixedSystemsError || undefined,
    missing: error instanceof MissingSourceError ? error.source : undefined,
  };
}
