import filters from '../../../shaders/ops/level-set/filters.wgsl';
import { AXES, type Box, mapBox, toVec3, vec3 } from '../../base/vec3';
import type { Gpu } from '../../gpu/gpu';
import type { Grid } from '../../tree/grid';
import { axesApart } from '../../tree/sets/morphology';
import { STENCIL_REACH } from '../../tree/sets/stencil';
import type { Cancellable } from '../../tree/source';
import { type Shape, stencilsOf } from '../shape';
import { bandOf, fixed } from './band';
import type { Bricks } from './bricks';
import { type Change, inTurn, rebuild } from './rebuild';
import { redistance } from './solve';

/** Passes that each take the least distance over some offsets, and the box of all those that they add up to. */
interface Stride {
  readonly box: Box;
  readonly passes: readonly { readonly box: Box; readonly axes: number }[];
}

const cube = (reach: number): Box => ({ min: toVec3(-reach), max: toVec3(reach) });
const reflected = ({ min, max }: Box): Box => ({ min: vec3((axis) => -max[axis]), max: vec3((axis) => -min[axis]) });

function stridesOf(shape: Shape): Stride[] {
  const stencils = stencilsOf(shape);
  const axes = 'neighbours' in shape ? axesApart(shape.neighbours) : 3;
  if (axes === 3) {
    const lines = (box: Box) => AXES.map((along) => mapBox(box, (offset, axis) => (axis === along ? offset : 0)));
    return stencils.map(([box]) => ({ box, passes: lines(box).map((line) => ({ box: line, axes })) }));
  }
  return Array.from({ length: Math.ceil(stencils.length / STENCIL_REACH) }, (_, stride) => {
    const steps = Math.min(STENCIL_REACH, stencils.length - stride * STENCIL_REACH);
    return { box: cube(steps), passes: Array(steps).fill({ box: cube(1), axes }) };
  });
}

/** The Minkowski sum of a closed band's solid with a shape, or with `erodes` the places where the whole shape fits it. */
export function spreadBy(gpu: Gpu, grid: Grid, shape: Shape, erodes: boolean, { signal }: Cancellable): Promise<Grid> {
  const { width } = bandOf(grid);
  const strides = stridesOf(shape).map(({ box, passes }): Change => {
    async function change(bricks: Bricks): Promise<void> {
      for (const pass of passes) {
        const { min: low, max: high } = erodes ? pass.box : reflected(pass.box);
        bricks.run(filters, 'spread', { spreading: { low, high, axes: pass.axes } }, { steps: 4, rewrites: true });
        await bricks.pace.keep();
      }
      bricks.run(filters, 'grow', { growing: { distance: 0, width: fixed(width) } });
      await redistance(bricks, width);
    }
    return (current) => rebuild(gpu, current, { reach: erodes ? reflected(box) : box, swaps: erodes, signal, change });
  });
  return inTurn(grid, strides);
}
