import deviationShader from '../../../shaders/ops/point-channels/deviation.wgsl';
import samplesShader, {
  AS_DIFFERENCE,
  AS_DOUBLE,
  AS_FLOAT,
  AS_INTEGER,
  AS_SQUARE,
} from '../../../shaders/ops/point-channels/samples.wgsl';
import '../../base/disposable';
import type { OwnedBuffer } from '../../gpu/buffer';
import type { Gpu } from '../../gpu/gpu';
import { channelSchema, isColor } from '../../model/channel';
import { COLOR_PRESENCE, valuesOf } from '../../model/point-values';
import { ATTRIBUTE_WORDS } from '../../model/points';
import { allocateByRank, allocateChannel } from '../../tree/channels/channel';
import { reducerFor } from '../../tree/channels/reduce/choose';
import type { Reducer } from '../../tree/channels/reduce/reducer';
import { total } from '../../tree/channels/reduce/total';
import type { Channel } from '../../tree/grid';
import type { PointChunk } from '../points/cloud';
import type { BindValue, ValueRequest } from '../points/values';
import type { Located, Passes } from './passes';
import type { ChannelPlan } from './plan';

/** A located chunk with the columns that the plans need. */
export interface Loaded extends Located {
  readonly bind: BindValue;
}

/** One component of a channel to fill. */
export interface Target {
  readonly gpu: Gpu;
  readonly plan: ChannelPlan;
  readonly channel: Channel;
  readonly exact?: Channel;
  readonly component: number;
  readonly voxelCount: number;
}

const MEANS = channelSchema({ name: 'means', type: 'f32' });
/** Each round brings a voxel's centre value 24 bits nearer to its mean, so two leave nothing that float64 could tell. */
const CENTRING_ROUNDS = 2;

/** What the plan takes of this chunk's source, for each component. */
export function requestsOf({ attribute, schema }: ChannelPlan, { info }: PointChunk): ValueRequest[] {
  if (attribute === undefined) return isColor(schema) && info.hasColor ? [{ value: COLOR_PRESENCE }] : [];
  const { labels } = schema;
  const values = valuesOf(info).get(attribute) ?? [];
  return values.filter(({ isListed }) => isListed || !labels).map((value) => ({ value, labels }));
}

async function addValues(
  { gpu, plan, component }: Target,
  item: Loaded,
  reducer: Reducer,
  form: number,
  centres?: OwnedBuffer,
) {
  const { chunk, points, ranks } = item;
  const request = requestsOf(plan, chunk).at(component);
  if (!request) return;
  const count = chunk.records;
  using sampleRanks = gpu.allocate(count * 4);
  const stride = form === AS_DOUBLE ? 2 : 1;
  using words = gpu.allocate(count * stride * 4);
  // Without centres, any buffer will do for the binding that the kernel then ignores.
  const resources = { ...item.bind(request), ranks, sampleRanks, words, centres: centres ?? ranks, params: { form } };
  gpu.forEach(samplesShader, 'makeSamples', count, { ...points.resources, ...resources }, points.constants);
  await reducer.add({ count, ranks: sampleRanks, values: words, stride, offset: 0 });
}

/** The usual channels are reduced straight from the words that every cloud holds. */
export function* fromPacked(target: Target, offset: number, isIn: (chunk: PointChunk) => boolean): Passes<Loaded> {
  using reducer = reducerFor(target.gpu, { ...target, fromPoints: true });
  yield async ({ chunk, ranks }) => {
    const { records: count, colorScale, attributes: values = chunk.positions } = chunk;
    if (isIn(chunk)) await reducer.add({ count, ranks, values, colorScale, stride: ATTRIBUTE_WORDS, offset });
  };
  reducer.finish();
}

export function* fromValues(target: Target): Passes<Loaded> {
  using reducer = reducerFor(target.gpu, { ...target, fromPoints: false });
  const form = target.exact ? AS_DOUBLE : target.channel.type === 'f32' ? AS_FLOAT : AS_INTEGER;
  yield (item) => addValues(target, item, reducer, form);
  reducer.finish();
}

/** Counts, into the target's channel, the points that have the plan's attribute. */
export function* countHaving(target: Target): Passes<Loaded> {
  using reducer = total(target.gpu, { ...target, fromPoints: true });
  yield (item) => addValues(target, item, reducer, AS_FLOAT);
}

/** Of the population. Values are measured from their mean, so that times and heights far from zero lose no digits. */
export function* deviation(target: Target): Passes<Loaded> {
  const { gpu, channel, component, voxelCount } = target;
  using centres = allocateByRank(gpu, voxelCount, 2);
  using differences = allocateChannel(gpu, MEANS, voxelCount);
  using squares = allocateChannel(gpu, MEANS, voxelCount);
  gpu.clear(centres);
  const meanInto = (means: Channel) => reducerFor(gpu, { channel: means, component: 0, voxelCount, fromPoints: false });
  const output = { firstRank: 0, rankCount: voxelCount, components: channel.components, component, fallback: 0 };
  const resources = {
    centres,
    differences: differences.values,
    squares: squares.values,
    result: channel.values,
    output,
  };
  for (let round = 0; round < CENTRING_ROUNDS; round++) {
    using mean = meanInto(differences);
    yield (item) => addValues(target, item, mean, AS_DIFFERENCE, centres);
    mean.finish();
    gpu.forEach(deviationShader, 'moveCentres', voxelCount, resources);
  }
  using mean = meanInto(differences);
  using meanSquare = meanInto(squares);
  yield async (item) => {
    await addValues(target, item, mean, AS_DIFFERENCE, centres);
    await addValues(target, item, meanSquare, AS_SQUARE, centres);
  };
  mean.finish();
  meanSquare.finish();
  gpu.forEach(deviationShader, 'writeDeviations', voxelCount, resources);
}
