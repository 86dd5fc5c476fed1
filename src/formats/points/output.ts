import type { OutputDefinition } from '../definition';

/** What the formats that hold points have in common. */
export const POINT_OUTPUT: Omit<OutputDefinition, 'prepare'> = {
  options: ['points'],
  channels: ({ points }) => (points === 'centres' ? 'all' : []),
  keeps: ({ points }, grid) =>
    points === 'centres' || !(grid.cloud ?? grid.points) ? ['paint', 'placement'] : ['placement'],
};
