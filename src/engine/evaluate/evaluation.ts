import type { Box } from '../../base/vec3';
import type { StoredForm } from '../../model/leaf-grid';
import type { TablePreview } from '../../model/table';
import type { CoordinateSystem } from '../../model/points';
import type { PointCloud } from '../../ops/points/cloud';
import type { GridPoints } from '../../ops/points/grid-points';
import type { Grid } from '../../tree/grid';
import type { Recipe, SourceKind } from '../recipe';

export interface SourceSummary {
  readonly id: string;
  readonly name: string;
  readonly kind: SourceKind;
  /** For people, such as `LAZ 1.4, point format 6`. */
  readonly format: string;
  /** The file can be used as a mesh or as its vertices. */
  readonly hasFaces: boolean;
  readonly points: number;
  /** Records that are not points: non-finite, or flagged invalid. */
  readonly skipped: number;
  readonly triangles: number;
  readonly bounds: Box | null;
  /** Too large for GPU memory, so every build reads the file again. */
  readonly streamed: boolean;
  readonly up?: 'y' | 'z';
  readonly crs?: CoordinateSystem;
  /** Of a text file or a NumPy table. */
  readonly table?: TablePreview;
  readonly notices: readonly string[];
}

export interface StepReport {
  readonly stepId: string;
  readonly milliseconds: number;
  readonly voxels: number;
}

/** One field of a recipe's grid. Only a grid from files of several quantities, such as smoke, has more than one. */
export interface GridResult {
  readonly id: string;
  /** The grid's, or where it has several fields, this field's. */
  readonly name: string;
  /** What steps call this field, and all of the grid's. */
  readonly field: string;
  readonly fields: readonly string[];
  /** It was built from a sample of the points, for a drag. */
  readonly isPreview?: boolean;
  /** Before any step. Its lattice tells which voxel size `auto` or a density search chose. */
  readonly base: Grid;
  readonly grid: Grid;
  /** What it would be without the steps that grow or shrink it, if that was asked for. */
  readonly reference?: Grid;
  /** The points that it was built from, where they are on the GPU. */
  readonly cloud?: PointCloud;
  readonly points?: GridPoints;
  /** Of the `.nvdb` grids that it was made of. */
  readonly forms?: readonly StoredForm[];
  /** It is one of those, on which nothing has acted. */
  readonly isAsStored?: boolean;
  /** What a density search reached. */
  readonly mostPointsInVoxel?: number;
  readonly buildMilliseconds: number;
  /** What adding channels and joining other inputs took after that. */
  readonly channelMilliseconds: number;
  /** The most GPU memory that building `base` took beyond its result. */
  readonly scratchBytes: number;
  /** One for each step that is switched on. */
  readonly steps: readonly StepReport[];
  readonly notices: readonly string[];
}

/** What a recipe gives. It owns its grids and clouds, so `share()` any that must outlive it. */
export interface Evaluation extends Disposable {
  readonly recipe: Recipe;
  /** The visible grids, each by the field that is shown. */
  readonly grids: readonly GridResult[];
  /** Every field of those. */
  readonly fields: readonly GridResult[];
  readonly sources: readonly SourceSummary[];
  readonly up: 'y' | 'z';
  /** Built from the part of the sources that has loaded so far. */
  readonly partial: boolean;
  /** Those of every source and grid. */
  readonly notices: readonly string[];
}

export interface Progress {
  /** Such as `Reading scan.laz`. */
  readonly task: string;
  readonly fraction: number;
}
