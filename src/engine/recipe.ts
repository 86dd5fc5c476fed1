import type { Vec3 } from '../base/vec3';
import type { Input } from '../formats/bytes/sources';
import type { ColumnNames } from '../model/table';
import type { ModeSettings } from '../ops/mode';
import { DEFAULT_EXPORT, type ExportSettings } from './export/settings';
import type { BuildMode } from './registry/modes';
import type { Step } from './steps/step';

export interface FileSource {
  readonly kind: 'file';
  readonly id: string;
  readonly name: string;
  /** With the size in bytes, this identifies a file that a project refers to but does not hold. */
  readonly fileName: string;
  readonly size: number;
  /** The ids of the sources in which a mesh may find its buffers and materials. */
  readonly companions?: readonly string[];
  /** What each column of a table holds, where the user has said. */
  readonly columns?: ColumnNames;
}

export interface SampleSource {
  readonly kind: 'sample';
  readonly id: string;
  readonly name: string;
  readonly seed: number;
}

export type Source = FileSource | SampleSource;

export type SourceKind = 'points' | 'mesh' | 'grids';

/** The content of file sources, by id. It stays outside the recipe, which is plain data. */
export type SourceFiles = ReadonlyMap<string, Input>;

export interface GridInput {
  readonly source: string;
  /** Which grid of a `.nvdb` or `.vdb` file. Without it, all of them. */
  readonly grid?: number;
}

export type Resolution =
  | { readonly kind: 'auto' }
  | { readonly kind: 'size'; readonly voxelSize: Vec3 }
  /** The longest side of the inputs spans indices 0 to `voxels - 1`. This sets the origin too. */
  | { readonly kind: 'span'; readonly voxels: number }
  | {
      readonly kind: 'density';
      /** The most points wanted in any voxel. */
      readonly pointsPerVoxel: number;
      readonly tolerance: number;
      readonly iterations: number;
    };

export interface GridRecipe extends ModeSettings {
  readonly id: string;
  readonly name: string;
  /** Visible grids are drawn and exported. A hidden one is built only if a step of another uses it. */
  readonly visible: boolean;
  /** The grid starts as the union of these, and with none, empty. */
  readonly inputs: readonly GridInput[];
  readonly resolution: Resolution;
  /** The centre of voxel 0,0,0. Null starts from the world's origin, and shifts the indices of distant data. */
  readonly origin: Vec3 | null;
  readonly mode: BuildMode;
  /** Takes inputs in different coordinate systems or units as they are. So does a project that does not say. */
  readonly joinSystems?: boolean;
  readonly steps: readonly Step[];
  /** Channels to make of its points' attributes, such as `normal` or `z:max`, whatever the output needs. */
  readonly channels?: readonly string[];
  /** Of a grid with several fields: the one that is drawn and inspected. Without this, the first. */
  readonly shownField?: string;
  /** The fields that steps act on when they are added. Without this, all. */
  readonly chosenFields?: readonly string[];
}

/** All that a project is. It is never changed in place, so an edit shares whatever it leaves alone. */
export interface Recipe {
  readonly sources: readonly Source[];
  readonly grids: readonly GridRecipe[];
  /** Which axis of the data points up. Null follows the first source's format. */
  readonly up: 'y' | 'z' | null;
  readonly export: ExportSettings;
}

export const EMPTY_RECIPE: Recipe = { sources: [], grids: [], up: null, export: DEFAULT_EXPORT };

export const GRID_DEFAULTS = {
  name: 'grid',
  visible: true,
  resolution: { kind: 'auto' },
  origin: null,
  mode: 'auto',
  band: 3,
  radius: null,
  gap: null,
  joinSystems: false,
  steps: [],
} as const;

export function createGrid(parts: Partial<GridRecipe> & Pick<GridRecipe, 'inputs'>): GridRecipe {
  return { id: crypto.randomUUID(), ...GRID_DEFAULTS, ...parts };
}

export function densityResolution(pointsPerVoxel: number, tolerance = 1, iterations = 20): Resolution {
  return { kind: 'density', pointsPerVoxel, tolerance, iterations };
}

/** A generated scene, for a first look without a file. */
export function sampleRecipe(seed = 1): Recipe {
  const source: Source = { kind: 'sample', id: crypto.randomUUID(), name: 'Sample island', seed };
  return {
    ...EMPTY_RECIPE,
    sources: [source],
    grids: [
      createGrid({
        name: 'island',
        inputs: [{ source: source.id }],
        resolution: { kind: 'size', voxelSize: [0.5, 0.5, 0.5] },
      }),
    ],
  };
}
