import extremeShader from '../../../../shaders/tree/channels/extreme.wgsl';
import colorShader from '../../../../shaders/tree/channels/mean-color.wgsl';
import floatShader from '../../../../shaders/tree/channels/mean-float.wgsl';
import wideExtremeShader from '../../../../shaders/tree/channels/wide-extreme.wgsl';
import '../../../base/disposable';
import type { Gpu } from '../../../gpu/gpu';
import type { Constants } from '../../../gpu/kernel';
import type { Shader } from '../../../gpu/shader';
import { backgroundBits, maxWords } from '../channel';
import { addSamples, type ReducedColumn, type Reducer, wordOrder } from './reducer';

/** A colour's sums carry once in 2^22 samples at most, so this lasts for 2^38 of them. */
const CARRY_LIST_BYTES = 2 ** 18;

/**
 * A reducer that keeps a few words for each voxel, in as many buffers as that takes. A batch of samples runs the shader
 * once for each entry of `passes`.
 */
function summing(
  gpu: Gpu,
  reduction: ReducedColumn,
  shader: Shader,
  words: number,
  passes: readonly Constants[],
): Reducer {
  const { channel, exact, component, voxelCount, fromPoints } = reduction;
  const fallback = backgroundBits(channel)[component];
  const constants = passes.map((pass) => ({ ...pass, FROM_POINTS: Number(fromPoints) }));
  const pageVoxels = Math.floor(maxWords(gpu) / words);
  using stack = new DisposableStack();
  const pages = Array.from({ length: Math.ceil(voxelCount / pageVoxels) }, (_, page) => {
    const range = { firstRank: page * pageVoxels, rankCount: Math.min(pageVoxels, voxelCount - page * pageVoxels) };
    const sums = stack.use(gpu.zeroed(range.rankCount * words * 4));
    const carries = stack.use(gpu.allocate(CARRY_LIST_BYTES));
    gpu.clear(carries, 0, 4);
    return { range, buffers: { sums, carries } };
  });
  const owned = stack.move();
  let sampleCount = 0;
  return {
    add(samples) {
      sampleCount += samples.count;
      for (const { range, buffers } of pages) {
        for (const pass of constants) addSamples(gpu, shader, samples, range, buffers, pass);
      }
    },
    finish() {
      const { components, values: result } = channel;
      for (const { range, buffers } of pages) {
        const output = { ...range, components, component, fallback };
        const resources = { ...buffers, result, output, summing: { countsMayCarry: sampleCount >= 2 ** 32 } };
        const wide = exact && {
          exactResult: exact.values,
          wideOutput: { fallback: exact.background.slice(2 * component, 2 * component + 2) },
        };
        const entry = wide ? 'writeWideVoxels' : 'writeVoxels';
        gpu.forEach(shader, entry, range.rankCount, { ...resources, ...wide }, constants[0]);
      }
    },
    [Symbol.dispose]: () => owned.dispose(),
  };
}

const raisingFirst = (constants: Constants) => [1, 0].map((RAISES) => ({ ...constants, RAISES }));

export function meanColor(gpu: Gpu, reduction: ReducedColumn): Reducer {
  return summing(gpu, reduction, colorShader, reduction.fromPoints ? 4 : 5, [{}]);
}

/** Their sum, or for any other reduction their mean. */
export function floatSum(gpu: Gpu, reduction: ReducedColumn): Reducer {
  const DIVIDES = Number(reduction.channel.reduction !== 'sum');
  const WIDE = Number(Boolean(reduction.exact));
  return summing(gpu, reduction, floatShader, 6 + 2 * WIDE, raisingFirst({ DIVIDES, WIDE }));
}

export function extreme(gpu: Gpu, reduction: ReducedColumn): Reducer {
  const { channel, exact } = reduction;
  const LEAST = Number(channel.reduction === 'min');
  if (exact) return summing(gpu, reduction, wideExtremeShader, 2, raisingFirst({ LEAST }));
  return summing(gpu, reduction, extremeShader, 2, [{ ...wordOrder(channel), LEAST }]);
}
