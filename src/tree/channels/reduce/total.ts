import shader from '../../../../shaders/tree/channels/total.wgsl';
import type { Gpu } from '../../../gpu/gpu';
import { addSamples, type ReducedColumn, type Reducer } from './reducer';

/** Adds up in the channel itself. */
export function total(gpu: Gpu, { channel, voxelCount, fromPoints }: ReducedColumn): Reducer {
  const totals = channel.values;
  gpu.clear(totals);
  const range = { firstRank: 0, rankCount: voxelCount };
  return {
    add: (samples) => addSamples(gpu, shader, samples, range, { totals }, { FROM_POINTS: Number(fromPoints) }),
    finish() {},
    [Symbol.dispose]() {},
  };
}
