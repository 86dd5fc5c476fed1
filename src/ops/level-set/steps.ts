import { vec3, type Vec3 } from '../../base/vec3';
import type { Gpu } from '../../gpu/gpu';
import type { Lattice } from '../../model/lattice';
import { Grid } from '../../tree/grid';
import type { Cancellable } from '../../tree/source';
import { bandOf } from './band';
import { type Conversion, toFog, toLevelSet } from './convert';
import { offsetBy, smoothBy } from './offset';
import { onBand } from './on-band';
import { inTurn } from './rebuild';
import { box, cylinder, type Solid, swept, torus } from './shapes';
import { inIndices, withSolid } from './solids';

export function offset(gpu: Gpu, grid: Grid, options: { readonly distance: number } & Cancellable): Promise<Grid> {
  return onBand(gpu, grid, options, (band) => offsetBy(gpu, band, options.distance / bandOf(band).voxelSize, options));
}

export function smooth(gpu: Gpu, grid: Grid, options: { readonly passes: number } & Cancellable): Promise<Grid> {
  return onBand(gpu, grid, options, (band) => smoothBy(gpu, band, options.passes, options));
}

export function levelSet(gpu: Gpu, grid: Grid, options: Conversion): Promise<Grid> {
  return inTurn(grid, [(given) => toLevelSet(gpu, given, options), (band) => Grid.place(gpu, band, options)]);
}

export const fog = toFog;

/** @param solidOf From its centre in indices, and a function from the world's lengths to voxels. */
function adding<Values>(solidOf: (values: Values, centre: Vec3, voxels: (length: number) => number) => Solid) {
  return (gpu: Gpu, grid: Grid, options: Values & { readonly centre: Vec3 } & Cancellable): Promise<Grid> => {
    const solidOn = (lattice: Lattice) =>
      solidOf(options, inIndices(lattice, options.centre), (length) => length / lattice.voxelSize[0]);
    return onBand(gpu, grid, options, (band) => withSolid(gpu, band, 'add', solidOn, options.centre, options));
  };
}

export const addSphere = adding<{ readonly radius: number }>(({ radius }, centre, voxels) =>
  swept('sphere', centre, centre, voxels(radius)),
);

export const addBox = adding<{ readonly size: Vec3 }>(({ size }, centre, voxels) => {
  const corner = (side: number) => vec3((axis) => centre[axis] + (side * voxels(size[axis])) / 2);
  return box({ min: corner(-1), max: corner(1) });
});

export const addCylinder = adding<{ readonly radius: number; readonly height: number }>(
  ({ radius, height }, centre, voxels) => cylinder(centre, voxels(radius), voxels(height)),
);

export const addTorus = adding<{ readonly radius: number; readonly tube: number }>(({ radius, tube }, centre, voxels) =>
  torus(centre, voxels(radius), voxels(tube)),
);
