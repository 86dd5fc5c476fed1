import type { Box } from '../base/vec3';
import type { Affine } from './placement';
import type { BatchOptions, PointBatch, PointSource, ReadOptions } from './points';

/** What a writer must know before it writes the first record. */
export interface Tally {
  readonly count: number;
  /** Exact, in world units. */
  readonly bounds: Box | null;
  /** Every record of the source is there. */
  readonly isWhole: boolean;
  /** How the coordinates are stored, where all are stored alike. */
  readonly storage?: {
    readonly format: 'f32' | 'f64' | 'i32';
    readonly scale: readonly number[];
    readonly offset: readonly number[];
  };
  readonly hasEightBitColor: boolean;
  readonly hasWideClasses: boolean;
  readonly hasGaps?: boolean;
}

/** What edits have changed, for each of some records. */
export interface Changes {
  /** Interleaved x, y, z in the world. */
  readonly positions?: Float64Array;
  /** With red in the lowest byte, and zero for a point that keeps its colour. */
  readonly paint?: Uint32Array;
}

/** The points that one source gives to a file. None of its records is skipped. */
export interface PointFeed extends Pick<PointSource, 'info'> {
  /** What the source's reader tells a writer of its format. */
  readonly file?: NonNullable<PointSource['stored']>['file'];
  readonly isPainted: boolean;
  /** Present if points have been moved: the map that all of them have followed, besides any edits. */
  readonly placedBy?: Affine;
  tally(options: ReadOptions): Promise<Tally>;
  /** Their coordinates are the moved ones. */
  batches(options?: BatchOptions): AsyncIterable<PointBatch & Pick<Changes, 'paint'>>;
  /** The records as the file stores them, where it has them in binary. */
  blocks?(options: ReadOptions): AsyncIterable<Changes & { readonly bytes: Uint8Array }>;
}
