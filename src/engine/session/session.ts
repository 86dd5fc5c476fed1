import type { StreamOptions } from '../../base/streams';
import type { Box, Vec3 } from '../../base/vec3';
import type { GridValidation } from '../../formats/nvdb/validate';
import type { Region, Rgb, Selection, Smoothing, Stroke } from '../../ops/edit/types';
import type { Progress } from '../evaluate/evaluation';
import type { LiveOptions } from '../evaluate/live';
import type { Recipe, SourceFiles } from '../recipe';
import type { DefaultFile } from './download';
import type { ExportPreview, FileSink } from './exporting';
import type { BuildFailure } from './failure';
import type { Histograms, Measures, VoxelReport } from './questions';
import type { Summary } from './summary';

export interface BuildOptions extends LiveOptions {
  /** The id of a hidden grid to build as well, for its figures. */
  readonly measured?: string;
}

export interface BuildState {
  /** Of the last good result, or of a partial one while sources load. It keeps its identity until there is another. */
  readonly summary: Summary | null;
  /** The newest recipe is not answered yet. */
  readonly busy: boolean;
  readonly progress: Progress | null;
  /** Why the newest recipe failed. */
  readonly failure: BuildFailure | null;
}

export interface MemoryUse {
  readonly liveBytes: number;
  readonly liveBuffers: number;
  readonly peakBytes: number;
  readonly capacityBytes: number;
}

/** What has become of a selection since its voxels were found. */
export interface SelectionMove {
  /** In voxels. */
  readonly offset: Vec3;
  /** All the other voxels are meant. */
  readonly isInverted: boolean;
}

/**
 * All that an editor asks of the GPU. Grids go by their ids, and apart from signals and callbacks every argument and
 * answer can be cloned, so the session can be in a worker. Questions are about the result that was last reported, and
 * have no answer for a grid that is not in it.
 */
export interface Session extends AsyncDisposable {
  readonly deviceName: string;
  /** Resolves if the GPU is lost. The session is then of no more use. */
  readonly lost: Promise<unknown>;

  /** The content of sources. A source that is given again is read again. */
  addFiles(files: SourceFiles): void;
  /** The newest recipe wins. */
  build(recipe: Recipe, options: BuildOptions): void;
  cancel(): void;
  /** Resolves when the newest recipe has been built, refused or cancelled. */
  settled(): Promise<void>;

  memory(): Promise<MemoryUse>;
  probe(gridId: string, ijk: Vec3): Promise<VoxelReport | undefined>;
  colorAt(gridId: string, ijk: Vec3): Promise<Rgb | undefined>;
  measures(gridId: string): Promise<Measures | undefined>;
  histograms(gridId: string): Promise<Histograms | undefined>;
  defaultFile(gridId: string): Promise<DefaultFile | undefined>;
  /** How many points each class has before any filter. */
  classes(gridId: string): Promise<(readonly [id: number, points: number])[] | undefined>;
  /** The box around the voxels in a region. */
  boundsOf(gridId: string, region: Region): Promise<Box | undefined>;

  /** Tints the selected voxels, and counts them. */
  select(gridId: string, selection: Selection): Promise<number>;
  /** Tints the voxels last selected at the place that a step has moved them to, and counts them if it still can. */
  followMove(gridId: string, move: SelectionMove): Promise<number | undefined>;
  deselect(): Promise<void>;

  /** A stroke is shown while it is drawn, and stays out of the recipe. */
  beginStroke(gridId: string): void;
  /** @param stroke The whole stroke so far. */
  showStroke(stroke: Stroke | Smoothing): Promise<void>;
  endStroke(): Promise<void>;

  /** These three are of the file that a recipe's export settings make of its visible grids. */
  previewExport(recipe: Recipe, options: StreamOptions): Promise<ExportPreview>;
  validateExport(recipe: Recipe, options: StreamOptions): Promise<GridValidation[]>;
  writeExport(recipe: Recipe, sink: FileSink, options: StreamOptions): Promise<void>;
}
