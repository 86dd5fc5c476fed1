import type { ByteSource } from '../base/bytes';
import type { KernelName } from '../gpu/kernel';
import type { LeafGrid } from '../model/leaf-grid';
import type { MeshData } from '../model/mesh';
import type { PointSource, ReadOptions } from '../model/points';
import type { PointChannel } from '../ops/point-channels/from-points';
import type { Content } from './contents';
import type { ExportedGrid, Exporter } from './exported';
import type { MeshReadOptions } from './mesh/siblings';
import type { PointFile } from './points/pipeline';
import type { OutputOption, OutputSettings } from './settings';
import type { ColumnNames, TablePreview } from '../model/table';

/** A grid of a file that holds grids. */
export interface FileGrid {
  readonly name: string;
  read(options?: ReadOptions): Promise<LeafGrid>;
}

/** A file whose format is known. */
export interface OpenedInput {
  readonly name: string;
  readonly format: FormatDefinition;
  /** In lower case, without the dot and without `.gz`. */
  readonly extension: string;
  /** The content, unpacked if it was gzipped, and in UTF-8 if it was UTF-16. */
  readonly bytes: ByteSource;
  /** Present for a file that was given as a path, whose other files lie beside it. */
  readonly path?: string;
  /** Present for a file of points. */
  readonly points?: PointSource;
  /** Present for a table, whose columns the user may set. */
  readonly table?: TablePreview;
  /** The table's columns, where the user set them. */
  readonly columns?: ColumnNames;
  /** True for a mesh, and for a PLY whose points are the vertices of faces. */
  readonly hasFaces: boolean;
}

/** One kind of file that Voxleaf writes. */
export interface OutputDefinition {
  /** The settings that bear on it. */
  readonly options: readonly OutputOption[];
  /** Throws an `InputError` for settings that it cannot follow. */
  check?(settings: OutputSettings): void;
  /** The channels to compute from points for it. */
  channels(settings: OutputSettings, grids: { readonly isPainted: boolean }): 'all' | readonly PointChannel[];
  /** What the file holds of a grid. The user is told of whatever else the grid has, before anything is written. */
  keeps(settings: OutputSettings, grid: ExportedGrid): readonly Content[];
  /** The kernels that writing a grid of points usually takes, to compile ahead. */
  readonly kernels?: () => Promise<readonly KernelName[]>;
  readonly prepare: Exporter;
}

/** One file format. Its readers and writers load on demand, so that a definition costs the page next to nothing. */
export interface FormatDefinition<Output extends string = string> {
  readonly label: string;
  /** Those of the files that it reads. */
  readonly extensions: readonly string[];
  /** Tested on the first bytes, one character a byte. A file with one of the extensions must match. */
  readonly magic?: RegExp;
  /** Tested likewise, but only on a file whose extension is unknown. */
  readonly hint?: RegExp;
  /** @param name The file name in lower case, without `.gz`. */
  readonly readPoints?: (source: ByteSource, name: string, columns?: ColumnNames) => Promise<PointFile>;
  readonly readMesh?: (opened: OpenedInput, options: MeshReadOptions) => Promise<MeshData>;
  readonly readGrids?: (opened: OpenedInput, options?: ReadOptions) => Promise<FileGrid[]>;
  /** For a format that has either points or grids: which this file has. */
  readonly holdsGrids?: (source: ByteSource) => Promise<boolean>;
  /** The other files that one may need: what their names match, and the paths that it gives for them. */
  readonly companions?: {
    readonly names: RegExp;
    readonly references: (opened: OpenedInput, options: ReadOptions) => Promise<string[]>;
  };
  /** What it writes, by extension. */
  readonly outputs?: Readonly<Record<Output, OutputDefinition>>;
}

/** Keeps the names of a format's outputs in its type. */
export function defineFormat<Output extends string = never>(
  format: FormatDefinition<Output>,
): FormatDefinition<Output> {
  return format;
}
