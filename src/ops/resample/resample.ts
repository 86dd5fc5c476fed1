import { dequal } from 'dequal/lite';
import under from '../../../shaders/ops/resample/under.wgsl';
import '../../base/disposable';
import { toVec3, vec3, ZERO } from '../../base/vec3';
import type { Gpu } from '../../gpu/gpu';
import { exactOf, isTotal, knownOf, pointsBehind } from '../../model/channel';
import { changedLattice, type Lattice, offsetBetween, worldBounds } from '../../model/lattice';
import {
  type Affine,
  composed,
  determinantOf,
  IDENTITY,
  indicesToWorld,
  inverted,
  placedBy,
} from '../../model/placement';
import { affineMap, spreadOf, widening } from '../../tree/affine-map';
import { carryMapped } from '../../tree/channels/carry';
import { translation } from '../../tree/channels/index-map';
import { carryPlaced } from '../../tree/channels/placed';
import { Grid } from '../../tree/grid';
import type { Channel } from '../../tree/layer';
import { uniteTopologies } from '../../tree/sets/boolean';
import { coverOf, reachedBy } from '../../tree/sets/cover';
import { filterTopology } from '../../tree/sets/filter';
import { coarsenTopology } from '../../tree/sets/rescale';
import type { Cancellable } from '../../tree/source';
import { renumbered } from '../../tree/tiles/renumber';
import { remakingTiles } from '../../tree/tiles/rules';
import { changeWhole } from '../../tree/tiles/whole';
import type { Topology } from '../../tree/topology';
import { orLevelSet } from '../level-set/dispatch';
import { latticeAround } from '../points/voxelize';
import { alongAxes, TIE } from './along-axes';
import { gatheredChannel, isContinuous } from './gather';

/** A thread averages at most this many voxels along an axis. A coarser lattice is reached in stages. */
const MAX_RATIO = 8;

type Frame = Pick<Grid, 'lattice' | 'placement'>;

/** The grid's lattice as the target sees it, if the two have the same axes. */
function latticeSeenFrom(target: Frame, { lattice, placement }: Frame): Lattice | undefined {
  if (dequal(placement, target.placement)) return lattice;
  const relative = composed(target.placement && inverted(target.placement), placement ?? IDENTITY);
  const scale = vec3((axis) => relative.matrix[4 * axis]);
  const isAlong = relative.matrix.every((entry, at) =>
    at % 4 === 0 ? entry > 0 : Math.abs(entry) <= 1e-12 * scale[at % 3],
  );
  if (!isAlong) return undefined;
  const voxelSize = vec3((axis) => lattice.voxelSize[axis] * scale[axis]);
  return changedLattice(lattice, { voxelSize, anchor: placedBy(relative, lattice.anchor) });
}

/**
 * On a turned lattice: the voxels that hold an old centre if they are larger, and else those whose centre lies in an old
 * voxel. Totals need the first kind in any case.
 */
async function turnedTopology(gpu: Gpu, grid: Grid, toTarget: Affine, options: Cancellable): Promise<Topology> {
  const source = grid.topology;
  if (Math.abs(determinantOf(toTarget)) < 0.99) return reachedBy(gpu, source, toTarget, ZERO, options);
  using near = await coverOf(gpu, source, toTarget, options);
  const start = vec3((axis) => (near.bounds?.min[axis] ?? 0) - 8);
  const resources = { ...source.bind('other'), toOther: affineMap(inverted(toTarget), start, toVec3(0.5 + TIE)) };
  using covered = await filterTopology(gpu, near, { shader: under, resources }, options);
  if (!grid.channels.some(isTotal)) return covered.share();
  using holders = await reachedBy(gpu, source, toTarget, ZERO, options);
  return await uniteTopologies(
    gpu,
    [covered, holders].map((topology) => ({ topology, offset: ZERO })),
    options,
  );
}

