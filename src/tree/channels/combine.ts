import weigh from '../../../shaders/tree/channels/weigh.wgsl';
import widen from '../../../shaders/tree/channels/widen.wgsl';
import '../../base/disposable';
import type { OwnedBuffer } from '../../gpu/buffer';
import type { Gpu } from '../../gpu/gpu';
import { type ChannelSchema, COUNT, doublesOf, exactOf, knownOf, pointsBehind, weightOf } from '../../model/channel';
import type { Affine } from '../../model/placement';
import { type Channel, Grid, type GridParts } from '../grid';
import type { Cancellable } from '../source';
import { allocateByRank, allocateChannel } from './channel';
import type { Located } from './copy';
import type { IndexMap } from './index-map';
import { locateVoxels } from './locate';
import { reducerFor } from './reduce/choose';
import type { ReducedColumn } from './reduce/reducer';
import { total } from './reduce/total';
import { afterChange, schemasOf } from './schemas';

export interface Contribution {
  readonly grid: Grid;
  readonly toTarget: IndexMap | Affine;
}

/** Where the kernels find one component of a grid's counts, or of a companion. */
function layoutOf({ voxelCount: count }: Grid, { components }: Channel, component: number) {
  return { count, stride: components, offset: component % components };
}

/** The same, with no rank for a voxel that has no value in this component. New ranks go to `owned`. */
function withoutGaps<Member extends Located>(
  gpu: Gpu,
  member: Member,
  channel: Channel,
  component: number,
  owned: DisposableStack,
): Member {
  const { grid, ranks } = member;
  const known = knownOf(grid.channels, channel);
  if (!known) return member;
  const params = layoutOf(grid, known, component);
  const knownRanks = owned.use(allocateByRank(gpu, params.count));
  gpu.forEach(weigh, 'skipGaps', params.count, { params, ranks, counts: known.values, knownRanks });
  return { ...member, ranks: knownRanks };
}

/** For each of the grids, the weights of its voxels in a mean, if all know their points. They go to `owned`. */
async function weightsOf(
  gpu: Gpu,
  members: readonly Located[],
  { channel: mean, component, voxelCount }: ReducedColumn,
  owned: DisposableStack,
) {
  const samples = members.flatMap(({ grid, ranks }) => {
    const points = pointsBehind(grid.channels, mean);
    return points ? { ...layoutOf(grid, points, component), ranks, values: points.values } : [];
  });
  if (samples.length < members.length) return undefined;
  using channel = allocateChannel(gpu, COUNT, voxelCount);
  using totals = total(gpu, { channel, component: 0, voxelCount, fromPoints: false });
  for (const each of samples) await totals.add(each);
  return samples.map(({ ranks, values: counts, ...params }) => {
    const weights = owned.use(allocateByRank(gpu, params.count));
    gpu.forEach(weigh, 'weighVoxels', params.count, { params, ranks, counts, totals: channel.values, weights });
    return weights;
  });
}

function widened(gpu: Gpu, grid: Grid, channel: Channel): OwnedBuffer {
  const [{ values, components }, exact] = [channel, exactOf(grid.channels, channel)];
  using result = allocateByRank(gpu, grid.voxelCount, 2 * components);
  using originals = exact?.values.share() ?? gpu.allocate(8);
  const params = { count: grid.voxelCount * components, hasOriginals: Boolean(exact) };
  gpu.forEach(widen, 'widenValues', params.count, { params, values, originals, result });
  return result.share();
}

/** Each voxel of the target combines the voxels that map to it. The caller holds all grids until it is done. */
export async function combineChannels(
  gpu: Gpu,
  { topology, lattice }: GridParts,
  contributions: readonly Contribution[],
  { signal }: Cancellable,
): Promise<Grid> {
  using stack = new DisposableStack();
  const { voxelCount } = topology;
  const grids = contributions.map(({ grid }) => grid);
  // As when a file's surface is joined with its colours.
  const isUntouched = ({ name }: ChannelSchema) => {
    const [only, ...others] = grids.filter((grid) => grid.channel(name));
    return grids.length > 1 && others.length === 0 && only.voxelCount === voxelCount;
  };
  const channels: Channel[] = schemasOf(grids).map((schema) =>
    stack.use(allocateChannel(gpu, isUntouched(schema) ? schema : afterChange(schema), voxelCount)),
  );
  const located = contributions
    .filter(({ grid }) => grid.channels.length > 0)
    .map(({ grid, toTarget }) => ({ grid, ranks: stack.use(locateVoxels(gpu, grid.topology, topology, toTarget)) }));
  const originalsOf = (channel: Channel) => (channel.reduction === 'mode' ? undefined : doublesOf(channels, channel));
  const companions = channels.map(originalsOf);
  const weighings = new Map<string, OwnedBuffer[] | undefined>();
  for (const channel of channels.filter((each) => !companions.includes(each))) {
    const exact = originalsOf(channel);
    const members = located.flatMap(({ grid, ranks }, index) => {
      const given = grid.channel(channel.name);
      return given ? { grid, ranks, given, index } : [];
    });
    const hasGaps = Boolean(knownOf(channels, channel) ?? weightOf(channels, channel));
    const key = members.map(({ grid, index }) => `${index} ${Boolean(pointsBehind(grid.channels, channel))}`).join();
    const words = exact ? 2 : 1;
    for (let component = 0; component < channel.components; component++) {
      // Frees the sums of the component before, so that only one set is held at a time.
      gpu.flush();
      using scratch = new DisposableStack();
      const column = { channel, exact, component, voxelCount, fromPoints: false };
      const having = members.map((member) => withoutGaps(gpu, member, channel, component, scratch));
      // Channels without gaps weigh alike.
      if (!hasGaps && !weighings.has(key)) weighings.set(key, await weightsOf(gpu, members, column, stack));
      const weights = hasGaps ? await weightsOf(gpu, having, column, scratch) : weighings.get(key);
      using reducer = reducerFor(gpu, column);
      for (const [at, { grid, ranks, given }] of having.entries()) {
        signal?.throwIfAborted();
        using values = exact ? widened(gpu, grid, given) : given.values.share();
        const layout = { count: grid.voxelCount, stride: words * channel.components, offset: words * component };
        await reducer.add({ ...layout, ranks, values, weights: weights?.[at] });
      }
      reducer.finish();
    }
  }
  return new Grid({ topology, lattice, channels });
}
