import { type Box, vec3, type Vec3 } from '../../base/vec3';
import type { StepValues } from '../../engine/steps/step';
import { worldBounds } from '../../model/lattice';
import { inverted, worldBox } from '../../model/placement';
import { formatNumber } from '../format';
import type { Space } from '../tools/space';

type Clip = StepValues<'clip'>;

/** A centre typed in decimals counts as inside, as it does for the step. */
const SLACK = 1e-6;

function inIndices(box: Box, { lattice: { origin, voxelSize }, placement }: Space): Box {
  const { min, max } = placement ? worldBox(inverted(placement), box) : box;
  const indexOf = (corner: Vec3) => vec3((axis) => (corner[axis] - origin[axis]) / voxelSize[axis]);
  const low = vec3((axis) => Math.ceil(indexOf(min)[axis] - SLACK) + 0);
  return { min: low, max: vec3((axis) => Math.max(Math.floor(indexOf(max)[axis] + SLACK), low[axis])) };
}

function inWorld(box: Box, { lattice, placement }: Space): Box {
  const faces = worldBounds(lattice, box);
  const { min, max } = placement ? worldBox(placement, faces) : faces;
  const rounded = (corner: Vec3) => vec3((axis) => Number(formatNumber(corner[axis], 14)));
  return { min: rounded(min), max: rounded(max) };
}

/** The crop in other units, around the same voxels of the grid that it acts on. */
export function inUnits(clip: Clip, space: Clip['space'], grid: Space): Clip {
  return space === clip.space ? clip : { ...(space === 'index' ? inIndices : inWorld)(clip, grid), space };
}