/** Averages a continuous channel down in whole steps, until a new voxel is only a few of its voxels wide. */
async function gatheredInStages(
  gpu: Gpu,
  source: Topology,
  channel: Channel,
  target: Topology,
  toSource: Affine,
  options: Cancellable,
): Promise<Channel & Disposable> {
  const width = spreadOf(toSource);
  if (Math.max(...width) <= MAX_RATIO) return gatheredChannel(gpu, source, channel, target, toSource);
  const factor = vec3((axis) => Math.min(Math.ceil(width[axis] / MAX_RATIO), MAX_RATIO));
  using coarse = await coarsenTopology(gpu, source, factor, ZERO, options);
  using averaged = gatheredChannel(gpu, source, channel, coarse, widening(factor));
  return await gatheredInStages(gpu, coarse, averaged, target, composed(inverted(widening(factor)), toSource), options);
}

/** @param isAlong The lattices have the same axes, and the grid's is given as the target sees it. */
async function resampleLeaves(
  gpu: Gpu,
  grid: Grid,
  lattice: Lattice,
  toTarget: Affine,
  isAlong: boolean,
  options: Cancellable,
): Promise<Grid> {
  using stack = new DisposableStack();
  const hasGaps = (channel: Channel) => knownOf(grid.channels, channel);
  // The means of points go with their counts, and a gap must not blend into the values beside it.
  const blended = grid.channels.filter(
    (channel) => isContinuous(channel) && !pointsBehind(grid.channels, channel) && !hasGaps(channel),
  );
  // New values have no 64-bit originals.
  const wanted = grid.channels.filter((channel) => !blended.some((of) => exactOf([channel], of)));
  const gathered = isAlong || wanted.some(isTotal) || wanted.some(hasGaps) ? blended : wanted;
  const stepped = stack.use(grid.with({ channels: wanted.filter((channel) => !gathered.includes(channel)) }));
  const turned = isAlong ? undefined : stack.use(await turnedTopology(gpu, grid, toTarget, options));
  let result = stack.use(
    turned
      ? await carryPlaced(gpu, { topology: turned, lattice }, stepped, toTarget, options)
      : await alongAxes(gpu, stepped, lattice, options),
  );
  // A volume takes every voxel that it overlaps, so that neither side of it is favoured.
  if (isAlong && grid.own && isContinuous(grid.own)) {
    const topology = stack.use(await coverOf(gpu, grid.topology, toTarget, options));
    result = stack.use(carryMapped(gpu, { topology, lattice }, result, translation(ZERO)));
  }
  const channels: Channel[] = [];
  for (const channel of wanted) {
    channels.push(
      result.channel(channel.name) ??
        stack.use(await gatheredInStages(gpu, grid.topology, channel, result.topology, inverted(toTarget), options)),
    );
  }
  return result.with({ channels });
}

async function resampleVoxels(gpu: Gpu, grid: Grid, target: Frame, options: Cancellable = {}): Promise<Grid> {
  const seen = latticeSeenFrom(target, grid);
  const lattice = { ...target.lattice, pinned: true };
  const toTarget = seen
    ? composed(
        inverted(indicesToWorld({ lattice, placement: undefined })),
        indicesToWorld({ lattice: seen, placement: undefined }),
      )
    : composed(inverted(indicesToWorld(target)), indicesToWorld(grid));
  using source = grid.with({ lattice: seen ?? grid.lattice, placement: target.placement });
  const apply = (voxels: Grid) => resampleLeaves(gpu, voxels, lattice, toTarget, seen !== undefined, options);
  const tiles = remakingTiles(toTarget, source.channels.length > 0 ? 1 : 0);
  using result =
    seen && offsetBetween(seen, lattice)
      ? await renumbered(gpu, source, lattice, options)
      : await changeWhole(gpu, source, { apply, tiles, renumbers: true }, options);
  return result.with({ lattice: target.lattice });
}

/** The grid on exactly this lattice, with this placement. Continuous values are interpolated or averaged. */
export const resampleOnto = orLevelSet((all) => all.resampleOnto, resampleVoxels);

/** The grid on another lattice under its own placement, with indices that shift to distant data. */
export async function resample(gpu: Gpu, grid: Grid, wanted: Lattice, options: Cancellable = {}): Promise<Grid> {
  const { bounds, placement } = grid;
  const lattice = latticeAround(wanted, bounds && worldBounds(grid.lattice, bounds));
  using result = await resampleOnto(gpu, grid, { lattice, placement }, options);
  return await Grid.place(gpu, result, options);
}
