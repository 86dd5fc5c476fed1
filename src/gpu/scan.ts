import { GROUP } from '../../shaders/gpu/dispatch.wgsl';
import shader from '../../shaders/gpu/scan.wgsl';
import { dispose } from '../base/disposable';
import type { OwnedBuffer } from './buffer';
import type { Gpu } from './gpu';

const BLOCK = GROUP * 8;
const FEW_BLOCKS = 512;

/** Replaces the first `count` words of `values` by their exclusive prefix sums, and returns a buffer with the total. */
export function exclusiveScan(gpu: Gpu, values: OwnedBuffer, count: number): OwnedBuffer {
  const blockCount = Math.max(1, Math.ceil(count / BLOCK));
  const hasStarts = blockCount > FEW_BLOCKS;
  using blocks = gpu.allocate(blockCount * 4);
  using total = gpu.allocate(4);
  const resources = { params: { count, blockCount, hasStarts }, values, blocks, total };
  if (blockCount > 1) gpu.run(shader, 'sumBlocks', blockCount, resources);
  if (hasStarts) dispose(exclusiveScan(gpu, blocks, blockCount));
  gpu.run(shader, 'scanBlocks', blockCount, resources);
  return total.share();
}
