import type { Gpu } from '../../../gpu/gpu';
import type { ReducedColumn, Reducer } from './reducer';
import { greatest, meanColor, meanFloat } from './sums';
import { total } from './total';
import { Vote } from './vote';

/** The rule by which several values of a channel become one. The channel must outlive the reducer. */
export function reducerFor(gpu: Gpu, reduction: ReducedColumn): Reducer {
  const { channel } = reduction;
  if (channel.reduction === 'mean') return (channel.type === 'rgba8' ? meanColor : meanFloat)(gpu, reduction);
  if (channel.reduction === 'sum') return total(gpu, reduction);
  return channel.reduction === 'mode' ? new Vote(gpu, reduction) : greatest(gpu, reduction);
}
