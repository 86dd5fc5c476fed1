import { lazy } from '../../base/lazy';
import { isLevelSet } from '../../model/channel';
import { defineFormat } from '../definition';

export const voxFormat = defineFormat({
  label: 'MagicaVoxel',
  extensions: ['vox'],
  magic: /^VOX /,
  readGrids: lazy(async () => (await import('./read')).voxGrids),
  outputs: {
    vox: {
      options: [],
      channels: () => ['color'],
      // A level set's values say which voxels are written.
      keeps: (_, { grid }) => (isLevelSet(grid.own) ? ['paint', 'values'] : ['paint']),
      prepare: lazy(async () => (await import('./write')).voxFile),
    },
  },
});
