import type { Box } from '../base/vec3';
import type { ImportOptions } from '../engine/import';
import type { Recipe, SourceFiles } from '../engine/recipe';
import type { BuildOptions, BuildState, Session } from '../engine/session/session';
import type { Summary } from '../engine/session/summary';
import type { ColumnNames, TablePreview } from '../model/table';
import type { Outlook, PickOptions } from '../viewer/painter';
import type { Legend, Pick as VoxelPick, ScreenPoint } from '../viewer/types';
import type { Delta } from './delta';
import type { PackedError } from './errors';

/** The methods of a session that take and give only plain data. */
export type PlainMethod = Exclude<
  keyof Session & string,
  'deviceName' | 'lost' | 'addFiles' | 'build' | 'settled' | `${string}Export`
>;

/** The page's number for a call whose signal and callbacks stay in the page. */
export type JobId = number;

export interface SessionPickOptions extends PickOptions {
  /** Looks in the grid that a stroke is being drawn on, as it was when the stroke began. */
  readonly isBeforeStroke?: boolean;
}

/** What the worker does for the page. It has one session at a time, and recipes come as a `Series`. */
export interface WorkerApi {
  /** The sources of the answer are in the order of the files, which the worker keeps. */
  importFiles(job: JobId, files: readonly File[], separate: ImportOptions['separate']): Promise<Recipe>;
  addFiles(files: SourceFiles): void;
  /** Reads a source from this copy of its file from now on. What has been read stays. */
  readFromCopy(sourceId: string, copy: Blob): void;
  abort(job: JobId): void;

  /** Gives the device's name. */
  open(memoryBudget?: number): Promise<string>;
  close(): Promise<void>;
  build(recipe: Delta, options: BuildOptions): void;
  ask(method: PlainMethod, args: unknown[]): unknown;
  previewExport(job: JobId, recipe: Delta): ReturnType<Session['previewExport']>;
  validateExport(job: JobId, recipe: Delta): ReturnType<Session['validateExport']>;
  writeExport(job: JobId, recipe: Delta): Promise<void>;
  /** The next bytes of the file that is being saved. Safari cannot transfer a stream. */
  read(job: JobId): Promise<ArrayBuffer | undefined>;

  attachView(canvas: OffscreenCanvas): Promise<void>;
  detachView(): void;
  setOutlook(outlook: Outlook): void;
  refined(): Promise<void>;
  pick(point: ScreenPoint, options?: SessionPickOptions): Promise<VoxelPick | null>;
  snapshot(options?: ImageBitmapOptions): Promise<ImageBitmap>;
}

export interface BuildNews extends Omit<BuildState, 'summary'> {
  /** How many builds of the session had been asked for. */
  readonly builds: number;
}

/** What has changed in the worker since it last told. */
export interface News {
  readonly state?: BuildNews;
  readonly summary?: (Omit<Summary, 'recipe'> & { readonly recipe: Delta }) | null;
  readonly bounds?: Box | null;
  /** The picture is being redrawn. This tells whether the `changes` layer has anything to show. */
  readonly hasChanges?: boolean;
  /** How many outlooks the view had been given when the picture settled. Null while it is being drawn. */
  readonly drawn?: number | null;
  readonly legends?: readonly Legend[];
  readonly drawingError?: PackedError;
  readonly isLost?: true;
}

/** What the page does for the worker. */
export interface PageApi {
  tell(news: News): void;
  progress(job: JobId, fraction: number): void;
  askColumns(job: JobId, fileName: string, table: TablePreview): Promise<ColumnNames>;
  /** Reads the job's file to its end. */
  save(job: JobId, losses: readonly string[]): Promise<void>;
}
