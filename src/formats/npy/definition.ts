import { lazy } from '../../base/lazy';
import { defineFormat } from '../definition';

export const npyFormat = defineFormat({
  label: 'NumPy',
  extensions: ['npy'],
  magic: /^.NUMPY/,
  readPoints: lazy(async () => (await import('./points')).openNpy),
  readGrids: lazy(async () => (await import('./volume')).npyGrids),
  holdsGrids: lazy(async () => (await import('./volume')).holdsVolume),
});
