import shader from '../../shaders/common/scan.wgsl';
import type { OwnedBuffer } from './buffer';
import { type Gpu, GROUP } from './gpu';

const BLOCK = GROUP * 8;

/** Replaces the first `count` words of `values` by their exclusive prefix sums, and returns a buffer with the total. */
export function exclusiveScan(gpu: Gpu, values: OwnedBuffer, count: number): OwnedBuffer {
  const groups = Math.ceil(count / BLOCK);
  const hasStarts = groups > 1;
  using blocks = gpu.allocate(groups * 4);
  const resources = { params: { count, hasStarts }, values, blocks };
  if (hasStarts) gpu.run(shader, 'sumBlocks', groups, resources);
  const total = hasStarts ? exclusiveScan(gpu, blocks, groups) : gpu.zeroed(4);
  gpu.run(shader, 'scanBlocks', groups, { ...resources, total });
  return total;
}
