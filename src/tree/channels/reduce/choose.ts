import type { Gpu } from '../../../gpu/gpu';
import { isCount } from '../channel';
import type { Reducer, Reduction } from './reducer';
import { greatest, meanColor, meanFloat } from './sums';
import { total } from './total';
import { Vote } from './vote';

/** The rule by which several values of a channel become one. The channel must outlive the reducer. */
export function reducerFor(gpu: Gpu, reduction: Reduction): Reducer {
  const { channel } = reduction;
  if (channel.type === 'rgba8') return meanColor(gpu, reduction);
  if (channel.type === 'f32') return meanFloat(gpu, reduction);
  if (isCount(channel)) return total(gpu, reduction);
  if (channel.name === 'class' && channel.components === 1) return new Vote(gpu, reduction);
  // The mean of two labels or identifiers would be neither.
  return greatest(gpu, reduction);
}
