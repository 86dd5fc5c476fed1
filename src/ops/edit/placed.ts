import { AXES, type Axis, type Box, vec3, type Vec3 } from '../../base/vec3';
import { type Affine, homogeneous, inverted, keepsAxes, placedBy, scaleOf, worldBox } from '../../model/placement';
import type { HalfSpace, PolygonRegion, Region, Sweep } from './types';

// Edits are in world units, and kernels work in a lattice's. These take one to the other for a grid with a placement.

function sideInLattice({ point, normal }: HalfSpace, placement: Affine): HalfSpace {
  return {
    point: placedBy(inverted(placement), point),
    normal: vec3((column) =>
      AXES.reduce<number>((sum, row) => sum + placement.matrix[3 * row + column] * normal[row], 0),
    ),
  };
}

/** The world's mirror planes are not the lattice's, so each image becomes a stroke of its own. */
export function strokesInLattice<Given extends Sweep>(stroke: Given, placement: Affine | undefined): Given[] {
  if (!placement) return [stroke];
  const back = inverted(placement);
  const planes = [stroke.mirror?.x, stroke.mirror?.y, stroke.mirror?.z];
  let paths = [stroke.path];
  for (const [across, plane] of planes.entries()) {
    if (plane === undefined) continue;
    const mirrored = (point: Vec3) => vec3((axis) => (axis === across ? 2 * plane - point[axis] : point[axis]));
    paths = paths.flatMap((path) => [path, path.map(mirrored)]);
  }
  const radius = stroke.radius / scaleOf(placement);
  return paths.map((path) => ({
    ...stroke,
    radius,
    mirror: undefined,
    within: stroke.within && sideInLattice(stroke.within, placement),
    path: path.map((point) => placedBy(back, point)),
  }));
}

function polygonInLattice({ viewProjection, within, ...rest }: PolygonRegion, placement: Affine): PolygonRegion {
  const placing = homogeneous(placement);
  const product = viewProjection.map((_, at) =>
    [0, 1, 2, 3].reduce((sum, term) => sum + viewProjection[4 * term + (at % 4)] * placing[at - (at % 4) + term], 0),
  );
  return { ...rest, viewProjection: product, within: within && sideInLattice(within, placement) };
}

/** The box as seen along the axis that is neither of these. */
function outlineOf({ min, max }: Box, across: Axis, up: Axis): PolygonRegion {
  const viewProjection = Array.from({ length: 16 }, (_, at) => Number([4 * across, 4 * up + 1, 15].includes(at)));
  const corners = [
    [min, min],
    [max, min],
    [max, max],
    [min, max],
  ];
  return { shape: 'polygon', viewProjection, points: corners.map(([u, v]) => [u[across], v[up]]) };
}

/** Regions of the lattice whose intersection is this region of the world. */
export function regionInLattice(region: Region, placement: Affine | undefined): Region[] {
  if (!placement) return [region];
  const back = inverted(placement);
  switch (region.shape) {
    case 'polygon':
      return [polygonInLattice(region, placement)];
    case 'connected':
      return [{ ...region, seed: placedBy(back, region.seed), bounds: region.bounds && worldBox(back, region.bounds) }];
    case 'box':
      if (keepsAxes(placement)) return [{ ...region, ...worldBox(back, region) }];
      return [outlineOf(region, 0, 1), outlineOf(region, 1, 2)].map((outline) => polygonInLattice(outline, placement));
  }
}
