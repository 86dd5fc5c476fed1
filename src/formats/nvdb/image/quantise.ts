import shader from '../../../../shaders/formats/nvdb/quantise.wgsl';
import type { Gpu } from '../../../gpu/gpu';
import type { Constants } from '../../../gpu/kernel';
import { exclusiveScan } from '../../../gpu/scan';
import type { Volume } from '../../volume/nodes/volume';
import type { Summarised } from './statistics';

export const QUANTISED = {
  fp4: { type: 'Fp4', leastLog2Bits: 2, mostLog2Bits: 2 },
  fp8: { type: 'Fp8', leastLog2Bits: 3, mostLog2Bits: 3 },
  fp16: { type: 'Fp16', leastLog2Bits: 4, mostLog2Bits: 4 },
  fpn: { type: 'FpN', leastLog2Bits: 0, mostLog2Bits: 4 },
} as const;

export interface Quantisation {
  readonly codes: keyof typeof QUANTISED;
  /** The error that FpN may make to save bits. */
  readonly tolerance: number;
}

/** NanoVDB's own: a tenth of a voxel in the usual band of three, a hundredth in a fog, and otherwise none. */
export function usualTolerance({ gridClass, background }: Volume): number {
  return gridClass === 'LevelSet' ? Math.abs(Number(background)) / 30 : gridClass === 'FogVolume' ? 0.01 : 0;
}

/** Adds each leaf's range, width and place to its summary, and gives the bytes of all the leaves. */
export async function quantiseLeaves(
  gpu: Gpu,
  summarised: Summarised,
  constants: Constants,
  { codes, tolerance }: Quantisation,
): Promise<number> {
  const count = summarised.starts.end - summarised.starts.firstLeaf;
  using sizes = gpu.allocate(4 * count);
  const { leastLog2Bits, mostLog2Bits } = QUANTISED[codes];
  const resources = { ...summarised, sizes, params: { leastLog2Bits, mostLog2Bits, tolerance } };
  gpu.forEach(shader, 'chooseCodes', { count, steps: 256 * (1 + mostLog2Bits - leastLog2Bits) }, resources, constants);
  using total = exclusiveScan(gpu, sizes, count);
  gpu.forEach(shader, 'placeLeaves', count, resources);
  return 16 * new Uint32Array(await gpu.read(total))[0];
}
