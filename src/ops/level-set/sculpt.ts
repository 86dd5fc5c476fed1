import shader from '../../../shaders/ops/level-set/paint-shapes.wgsl';
import '../../base/disposable';
import { CapacityError } from '../../base/errors';
import { formatCount } from '../../base/format';
import { intersectionOfBoxes, unionOfBoxes, vec3, type Vec3 } from '../../base/vec3';
import type { Gpu } from '../../gpu/gpu';
import { MAX_BLEND } from '../../model/band';
import { movedLattice } from '../../model/lattice';
import { IDENTITY } from '../../model/placement';
import { Grid } from '../../tree/grid';
import type { Cancellable } from '../../tree/source';
import { kept, together } from '../../tree/tiles/work';
import { voxelsMoved } from '../edit/actions';
import { packColor, recolored } from '../edit/color';
import { boxOfSide } from '../edit/frame';
import { strokesInLattice } from '../edit/placed';
import { selectVoxels } from '../edit/select';
import { MAX_STAMPS } from '../edit/stamps';
import type { Rgb, SelectionEdit, Smoothing, Stroke, Sweep } from '../edit/types';
import { grownBox } from '../mesh/fixed-point';
import { bandOf, distancesOf, fixed } from './band';
import { combine } from './boolean';
import { carve } from './carve';
import { aroundRegion } from './convert';
import { solidOf } from './regions';
import { box, type Solid, swept, uploadSolids } from './shapes';
import { inIndices } from './solids';

/** In voxels. A thinner brush could pass between their centres. */
const LEAST_RADIUS = 0.9;
/** Shorter pieces have tighter boxes. */
const PIECE = 64;
const ACTIONS = { add: 'add', erase: 'remove', smooth: 'smooth' } as const;

function solidsOf(stroke: Sweep, { lattice, placement }: Grid): Solid[] {
  return strokesInLattice(stroke, placement ?? IDENTITY).flatMap(({ shape, radius, path, jumps }) => {
    const points = path.map((position) => inIndices(lattice, position));
    const starts = new Set([0, ...(jumps ?? [])]);
    const size = Math.max(radius / lattice.voxelSize[0], LEAST_RADIUS);
    return points.flatMap((to, index) => {
      // A point that the brush moves on from is the start of the next piece.
      if (starts.has(index) && index + 1 < points.length && !starts.has(index + 1)) return [];
      const from = starts.has(index) ? to : points[index - 1];
      checkLength(from, to);
      const count = Math.ceil(Math.max(1, ...vec3((axis) => Math.abs(to[axis] - from[axis]) / Math.max(PIECE, size))));
      const at = (piece: number) => vec3((axis) => from[axis] + ((to[axis] - from[axis]) * piece) / count);
      return Array.from({ length: count }, (_, piece) => swept(shape, at(piece), at(piece + 1), size));
    });
  });
}

function checkLength(from: Vec3, to: Vec3): void {
  if (Math.max(...vec3((axis) => Math.abs(to[axis] - from[axis]))) < MAX_STAMPS) return;
  throw new CapacityError(`A stroke may be at most ${formatCount(MAX_STAMPS)} voxels long.`);
}

/** Colours the surface that the solids made, and the nearer half of their blend. */
function painted(gpu: Gpu, grid: Grid, solids: readonly Solid[], color: Rgb, blend: number): Grid {
  const { topology } = grid;
  const { width, voxelSize } = bandOf(grid);
  const slack = 0.25 + Math.min(blend, MAX_BLEND) / 4;
  using shapes = uploadSolids(gpu, solids);
  const shapeList = { count: solids.length, reach: Math.ceil(width + slack), swaps: false };
  const params = {
    leafCount: topology.leafCount,
    color: packColor(color),
    scale: fixed(1) / voxelSize,
    slack: fixed(slack),
  };
  const resources = { ...topology.bind('painted'), shapes, shapeList, params, distances: distancesOf(grid).values };
  const work = { count: topology.leafCount * 8, steps: 64 + solids.length };
  return recolored(gpu, grid, (colors) => gpu.forEach(shader, 'paintRows', work, { ...resources, colors }));
}

/** A box around all that the solids may change, on the side of the section plane that is in view. */
function shownPartOf(solids: readonly Solid[], stroke: Sweep, grid: Grid): Solid[] {
  const [{ within }] = strokesInLattice(stroke, grid.placement);
  const reached = unionOfBoxes(solids.map((solid) => solid.box));
  if (!within || !reached) return [];
  const side = boxOfSide({ ...within, point: inIndices(grid.lattice, within.point) });
  const shown = intersectionOfBoxes(grownBox(reached, Math.ceil(bandOf(grid).width) + MAX_BLEND), side);
  return shown ? [box(shown)] : [];
}

/** A stroke that changes the surface of a closed band. */
export async function sculpt(
  gpu: Gpu,
  grid: Grid,
  stroke: (Stroke | Smoothing) & { readonly kind: keyof typeof ACTIONS },
  { signal }: Cancellable,
): Promise<Grid> {
  const solids = solidsOf(stroke, grid);
  const blend = stroke.kind === 'smooth' ? 0 : (stroke.blend ?? 0) / bandOf(grid).voxelSize;
  using carved = await carve(gpu, grid, solids, { action: ACTIONS[stroke.kind], blend, signal });
  if (stroke.kind === 'erase' && stroke.within) {
    // What lies beyond the section plane is put back.
    using hidden = await carve(gpu, grid, shownPartOf(solids, stroke, grid), { action: 'remove', blend: 0, signal });
    return await combine(gpu, 'union', carved, hidden, { signal });
  }
  return stroke.kind === 'add' ? painted(gpu, carved, solids, stroke.color, blend) : carved.share();
}

/** Deletes, keeps or moves part of a closed band. A selection takes the solid behind the band too, and the cuts are capped. */
export async function reshapeSelected(
  gpu: Gpu,
  grid: Grid,
  edit: SelectionEdit,
  { signal }: Cancellable,
): Promise<Grid> {
  using owned = new DisposableStack();
  const work = { gpu, owned, signal };
  const { lattice, placement } = grid;
  const [inner, ...tiles] = await solidOf(work, grid);
  const topology = await together(work, [inner.topology, grid.topology]);
  const whole = owned.use(new Grid({ topology, tiles, lattice, placement }));
  const selected = await kept(work, selectVoxels(gpu, whole, edit.selection, work));
  const region = await kept(work, aroundRegion(work, selected.layers, grid, bandOf(grid).width));
  if (edit.kind !== 'move')
    return await combine(gpu, edit.kind === 'keep' ? 'intersection' : 'difference', grid, region, work);
  const rest = await kept(work, combine(gpu, 'difference', grid, region, work));
  const lifted = await kept(work, combine(gpu, 'intersection', grid, region, work));
  const moved = owned.use(lifted.with({ lattice: movedLattice(lattice, voxelsMoved(grid, edit.offset)) }));
  return await combine(gpu, 'union', rest, moved, work);
}
