import { FLOAT_WORDS, SIGNED_WORDS, UNSIGNED_WORDS } from '../../../../shaders/tree/channels/ordered.wgsl';
import '../../../base/disposable';
import type { OwnedBuffer } from '../../../gpu/buffer';
import type { Gpu } from '../../../gpu/gpu';
import type { Constants } from '../../../gpu/kernel';
import type { Resources, Shader } from '../../../gpu/shader';
import type { Channel } from '../../grid';

/** Points or voxels that fall into the voxels of a grid. See shaders/tree/channels/samples.wgsl. */
export interface Samples {
  readonly count: number;
  /** The voxel of each sample, or NONE. */
  readonly ranks: OwnedBuffer;
  readonly values: OwnedBuffer;
  readonly stride: number;
  readonly offset: number;
  readonly colorScale?: number;
  /** How many times each sample counts in a mean. */
  readonly weights?: OwnedBuffer;
}

/** One component of the channel that a reducer fills. */
export interface ReducedColumn {
  readonly channel: Channel;
  /** Takes the channel's 64-bit originals. Each sample is then a float64. */
  readonly exact?: Channel;
  readonly component: number;
  readonly voxelCount: number;
  /** The values are the packed attributes of points. */
  readonly fromPoints: boolean;
}

/** Makes one value of each voxel's samples, in integer arithmetic, so that their order and grouping do not matter. */
export interface Reducer extends Disposable {
  add(samples: Samples): void | Promise<void>;
  finish(): void;
}

export interface RankRange {
  readonly firstRank: number;
  readonly rankCount: number;
}

/** For a shader that includes shaders/tree/channels/ordered.wgsl. */
export function wordOrder({ type }: Channel): Constants {
  return { WORDS: type === 'f32' ? FLOAT_WORDS : type === 'i32' ? SIGNED_WORDS : UNSIGNED_WORDS };
}

const SAMPLES_PER_THREAD = 4;

/** Runs a shader that includes shaders/tree/channels/samples.wgsl over the samples of some voxels. */
export function addSamples(
  gpu: Gpu,
  shader: Shader,
  { count, ranks, values, weights, colorScale = 1, ...layout }: Samples,
  range: RankRange,
  resources: Resources,
  constants: Constants,
): void {
  const samples = { ...layout, ...range, colorScale, count, isWeighted: Boolean(weights) };
  using weighing = weights?.share() ?? ranks.share(Math.min(4, ranks.size));
  const bound = { ...resources, ranks, values, weights: weighing, samples };
  // With large voxels, the threads queue for the same few sums.
  const work = { count: Math.ceil(count / SAMPLES_PER_THREAD), steps: 4 * SAMPLES_PER_THREAD };
  gpu.forEach(shader, 'addSamples', work, bound, constants);
}
