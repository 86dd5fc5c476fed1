import type { Vec3 } from '../../base/vec3';
import type { Grid } from '../../grid/grid';
import type { PointCloud } from '../../grid/points/cloud';
import type { GridImage } from '../../grid/serialise/image';
import type { StreamOptions } from '../../nvdb/streams';
import type { CoordinateSystem } from '../../readers/points';
import type { GridPoints } from '../evaluate/inputs';

export interface ExportedGrid {
  readonly name: string;
  readonly grid: Grid;
  /** The points of a point grid, or of a LAS or PLY file. */
  readonly cloud?: PointCloud;
  /** Where they can be read again, if they are too many for `cloud`. */
  readonly points?: GridPoints;
  readonly up?: 'y' | 'z';
  readonly crs?: CoordinateSystem;
}

/** A file that is ready to be written. Dispose it when its streams have ended. */
export interface Export extends Disposable {
  /** In bytes, where that is known before writing. */
  readonly size?: number;
  /** What to add to the file's coordinates to get those of the source. */
  readonly originShift: Vec3;
  readonly notices: readonly string[];
  /** The grids of a `.nvdb` file, with their layouts. */
  readonly images?: readonly GridImage[];
  stream(options?: StreamOptions): ReadableStream<Uint8Array>;
}
