import { InputError } from '../../base/errors';
import { lazyModule } from '../../base/lazy';
import type { Gpu } from '../../gpu/gpu';
import { DEFAULT_BAND, MAX_BAND } from '../../model/band';
import type { Grid } from '../../tree/grid';
import type { Cancellable } from '../../tree/source';
import { defineStep, type Effect, type StepContext } from '../definition';
import type * as steps from './steps';

const loadSteps = lazyModule(() => import('./steps'));

/** The `apply` of a step whose code is fetched when it first runs. */
function applying<Values>(
  choose: (all: typeof steps) => (gpu: Gpu, grid: Grid, options: Values & Cancellable) => Promise<Grid>,
) {
  return async ({ gpu, signal }: StepContext, grid: Grid, values: Values): Promise<Grid> => {
    using held = grid.share();
    return await choose(await loadSteps())(gpu, held, { ...values, signal });
  };
}

const addsVoxels = (): Effect => 'addsVoxels';
const SURFACE = { group: 'surface', effect: addsVoxels } as const;
const ANY = { min: -1e30, max: 1e30 };

export const offsetStep = defineStep({
  ...SURFACE,
  label: 'Offset',
  help: 'Move the surface outward by a distance in world units, or inward by a negative one',
  parameters: { distance: { kind: 'number', label: 'Distance', default: 0, ...ANY, required: true, slidesVoxels: 16 } },
  apply: applying(({ offset }) => offset),
});

export const smoothStep = defineStep({
  ...SURFACE,
  label: 'Smooth',
  help: 'Even out the surface, further with each pass',
  parameters: { passes: { kind: 'integer', label: 'Passes', default: 1, min: 0, max: 200 } },
  apply: applying(({ smooth }) => smooth),
});

export const levelSetStep = defineStep({
  ...SURFACE,
  label: 'Level set',
  help: 'Make a closed surface around the voxels, or around the values above a threshold',
  parameters: {
    band: { kind: 'number', label: 'Band', default: DEFAULT_BAND, min: 1, max: MAX_BAND },
    threshold: { kind: 'number', label: 'Threshold', default: 0.5, ...ANY },
  },
  apply: applying(({ levelSet }) => levelSet),
});

export const fogStep = defineStep({
  ...SURFACE,
  label: 'Fog',
  help: 'Fill the inside of the surface with a density of 1',
  parameters: {},
  apply: applying(({ fog }) => fog),
});

const PRIMITIVE = { group: 'primitive', effect: addsVoxels } as const;
const CENTRE = { centre: { kind: 'position', label: 'Centre', default: [0, 0, 0] } } as const;

const length = (label: string, usual: number) =>
  ({ kind: 'number', label, default: usual, min: 1e-30, max: 1e30, required: true }) as const;

export const sphereStep = defineStep({
  ...PRIMITIVE,
  label: 'Sphere',
  help: 'Add a sphere to the surface',
  parameters: { radius: length('Radius', 1), ...CENTRE },
  apply: applying(({ addSphere }) => addSphere),
});

export const boxStep = defineStep({
  ...PRIMITIVE,
  label: 'Box',
  help: 'Add a box to the surface',
  parameters: { size: { kind: 'position', label: 'Size', default: [2, 2, 2], required: true }, ...CENTRE },
  check({ size }) {
    if (!size.every((side) => side > 0))
      throw new InputError(`box: every side must be positive, not ${size.join(',')}.`);
  },
  apply: applying(({ addBox }) => addBox),
});

export const cylinderStep = defineStep({
  ...PRIMITIVE,
  label: 'Cylinder',
  help: 'Add a cylinder along z to the surface',
  parameters: { radius: length('Radius', 1), height: length('Height', 2), ...CENTRE },
  apply: applying(({ addCylinder }) => addCylinder),
});

export const torusStep = defineStep({
  ...PRIMITIVE,
  label: 'Torus',
  help: 'Add a ring around z to the surface',
  parameters: { radius: length('Radius', 1), tube: length('Tube radius', 0.35), ...CENTRE },
  apply: applying(({ addTorus }) => addTorus),
});
