import { dispose } from '../../base/disposable';
import { InputError } from '../../base/errors';
import { AXES, type Box, mapBox, toVec3, vec3, type Vec3 } from '../../base/vec3';
import type { Gpu } from '../../gpu/gpu';
import type { Cancellable } from '../source';
import type { Topology } from '../topology';
import { dilateBy, erodeBy, type Stencil, STENCIL_REACH } from './stencil';

export const MAX_PADDING = 256;

export type Neighbours = 6 | 18 | 26;

/** On how many axes a voxel's neighbours may differ from it. */
export function axesApart(neighbours: Neighbours): number {
  const axes = [6, 18, 26].indexOf(neighbours) + 1;
  if (axes === 0) throw new InputError(`A voxel has 6, 18 or 26 neighbours, not ${neighbours}.`);
  return axes;
}

/** The stencils whose Minkowski sum is the box `[min, max]`. The zero box needs none. */
export function boxStencils(min: number | Vec3, max: number | Vec3): Stencil[] {
  const box = { min: toVec3(min), max: toVec3(max) };
  if (![...box.min, ...box.max].every((offset) => Number.isInteger(offset) && Math.abs(offset) <= MAX_PADDING)) {
    throw new InputError(`A box takes whole numbers from -${MAX_PADDING} to ${MAX_PADDING}, not ${min} and ${max}.`);
  }
  if (Math.max(...box.min) > 0) throw new InputError(`A box's min must be 0 or less, not ${min}.`);
  if (Math.min(...box.max) < 0) throw new InputError(`A box's max must be 0 or more, not ${max}.`);
  const steps = Math.ceil(Math.max(...box.max, ...box.min.map(Math.abs)) / STENCIL_REACH);
  const share = (offset: number, step: number) =>
    Math.sign(offset) * Math.min(Math.max(Math.abs(offset) - step * STENCIL_REACH, 0), STENCIL_REACH);
  return Array.from({ length: steps }, (_, step) => [mapBox(box, (offset) => share(offset, step))]);
}

/** `steps` times the face (6), face and edge (18), or face, edge and corner (26) neighbours. */
export function neighbourStencils(neighbours: Neighbours, steps = 1): Stencil[] {
  const axes = axesApart(neighbours);
  if (!Number.isInteger(steps) || steps < 0 || steps > MAX_PADDING) {
    throw new InputError(`The number of steps must be a whole number from 0 to ${MAX_PADDING}, not ${steps}.`);
  }
  if (axes === 3) return boxStencils(-steps, steps);
  // Three lines along the axes, or three planes across them.
  const stencil = AXES.map((special): Box => {
    const max = vec3((axis) => Number((axis === special) === (neighbours === 6)));
    return { min: vec3((axis) => -max[axis]), max };
  });
  return Array.from({ length: steps }, () => stencil);
}

function repeating(apply: typeof dilateBy) {
  return async (
    gpu: Gpu,
    source: Topology,
    stencils: readonly Stencil[],
    options: Cancellable = {},
  ): Promise<Topology> => {
    let current = source.share();
    for (const stencil of stencils) {
      const previous = current;
      current = await apply(gpu, previous, stencil, options).finally(() => dispose(previous));
    }
    return current;
  };
}

export const dilateTopology = repeating(dilateBy);
export const erodeTopology = repeating(erodeBy);
