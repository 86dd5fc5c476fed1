import type { StreamOptions } from '../base/streams';
import type { Box, Vec3 } from '../base/vec3';
import type { Gpu } from '../gpu/gpu';
import type { StoredForm } from '../model/leaf-grid';
import type { Affine } from '../model/placement';
import type { CoordinateSystem, PointSource } from '../model/points';
import type { Edit } from '../ops/edit/types';
import type { PointCloud } from '../ops/points/cloud';
import type { GridPoints } from '../ops/points/grid-points';
import type { PointTrail } from '../ops/trail/actions';
import type { Grid } from '../tree/grid';
import type { Cancellable } from '../tree/source';
import type { GridImage } from './nvdb/image/image';
import type { GridLayout } from './nvdb/layout';
import type { OutputSettings } from './settings';

/** The consecutive records of a cloud that one source gave. */
export interface CloudPart {
  readonly source: PointSource;
  readonly records: number;
  /** How steps have placed them in the world. */
  readonly motion: Affine;
}

export interface ExportedGrid {
  readonly name: string;
  readonly grid: Grid;
  /** The points of a point grid, or of a LAS or PLY file. */
  readonly cloud?: PointCloud;
  /** For a grid that was opened from point grids, and stays one. `cloud` then lies in the space of its lattice. */
  readonly cloudParts?: readonly CloudPart[];
  /** Where they can be read again, if they are too many for `cloud`. */
  readonly points?: GridPoints;
  /** What a recipe's steps did to those points, and to the points of the grids that it was united with. */
  readonly trails?: readonly PointTrail[];
  /** Without a recipe: the edits that were the last to change the grid, which then move and paint the cloud's points. */
  readonly edits?: readonly Edit[];
  /** The indices that a dense array spans, where the user asked for a size. */
  readonly box?: Box;
  readonly up?: 'y' | 'z';
  readonly crs?: CoordinateSystem;
  /** It was opened as a volume, so all that it holds is the user's. */
  readonly isFromFile?: boolean;
  /** It is one of several fields of a volume, which programs tell apart by their names. */
  readonly isOneOfSeveral?: boolean;
  /** Of the `.nvdb` grids that it was made of. */
  readonly forms?: readonly StoredForm[];
  /** The file is a copy of those, for this grid and all others. */
  readonly isCopied?: boolean;
  /** The user gave voxels their colours, which the default output therefore keeps. */
  readonly isPainted?: boolean;
}

/** A file that is ready to be written. Dispose it when its streams have ended. */
export interface Export extends Disposable {
  /** In bytes, where that is known before writing. */
  readonly size?: number;
  /** Where `size` is not known: about how many bytes, before any compression. It may have to count on the GPU. */
  readonly estimateSize?: () => Promise<number>;
  /** Of a file of points: how many it holds. */
  readonly pointCount?: number;
  /** Of a point grid that stores positions: the farthest that one moves along an axis, in world units. */
  readonly quantisationError?: number;
  /** What to add to the file's coordinates, along the file's axes, to get those of the source. */
  readonly originShift: Vec3;
  readonly notices: readonly string[];
  /** A sentence for each grid of which the file leaves something out. */
  readonly losses: readonly string[];
  /** The grids of a `.nvdb` or `.vdb` file, each with that format's name for its type. */
  readonly gridTypes?: readonly { readonly name: string; readonly type: string }[];
  /** The grids of a `.nvdb` file, as NanoVDB lays them out. */
  readonly images?: readonly GridImage[];
  /** Where the parts of each grid of a `.nvdb` file lie, also of one that is copied and so has no image. */
  readonly layouts?: readonly GridLayout[];
  stream(options?: StreamOptions): ReadableStream<Uint8Array>;
}

/** Prepares one format. What the file needs until it is disposed goes to `owned`. */
export type Exporter = (
  gpu: Gpu,
  grids: readonly ExportedGrid[],
  settings: OutputSettings & Cancellable,
  owned: DisposableStack,
) => Promise<Partial<Export> & Pick<Export, 'stream'>>;
