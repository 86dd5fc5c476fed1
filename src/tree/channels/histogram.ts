import type { Resources } from '../../gpu/commands';
import type { Gpu } from '../../gpu/gpu';
import type { Constants } from '../../gpu/kernel';
import type { Shader } from '../../gpu/shader';

/** Of shaders/tree/channels/histogram.wgsl. */
const ITEMS_PER_THREAD = 16;

/** Runs a shader that includes shaders/tree/channels/histogram.wgsl, which adds to the resource `bins`. */
export function countItems(gpu: Gpu, shader: Shader, items: number, resources: Resources, constants?: Constants): void {
  const work = { count: Math.ceil(items / ITEMS_PER_THREAD), steps: ITEMS_PER_THREAD };
  gpu.forEach(shader, 'countItems', work, { ...resources, histogram: { items } }, constants);
}

/** The sum of every item's bin, none of which is above `most`. It may pass 32 bits. */
export async function sumItems(
  gpu: Gpu,
  shader: Shader,
  items: number,
  most: number,
  resources: Resources,
): Promise<number> {
  using bins = gpu.zeroed(4 * (most + 1));
  countItems(gpu, shader, items, { ...resources, bins });
  return new Uint32Array(await gpu.read(bins)).reduce((sum, count, bin) => sum + count * bin, 0);
}
