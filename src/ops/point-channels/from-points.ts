import emptyShader from '../../../shaders/ops/point-channels/empty.wgsl';
import '../../base/disposable';
import type { Gpu } from '../../gpu/gpu';
import {
  type ChannelSchema,
  COUNT,
  exactSchema,
  isColor,
  isCount,
  knownSchema,
  mayHaveGaps,
  weightSchema,
} from '../../model/channel';
import { valuesOf } from '../../model/point-values';
import type { ReadOptions } from '../../model/points';
import { allocateChannel, withChannels } from '../../tree/channels/channel';
import type { Channel, Grid } from '../../tree/grid';
import { PointCloud } from '../points/cloud';
import { cloudsOf, type PointSet, pointsOfCloud } from '../points/grid-points';
import { ColumnCache, needsColumn } from '../points/values';
import { parseChannel, type PointChannel } from './names';
import { locate, type Passes, runPasses } from './passes';
import { type ChannelPlan, planChannel } from './plan';
import { countHaving, deviation, fromPacked, fromValues, type Loaded, requestsOf, type Target } from './reduce';

export { POINT_CHANNELS, type PointChannel, pointChannelsOf } from './names';

type Filling = Pick<Target, 'plan' | 'channel' | 'exact'>;

function readsColumns(plan: ChannelPlan, { chunks }: PointCloud): boolean {
  return chunks.some((chunk) => requestsOf(plan, chunk).some((request) => needsColumn(chunk, request)));
}

/** Whether every class fits its packed 16 bits. Without the cloud, only the types can tell. */
function packsClasses(plan: ChannelPlan, { cloud, sources }: PointSet): boolean {
  if (cloud) return !readsColumns(plan, cloud);
  return sources.every(({ info }) => /^u(8|16)$/.test(valuesOf(info).get('class')?.[0].type ?? 'u8'));
}

function passesFor(target: Target, points: PointSet): Passes<Loaded> {
  const { plan } = target;
  const { schema, attribute, reduction } = plan;
  if (attribute === undefined) return fromPacked(target, 0, ({ info }) => !isColor(schema) || info.hasColor);
  const isUsual = (name: string, has: 'hasIntensity' | 'hasClassification') =>
    attribute === name && points.sources.every(({ info }) => info[has] || !valuesOf(info).has(name));
  if (reduction === 'mean' && isUsual('intensity', 'hasIntensity'))
    return fromPacked(target, 2, ({ info }) => info.hasIntensity);
  if (reduction === 'mode' && isUsual('class', 'hasClassification') && packsClasses(plan, points))
    return fromPacked(target, 1, ({ info }) => info.hasClassification);
  return reduction === 'deviation' ? deviation(target) : fromValues(target);
}

export interface PointChannelOptions extends ReadOptions {
  readonly chosen?: readonly PointChannel[];
  /** The grid was not built from these very points. */
  readonly mayHaveEmptyVoxels?: boolean;
}

/** Reads points into the channels of one grid, and notes on the way which attributes some of them lack. */
class Accumulator implements Disposable {
  readonly withGaps = new Set<ChannelPlan>();
  readonly owned = new DisposableStack();
  private readonly resident: ColumnCache | undefined;

  constructor(
    private readonly gpu: Gpu,
    private readonly grid: Grid,
    private readonly points: PointSet,
    private readonly plans: readonly ChannelPlan[],
    private readonly options: ReadOptions,
  ) {
    this.resident = points.cloud && (points.columns ?? this.owned.use(new ColumnCache()));
  }

  allocate(schema: ChannelSchema): Channel {
    return this.owned.use(allocateChannel(this.gpu, schema, this.grid.topology.voxelCount));
  }

  async fill(fillings: readonly Filling[], passesOf: (target: Target) => Passes<Loaded>): Promise<void> {
    const { gpu } = this;
    const { voxelCount } = this.grid.topology;
    const targets = fillings.flatMap((filling) =>
      Array.from({ length: filling.channel.components }, (_, component) => ({
        ...filling,
        gpu,
        component,
        voxelCount,
      })),
    );
    const { cloud, binned = cloud } = this.points;
    if (!cloud) return await runPasses(targets.map(passesOf), () => this.loaded(undefined));
    // One at a time, because the sums behind a channel are several times its size.
    for (const target of targets) {
      gpu.flush();
      await runPasses([passesOf(target)], () => this.loaded(readsColumns(target.plan, cloud) ? cloud : binned));
    }
  }

