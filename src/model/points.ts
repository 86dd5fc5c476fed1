import type { Box, Vec3 } from '../base/vec3';
import type { PointAttribute, PointColumn } from './point-attribute';

/**
 * Interleaved x, y, z exactly as the file stores them, so that voxel assignment can be exact.
 * An `i32` coordinate stands for `X * scale + offset` in float64.
 */
export type Coordinates =
  | { readonly format: 'f32'; readonly xyz: Float32Array }
  | { readonly format: 'f64'; readonly xyz: Float64Array }
  | { readonly format: 'i32'; readonly xyz: Int32Array; readonly scale: Vec3; readonly offset: Vec3 };

/** Words a record: `red | green << 16`, `blue | class << 16`, and the intensity as float32 bits, or NaN. */
export const ATTRIBUTE_WORDS = 3;

/**
 * Consecutive records of a source. A skipped record keeps its place, with NaN as its x, so that a point's position
 * in the stream is its record number.
 */
export interface PointBatch {
  readonly coordinates: Coordinates;
  readonly records: number;
  readonly skipped: number;
  /** The exact bounds of the kept points in stored units (before `scale` and `offset`), or null if there are none. */
  readonly storedBounds: Box | null;
  /** Present when the source has colour, intensity or classes. Colours span 0 to 65535. */
  readonly attributes?: Uint32Array;
  /** LAS files often hold 8-bit colour in their 16-bit fields. A source does if every one of its batches says so. */
  readonly mayBeEightBitColor?: boolean;
  /** One for each name in `BatchOptions.columns`, in that order. */
  readonly columns?: readonly PointColumn[];
  /** The records, ascending, that the file marks as not to be used: withheld points and invisible splats. */
  readonly hidden?: Uint32Array;
  /** Some class is negative, fractional, above 65535 or text, so that only its column has it right. */
  readonly hasWideClasses?: boolean;
  /** Some record lacks the colour or the intensity that its source has. */
  readonly hasGaps?: boolean;
}

export interface PointInfo {
  readonly name: string;
  /** For people, such as `LAZ 1.4, point format 6`. */
  readonly format: string;
  /** How many records to expect, where the header tells and the file's size bears it out. */
  readonly records?: number;
  readonly hasColor: boolean;
  readonly hasIntensity: boolean;
  readonly hasClassification: boolean;
  /** All that a record holds besides its position, colour, intensity and class included. */
  readonly attributes?: readonly PointAttribute[];
  /** The format's convention, where it has one. */
  readonly up?: 'y' | 'z';
  readonly crs?: CoordinateSystem;
  /** What the user should know, such as degrees mixed with metres. */
  readonly notices: readonly string[];
}

export interface CoordinateSystem {
  readonly name?: string;
  readonly epsg?: number;
  readonly wkt?: string;
  /** The GeoTIFF key directory of a LAS file, with its double and text parameters. */
  readonly geoKeys?: {
    readonly directory: readonly number[];
    readonly doubles: readonly number[];
    readonly text: string;
  };
  readonly horizontalUnit?: string;
  readonly verticalUnit?: string;
}

export interface ReadOptions {
  readonly signal?: AbortSignal;
  /** Called with the share of the source read so far, from 0 to 1. */
  readonly onProgress?: (fraction: number) => void;
}

export interface BatchOptions extends ReadOptions {
  /** The names of the source's attributes to deliver with each batch. */
  readonly columns?: readonly string[];
}

/** The records of a source as its file has them, for a writer of the same format to pass on. */
export interface StoredRecords {
  /** What the format's reader tells its writer. Nothing else looks inside. */
  readonly file: { readonly format: string };
  readonly recordBytes: number;
  /** Whole records, in buffers that the caller may change. Absent where the file has no such bytes, as in text. */
  readonly blocks?: (options?: ReadOptions) => AsyncIterable<Uint8Array>;
}

/** An opened source of points. It can be read more than once, which builds larger than GPU memory rely on. */
export interface PointSource {
  readonly info: PointInfo;
  readonly stored?: StoredRecords;
  readonly batches: {
    (options?: BatchOptions): AsyncIterable<PointBatch>;
    /** Each batch is decoded anew, so its reader may free it. A function that wraps this one has no such mark. */
    readonly keepsNone?: boolean;
  };
  /** Starts on the first batches of the next read, which will ask for these columns. It ends once they are under way. */
  prefetch?(columns?: readonly string[]): void | Promise<void>;
}

/** Enough for every worker of a large machine. */
const AHEAD = { records: 2 ** 21, sources: 16 };

/** Starts on one of several sources and the next few, so that many small files keep the workers as busy as a large one. */
export function prefetchFrom(sources: readonly PointSource[], index: number, columns?: readonly string[]): void {
  void sources[index].prefetch?.(columns);
  let records = 0;
  for (const source of sources.slice(index + 1, index + 1 + AHEAD.sources)) {
    if (records >= AHEAD.records) return;
    void source.prefetch?.(columns);
    records += source.info.records ?? AHEAD.records / 4;
  }
}
