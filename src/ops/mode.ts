import type { Gpu } from '../gpu/gpu';
import type { Lattice } from '../model/lattice';
import type { ReadOptions } from '../model/points';
import type { Grid } from '../tree/grid';
import type { GpuMesh } from './mesh/load';
import type { GridPoints } from './points/grid-points';

/** What a grid's recipe says about how it is built, besides its lattice. */
export interface ModeSettings {
  /** Half the width of a distance field's band, in voxels. */
  readonly band: number;
  /** Of the spheres, in world units. Null is two voxels. */
  readonly radius: number | null;
  /** The widest hole that a wrap closes, in world units. Null is six voxels. */
  readonly gap: number | null;
}

export interface ModeContext {
  readonly gpu: Gpu;
  readonly settings: ModeSettings;
  readonly reading: ReadOptions;
}

export interface PointContext extends ModeContext {
  readonly points: GridPoints;
  /** The voxels that hold these points on one lattice, where a batch has built them. */
  readonly batched?: { readonly lattice: Lattice; readonly grid: Grid };
}

export interface Voxelised {
  readonly grid: Grid;
  readonly notices?: readonly string[];
}

/** One way in which points or meshes become voxels. Grids from files are taken as they are. */
export interface BuildModeDefinition {
  readonly label: string;
  readonly help: string;
  /** The settings that bear on it. */
  readonly uses?: readonly (keyof ModeSettings)[];
  /** The points are indices of voxels, and not places in the world. */
  readonly takesIndices?: boolean;
  fromPoints?(context: PointContext, lattice: Lattice): Promise<Voxelised>;
  /** Where voxels need hold no point: how many voxels away the nearest one that does may be. It lends its channels. */
  reach?(settings: ModeSettings, lattice: Lattice): number;
  fromMesh?(context: ModeContext, mesh: GpuMesh, lattice: Lattice): Promise<Grid>;
}
