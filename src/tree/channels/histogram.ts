import { ITEMS_PER_THREAD } from '../../../shaders/tree/channels/histogram.wgsl';
import type { Gpu } from '../../gpu/gpu';
import type { Constants } from '../../gpu/kernel';
import type { BoundBesides, Shader } from '../../gpu/shader';

/** Runs a shader that includes shaders/tree/channels/histogram.wgsl, which adds to the resource `bins`. */
export function countItems<Needed extends object>(
  gpu: Gpu,
  shader: Shader<{ countItems: Needed }>,
  items: number,
  resources: BoundBesides<Needed, 'histogram'>,
  constants?: Constants,
): void {
  const work = { count: Math.ceil(items / ITEMS_PER_THREAD), steps: ITEMS_PER_THREAD };
  gpu.forEach(shader as Shader, 'countItems', work, { ...resources, histogram: { items } }, constants);
}

/** The sum of every item's bin, none of which is above `most`. It may pass 32 bits. */
export async function sumItems<Needed extends object>(
  gpu: Gpu,
  shader: Shader<{ countItems: Needed }>,
  items: number,
  most: number,
  resources: BoundBesides<Needed, 'histogram' | 'bins'>,
): Promise<number> {
  using bins = gpu.zeroed(4 * (most + 1));
  countItems<object>(gpu, shader, items, { ...resources, bins });
  return new Uint32Array(await gpu.read(bins)).reduce((sum, count, bin) => sum + count * bin, 0);
}
