import { lazy } from '../../base/lazy';
import { defineFormat } from '../definition';
import { POINT_OUTPUT } from '../points/output';

export const lasFormat = defineFormat({
  label: 'LAS',
  extensions: ['las', 'laz'],
  magic: /^LASF/,
  readPoints: lazy(async () => (await import('./points')).openLas),
  outputs: {
    las: { ...POINT_OUTPUT, prepare: lazy(async () => (await import('./export')).lasFile) },
    laz: { ...POINT_OUTPUT, prepare: lazy(async () => (await import('../laz/export')).lazFile) },
  },
});
