import type { OutputDefinition } from '../definition';

/** What the files with a row for each active voxel have in common. */
export const ROWS_OUTPUT: Omit<OutputDefinition, 'prepare'> = {
  options: [],
  channels: () => 'all',
  keeps: () => ['values', 'paint', 'channels', 'precision', 'placement'],
};
