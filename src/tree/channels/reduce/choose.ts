import type { Gpu } from '../../../gpu/gpu';
import type { ReducedColumn, Reducer } from './reducer';
import { extreme, floatSum, meanColor } from './sums';
import { total } from './total';
import { Vote } from './vote';

/** The rule by which several values of a channel become one. The channel must outlive the reducer. */
export function reducerFor(gpu: Gpu, column: ReducedColumn): Reducer {
  const { type, reduction } = column.channel;
  if (reduction === 'mode') return new Vote(gpu, column);
  if (reduction === 'min' || reduction === 'max') return extreme(gpu, column);
  if (type === 'f32') return floatSum(gpu, column);
  return (reduction === 'sum' ? total : meanColor)(gpu, column);
}
