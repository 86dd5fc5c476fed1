import type { OutputDefinition } from '../definition';

/** What the formats that hold points have in common. */
export const POINT_OUTPUT: Omit<OutputDefinition, 'prepare'> = {
  options: ['points'],
  channels: ({ points }) => (points === 'centres' || points === 'mean' ? 'all' : []),
  keeps({ points }, { cloud, points: streamed, trails, edits }) {
    const isOfVoxels = points === 'centres' || points === 'mean' || !(cloud ?? streamed ?? trails?.length);
    return isOfVoxels
      ? ['values', 'paint', 'channels', 'placement']
      : (trails ?? edits)
        ? ['paint', 'placement', 'points']
        : ['placement'];
  },
};
