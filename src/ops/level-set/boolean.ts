import shader from '../../../shaders/ops/level-set/combine.wgsl';
import nearer from '../../../shaders/ops/level-set/nearer.wgsl';
import { intersectionOfBoxes, ZERO } from '../../base/vec3';
import type { Gpu } from '../../gpu/gpu';
import { copyChannels } from '../../tree/channels/copy';
import { readyToJoin } from '../../tree/channels/gaps';
import { translation } from '../../tree/channels/index-map';
import { locateVoxels } from '../../tree/channels/locate';
import { bindBand } from '../../tree/closed-band';
import type { Grid } from '../../tree/grid';
import type { Cancellable, VoxelSource } from '../../tree/source';
import { grownBox } from '../mesh/fixed-point';
import { bandOf, distancesOf } from './band';
import { Bricks } from './bricks';
import { followed, hasPassengers, joined, passengersOf } from './channels';
import { emit } from './emit';
import { withWidth } from './rebuild';
import { isSameFrame, resampleBand } from './resample';
import { redistance } from './solve';

/** Each is a union, once the inside and outside of these are exchanged. The result's are as the first's. */
const SWAPS = {
  union: [false, false],
  difference: [true, false],
  intersection: [true, true],
} as const;

export type BooleanKind = keyof typeof SWAPS;

/** A surface that a cut lays open takes its channels from the old one, up to this many voxels away. */
export const CUT_REACH = 24;

const bindOther = (grid: Grid) => bindBand('other', grid.topology, distancesOf(grid));

function sharedLeaves(gpu: Gpu, { topology }: Grid, other: Grid): VoxelSource {
  const { leaves, leafCount } = topology;
  const [first, second] = [topology, other.topology].map(({ bounds }) => bounds && grownBox(bounds, 16));
  const bound = { ...bindOther(other), leaves, keeping: { leafCount } };
  return {
    bounds: intersectionOfBoxes(first, second),
    items: leafCount,
    mark: ({ resources, constants }) =>
      gpu.forEach(shader, 'markShared', { count: leafCount, steps: 2 }, { ...resources, ...bound }, constants),
  };
}

/** Each voxel of a union takes the channels of the level set whose surface is the nearer. */
function withChannelsOfBoth(gpu: Gpu, result: Grid, first: Grid, second: Grid): Grid {
  if (!hasPassengers(first) && !hasPassengers(second)) return result.share();
  using firstRanks = locateVoxels(gpu, result.topology, first.topology, translation(ZERO));
  using secondRanks = locateVoxels(gpu, result.topology, second.topology, translation(ZERO));
  const [firstValues, secondValues] = [first, second].map((grid) => distancesOf(grid).values);
  const count = result.voxelCount;
  gpu.forEach(nearer, 'dropHidden', count, { params: { count }, firstValues, secondValues, firstRanks, secondRanks });
  using owned = new DisposableStack();
  const [ofFirst, ofSecond] = readyToJoin(
    gpu,
    [first, second].map((grid) => owned.use(passengersOf(grid))),
    owned,
  );
  using carried = copyChannels(gpu, result, [
    { grid: ofFirst, ranks: firstRanks },
    { grid: ofSecond, ranks: secondRanks },
  ]);
  return joined(result, carried);
}

/** Of two closed bands, on the first one's lattice. A difference or an intersection has the first one's channels. */
export async function combine(
  gpu: Gpu,
  kind: BooleanKind,
  grid: Grid,
  given: Grid,
  options: Cancellable,
): Promise<Grid> {
  const band = bandOf(grid);
  using operand = kind === 'union' ? given.share() : given.with({ channels: [distancesOf(given)] });
  using other = await (isSameFrame(grid, operand)
    ? withWidth(gpu, operand, band.width, options)
    : resampleBand(gpu, operand, grid, band.width, options));
  const [swaps, swapsOther] = SWAPS[kind];
  using bricks = await Bricks.marked(gpu, sharedLeaves(gpu, grid, other), options);
  bricks.load(grid, { swaps });
  bricks.load(other, { swaps: swapsOther, unites: true });
  await redistance(bricks, band.width);
  const untouched = [
    { grid, shader, resources: { ...bindOther(other), params: { keepsInside: swapsOther } } },
    {
      grid: other,
      shader,
      resources: { ...bindOther(grid), params: { keepsInside: swaps } },
      swaps: swaps !== swapsOther,
    },
  ];
  using result = await emit(bricks, grid, band, { signal: options.signal, swaps, untouched });
  return kind === 'union'
    ? withChannelsOfBoth(gpu, result, grid, other)
    : await followed(gpu, result, grid, CUT_REACH, options);
}