  dropUnusedColumns(): void {
    const { cloud } = this.points;
    if (this.plans.some((plan) => cloud && readsColumns(plan, cloud))) this.resident?.dropUnused();
  }

  [Symbol.dispose](): void {
    this.owned.dispose();
  }

  private async *loaded(cloud: PointCloud | undefined): AsyncGenerator<Loaded> {
    const { gpu, options } = this;
    for await (const { chunks } of cloudsOf(gpu, { ...this.points, cloud }, options)) {
      for (const chunk of chunks) {
        options.signal?.throwIfAborted();
        using owned = new DisposableStack();
        const located = owned.use(locate(gpu, chunk, this.grid));
        if (!located) continue;
        // The columns of all the channels come from one reading of the file.
        const requests = chunk.origin ? this.plans.flatMap((plan) => requestsOf(plan, chunk)) : [];
        const columns = this.resident ?? owned.use(new ColumnCache());
        const bind = await columns.load(gpu, chunk, requests, owned, options);
        for (const plan of this.plans) {
          const own = requestsOf(plan, chunk);
          if (own.length === 0 || own.some((request) => columns.hasGaps(chunk, request))) this.withGaps.add(plan);
        }
        yield { ...located, bind };
      }
    }
  }
}

async function hasZero(gpu: Gpu, counts: Channel, count: number): Promise<boolean> {
  using found = gpu.zeroed(4);
  gpu.forEach(emptyShader, 'findEmpty', count, { params: { count }, counts: counts.values, found });
  return new Uint32Array(await gpu.read(found))[0] !== 0;
}

/**
 * The grid with these channels, made of the points in its voxels. The result is the same however the points are
 * ordered or cut up. Only the points that have an attribute take part in its channel, and where some lack it, one more
 * pass counts those that have it, for its companions.
 */
export async function withPointChannels(
  gpu: Gpu,
  grid: Grid,
  given: PointCloud | PointSet,
  names: readonly PointChannel[],
  options: PointChannelOptions = {},
): Promise<Grid> {
  using stack = new DisposableStack();
  const points = given instanceof PointCloud ? pointsOfCloud(stack.use(given.share())) : given;
  const held = stack.use(grid.share());
  const plans: ChannelPlan[] = [];
  for (const name of new Set(names)) plans.push(await planChannel(points, name, options));
  const accumulator = stack.use(new Accumulator(gpu, held, points, plans, options));

  const chosen = (options.chosen ?? []).map((text) => parseChannel(text).name);
  function fillingOf(plan: ChannelPlan): Filling {
    const channel = accumulator.allocate({ ...plan.schema, isChosen: chosen.includes(plan.schema.name) });
    const originals = exactSchema(channel, Array<number>(2 * channel.components).fill(0));
    return { plan, channel, exact: channel.stored === 'double' ? accumulator.allocate(originals) : undefined };
  }
  const fillings = plans.map(fillingOf);
  const open = plans.filter(({ schema }) => mayHaveGaps(schema));
  const counting =
    options.mayHaveEmptyVoxels && open.length > 0
      ? (fillings.find(({ channel }) => isCount(channel)) ?? fillingOf(await planChannel(points, COUNT.name, options)))
      : undefined;
  await accumulator.fill([...new Set(fillings.concat(counting ?? []))], (target) => passesFor(target, points));

  const hasEmptyVoxels = counting && (await hasZero(gpu, counting.channel, held.topology.voxelCount));
  const tallies = open
    .filter((plan) => hasEmptyVoxels || accumulator.withGaps.has(plan))
    .map((plan) => ({ plan, channel: accumulator.allocate(weightSchema(plan.schema)) }));
  await accumulator.fill(tallies, countHaving);
  accumulator.dropUnusedColumns();
  return withChannels(held, [
    ...fillings.flatMap(({ channel, exact }) => [channel, exact ?? []].flat()),
    ...tallies.flatMap(({ plan: { schema }, channel }) => [
      { ...knownSchema(schema), values: channel.values },
      ...(schema.reduction === 'mean' ? [channel] : []),
    ]),
  ]);
}
