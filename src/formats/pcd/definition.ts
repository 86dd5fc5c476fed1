import { lazy } from '../../base/lazy';
import { defineFormat } from '../definition';

export const pcdFormat = defineFormat({
  label: 'PCD',
  extensions: ['pcd'],
  hint: /^# \.PCD v/,
  readPoints: lazy(async () => (await import('./points')).openPcd),
});
