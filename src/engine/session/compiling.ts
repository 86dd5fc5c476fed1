import { isSoftware } from '../../gpu/device';
import type { Gpu } from '../../gpu/gpu';
import { pointKernels } from '../../ops/points/voxelize';
import { DILATION_KERNELS } from '../../tree/sets/stencil';

/**
 * A driver takes up to a second for a large kernel that it has not seen. This compiles the sample's while the page
 * starts, and then, one at a time, those that a first file and a first drag would wait for.
 */
export async function compileAhead(gpu: Gpu, started: Promise<unknown>): Promise<void> {
  // It would take the processor from the work itself.
  if (isSoftware(gpu.device)) return;
  await Promise.allSettled([gpu.compileAhead(pointKernels('i32')), started]);
  for (const kernel of [...pointKernels('f32'), ...DILATION_KERNELS, ...pointKernels('f64')]) {
    await gpu.compileAhead([kernel]);
  }
  const { meshKernels } = await import('../../ops/mesh/kernels');
  for (const kernel of meshKernels('surface', { hasColor: true })) await gpu.compileAhead([kernel]);
}
