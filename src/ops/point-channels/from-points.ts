import shader from '../../../shaders/ops/point-channels/locate-points.wgsl';
import '../../base/disposable';
import type { Gpu } from '../../gpu/gpu';
import { channelSchema, type ChannelSchema, COLOR, COUNT } from '../../model/channel';
import { ATTRIBUTE_WORDS, type PointInfo } from '../../model/points';
import { allocateChannel, withChannels } from '../../tree/channels/channel';
import { reducerFor } from '../../tree/channels/reduce/choose';
import type { Reducer } from '../../tree/channels/reduce/reducer';
import type { Channel, Grid } from '../../tree/grid';
import type { Cancellable } from '../../tree/source';
import type { PointCloud } from '../points/cloud';
import { bindPoints } from '../points/quantiser';

export const POINT_CHANNELS = ['count', 'color', 'intensity', 'class'] as const;
export type PointChannel = (typeof POINT_CHANNELS)[number];

/** Each channel's schema, its word among a point's attributes, and whether a source has it. */
const RULES: Record<PointChannel, { schema: ChannelSchema; offset: number; isIn: (source: PointInfo) => boolean }> = {
  count: { schema: COUNT, offset: 0, isIn: () => true },
  color: { schema: COLOR, offset: 0, isIn: (source) => source.hasColor },
  intensity: {
    schema: channelSchema({ name: 'intensity', type: 'f32' }),
    offset: 2,
    isIn: (source) => source.hasIntensity,
  },
  class: {
    schema: channelSchema({ name: 'class', type: 'u32', semantic: 'label' }),
    offset: 1,
    isIn: (source) => source.hasClassification,
  },
};

/** The channels that any of the sources can fill. */
export function pointChannelsOf(sources: readonly PointInfo[]): PointChannel[] {
  return POINT_CHANNELS.filter((name) => sources.some(RULES[name].isIn));
}

/** Makes channels of points that arrive a cloud at a time, in any order. Points outside the grid's voxels are ignored. */
export class ChannelAccumulator implements Disposable {
  private readonly owned: DisposableStack;
  private readonly grid: Grid;
  private readonly parts: readonly { name: PointChannel; channel: Channel; reducer: Reducer }[];

  constructor(
    private readonly gpu: Gpu,
    grid: Grid,
    names: readonly PointChannel[],
  ) {
    using stack = new DisposableStack();
    this.grid = stack.use(grid.share());
    const { voxelCount } = grid;
    this.parts = [...new Set(names)].map((name) => {
      const channel = stack.use(allocateChannel(gpu, RULES[name].schema, voxelCount));
      const reduction = { channel, component: 0, voxelCount, fromPoints: true };
      return { name, channel, reducer: stack.use(reducerFor(gpu, reduction)) };
    });
    this.owned = stack.move();
  }

  /** Wait for one cloud before adding the next. */
  async add(cloud: PointCloud, { signal }: Cancellable = {}): Promise<void> {
    const { gpu, grid } = this;
    using held = cloud.share();
    using ranks = gpu.allocate(held.chunks.reduce((most, { records }) => Math.max(most, records), 0) * 4);
    for (const chunk of held.chunks) {
      signal?.throwIfAborted();
      const { records: count, colorScale, attributes: values = chunk.positions } = chunk;
      const parts = this.parts.filter(({ name }) => RULES[name].isIn(chunk.info));
      const points = parts.length > 0 && bindPoints(chunk, grid.lattice);
      if (!points) continue;
      const resources = { ...points.resources, ...grid.topology.bind('grid'), ranks };
      gpu.forEach(shader, 'locatePoints', count, resources, points.constants);
      for (const { name, reducer } of parts) {
        await reducer.add({ count, ranks, values, colorScale, stride: ATTRIBUTE_WORDS, offset: RULES[name].offset });
      }
    }
  }

  /** The grid with the channels. Call it once, after the last cloud. */
  finish(): Grid {
    for (const { reducer } of this.parts) reducer.finish();
    const channels = this.parts.map(({ channel }) => channel);
    return withChannels(this.grid, channels);
  }

  [Symbol.dispose](): void {
    this.owned.dispose();
  }
}

/** The grid with these channels, made of the points in its voxels. */
export async function withPointChannels(
  gpu: Gpu,
  grid: Grid,
  cloud: PointCloud,
  names: readonly PointChannel[],
  options: Cancellable = {},
): Promise<Grid> {
  using held = cloud.share();
  let result = grid.share();
  // One at a time, because the sums behind a channel are several times its size.
  for (const name of new Set(names)) {
    using before = result;
    gpu.flush();
    using accumulator = new ChannelAccumulator(gpu, before, [name]);
    await accumulator.add(held, options);
    result = accumulator.finish();
  }
  return result;
}
