import shader from '../../../shaders/ops/resample/gather.wgsl';
import '../../base/disposable';
import { product, toVec3, vec3, ZERO } from '../../base/vec3';
import type { Gpu } from '../../gpu/gpu';
import type { ChannelSchema } from '../../model/channel';
import type { Affine } from '../../model/placement';
import { affineMap } from '../../tree/affine-map';
import { allocateChannel, backgroundBits } from '../../tree/channels/channel';
import { eachVoxel } from '../../tree/channels/each-voxel';
import { afterChange } from '../../tree/channels/schemas';
import type { Channel } from '../../tree/layer';
import type { Topology } from '../../tree/topology';

/** Whether a value between two of the channel's is one too. */
export function isContinuous({ type, reduction }: ChannelSchema): boolean {
  return type === 'f32' && reduction === 'mean';
}

/**
 * A channel for the voxels of `target`: interpolated or averaged if it is continuous, and else copied from the nearest.
 * @param toSource From the target's indices to the source's.
 */
export function gatheredChannel(
  gpu: Gpu,
  source: Topology,
  channel: Channel,
  target: Topology,
  toSource: Affine,
): Channel & Disposable {
  using stack = new DisposableStack();
  const gathered = stack.use(allocateChannel(gpu, afterChange(channel), target.voxelCount));
  const { components, values } = channel;
  const half = vec3((row) => Math.hypot(...toSource.matrix.slice(3 * row, 3 * row + 3)) / 2);
  const steps = product(vec3((axis) => Math.ceil(2 * half[axis]) + 1));
  const bound = {
    ...source.bind('source'),
    values,
    result: gathered.values,
    toSource: affineMap(toSource, target.bounds?.min ?? ZERO, toVec3(0.5)),
  };
  const bits = backgroundBits(channel);
  for (let first = 0; first < components; first += 4) {
    const background = [0, 1, 2, 3].map((lane) => bits[first + lane] ?? 0);
    const params = {
      half,
      components,
      first,
      background,
      thins: channel.semantic === 'fog',
      picks: !isContinuous(channel),
    };
    eachVoxel(gpu, target, shader, { ...bound, params }, {}, steps);
  }
  stack.move();
  return gathered;
}
