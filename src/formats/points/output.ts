import { doublesOf, exactOf } from '../../model/channel';
import type { OutputDefinition } from '../definition';

/** What the formats that hold points have in common. */
export const POINT_OUTPUT: Omit<OutputDefinition, 'prepare'> = {
  options: ['points'],
  channels: ({ points }) => (points === 'centres' || points === 'mean' ? 'all' : []),
  keeps({ points }, { grid, cloud, points: streamed, trails, edits }) {
    const isOfVoxels = points === 'centres' || points === 'mean' || !(cloud ?? streamed ?? trails?.length);
    const hasWideIntegers = grid.channels.some(
      (channel) => exactOf(grid.channels, channel) && !doublesOf(grid.channels, channel),
    );
    return isOfVoxels
      ? ['values', 'paint', 'channels', 'placement', ...(hasWideIntegers ? [] : (['precision'] as const))]
      : (trails ?? edits)
        ? ['paint', 'placement', 'points']
        : ['placement'];
  },
};
