import shader from '../../../../shaders/tree/channels/total.wgsl';
import type { Gpu } from '../../../gpu/gpu';
import { addSamples, type ReducedColumn, type Reducer } from './reducer';

/** Adds up in the channel itself, which the reducer of the first component clears. */
export function total(gpu: Gpu, { channel, component, voxelCount, fromPoints }: ReducedColumn): Reducer {
  const totals = channel.values;
  const column = { components: channel.components, component };
  if (component === 0) gpu.clear(totals);
  const range = { firstRank: 0, rankCount: voxelCount };
  return {
    add: (samples) => addSamples(gpu, shader, samples, range, { totals, column }, { FROM_POINTS: Number(fromPoints) }),
    finish() {},
    [Symbol.dispose]() {},
  };
}
