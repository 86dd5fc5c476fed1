import { lazy } from '../../base/lazy';
import { defineFormat } from '../definition';

export const kittiFormat = defineFormat({
  label: 'KITTI',
  extensions: ['bin'],
  readPoints: lazy(async () => (await import('./points')).openKitti),
});
