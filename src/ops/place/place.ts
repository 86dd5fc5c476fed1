import '../../base/disposable';
import { type Axis, toVec3, vec3, type Vec3, ZERO } from '../../base/vec3';
import type { Gpu } from '../../gpu/gpu';
import { type Affine, composed, IDENTITY, placedBy, scaled } from '../../model/placement';
import type { Motion } from '../../tree/channels/move-values';
import type { Grid } from '../../tree/grid';
import { defineStep } from '../definition';

async function placed(gpu: Gpu, grid: Grid, motion: Motion): Promise<Grid> {
  const placement = composed(motion, grid.placement ?? IDENTITY);
  const isNone =
    placement.matrix.every((entry, at) => entry === IDENTITY.matrix[at]) && !placement.translation.some(Boolean);
  using moved = grid.with({ placement: isNone ? undefined : placement });
  return (await import('../../tree/channels/move-values')).withValuesMoved(gpu, moved, motion);
}

/** Right angles give exact zeros and ones, so that a grid stays on the world's axes. */
function sineOf(degrees: number): number {
  const sine = Math.sin((degrees / 180) * Math.PI);
  return degrees % 90 === 0 ? Math.round(sine) + 0 : sine;
}

function turning(about: Axis, degrees: number): Affine {
  const [sine, cosine] = [sineOf(degrees % 360), sineOf((degrees % 360) + 90)];
  const [u, v] = [(about + 1) % 3, (about + 2) % 3];
  const matrix = [...IDENTITY.matrix];
  [matrix[4 * u], matrix[3 * u + v], matrix[3 * v + u], matrix[4 * v]] = [cosine, 0 - sine, sine, cosine];
  return { matrix, translation: ZERO };
}

function around(centre: Vec3, change: Affine): Affine {
  const moved = placedBy(change, centre);
  return { ...change, translation: vec3((axis) => centre[axis] - moved[axis]) };
}

const CENTRE = { kind: 'position', label: 'Centre', default: ZERO } as const;

export const translateStep = defineStep({
  label: 'Translate',
  help: 'Move the grid, and change none of its voxels',
  group: 'place',
  parameters: { by: { kind: 'position', label: 'By', default: ZERO, required: true } },
  effect: () => 'places',
  apply: ({ gpu }, grid, { by }) => placed(gpu, grid, { ...IDENTITY, translation: by }),
});

export const rotateStep = defineStep({
  label: 'Rotate',
  help: 'Turn the grid about an axis, anticlockwise as seen from its positive end',
  group: 'place',
  parameters: {
    axis: { kind: 'choice', label: 'Axis', default: 'z', options: ['x', 'y', 'z'], required: true },
    degrees: { kind: 'number', label: 'Degrees', default: 90, min: -360, max: 360, required: true },
    centre: CENTRE,
  },
  effect: () => 'places',
  apply: ({ gpu }, grid, { axis, degrees, centre }) =>
    placed(gpu, grid, around(centre, turning(({ x: 0, y: 1, z: 2 } as const)[axis], degrees))),
});

export const scaleStep = defineStep({
  label: 'Scale',
  help: 'Make the grid larger or smaller, with its voxels and its distances',
  group: 'place',
  parameters: {
    factor: { kind: 'number', label: 'Factor', default: 2, min: 1e-9, max: 1e9, required: true },
    centre: CENTRE,
  },
  effect: () => 'places',
  apply: ({ gpu }, grid, { factor, centre }) =>
    placed(gpu, grid, { ...around(centre, scaled(toVec3(factor), ZERO)), factor }),
});
