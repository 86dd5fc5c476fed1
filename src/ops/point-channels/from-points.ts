import '../../base/disposable';
import type { Gpu } from '../../gpu/gpu';
import { exactSchema, isColor } from '../../model/channel';
import { valuesOf } from '../../model/point-values';
import type { ReadOptions } from '../../model/points';
import { allocateChannel, withChannels } from '../../tree/channels/channel';
import type { Grid } from '../../tree/grid';
import { PointCloud } from '../points/cloud';
import { cloudsOf, type PointSet, pointsOfCloud } from '../points/grid-points';
import { ColumnCache, needsColumn } from '../points/values';
import { parseChannel, type PointChannel } from './names';
import { locate, type Passes, runPasses } from './passes';
import { type ChannelPlan, planChannel } from './plan';
import { deviation, fromPacked, fromValues, type Loaded, requestsOf, type Target } from './reduce';

export { POINT_CHANNELS, type PointChannel, pointChannelsOf } from './names';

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

/**
 * The grid with these channels, made of the points in its voxels. The result is the same however the points are
 * ordered or cut up. Only the sources that have an attribute take part in its channel.
 */
export async function withPointChannels(
  gpu: Gpu,
  grid: Grid,
  given: PointCloud | PointSet,
  names: readonly PointChannel[],
  options: ReadOptions & { readonly chosen?: readonly PointChannel[] } = {},
): Promise<Grid> {
  using stack = new DisposableStack();
  const points = given instanceof PointCloud ? pointsOfCloud(stack.use(given.share())) : given;
  const held = stack.use(grid.share());
  const { voxelCount } = held.topology;
  const plans: ChannelPlan[] = [];
  for (const name of new Set(names)) plans.push(await planChannel(points, name, options));
  const resident = points.cloud && (points.columns ?? stack.use(new ColumnCache()));

  async function* loaded(cloud: PointCloud | undefined): AsyncGenerator<Loaded> {
    for await (const { chunks } of cloudsOf(gpu, { ...points, cloud }, options)) {
      for (const chunk of chunks) {
        options.signal?.throwIfAborted();
        using owned = new DisposableStack();
        const located = owned.use(locate(gpu, chunk, held));
        if (!located) continue;
        // The columns of all the channels come from one reading of the file.
        const requests = chunk.origin ? plans.flatMap((plan) => requestsOf(plan, chunk)) : [];
        const bind = await (resident ?? owned.use(new ColumnCache())).load(gpu, chunk, requests, owned, options);
        yield { ...located, bind };
      }
    }
  }

  const chosen = (options.chosen ?? []).map((text) => parseChannel(text).name);
  const channels = plans.map(({ schema }) =>
    stack.use(allocateChannel(gpu, { ...schema, isChosen: chosen.includes(schema.name) }, voxelCount)),
  );
  const originals = channels.map((channel) => {
    const schema = exactSchema(channel, Array<number>(2 * channel.components).fill(0));
    return channel.stored === 'double' ? stack.use(allocateChannel(gpu, schema, voxelCount)) : undefined;
  });
  const targets = plans.flatMap((plan, index) =>
    Array.from({ length: plan.schema.components }, (_, component) => ({
      gpu,
      plan,
      channel: channels[index],
      exact: originals[index],
      component,
      voxelCount,
    })),
  );
  const { cloud, binned = cloud } = points;
  if (!cloud)
    await runPasses(
      targets.map((target) => passesFor(target, points)),
      () => loaded(undefined),
    );
  // One at a time, because the sums behind a channel are several times its size.
  else
    for (const target of targets) {
      gpu.flush();
      await runPasses([passesFor(target, points)], () => loaded(readsColumns(target.plan, cloud) ? cloud : binned));
    }
  if (plans.some((plan) => cloud && readsColumns(plan, cloud))) resident?.dropUnused();
  return withChannels(
    held,
    channels.flatMap((channel, index) => [channel, originals[index] ?? []].flat()),
  );
}
