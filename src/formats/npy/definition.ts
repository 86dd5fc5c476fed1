import { lazy } from '../../base/lazy';
import { defineFormat } from '../definition';
import { NPY_OUTPUT } from './output';

export const npyFormat = defineFormat({
  label: 'NumPy',
  extensions: ['npy'],
  magic: /^.NUMPY/,
  readPoints: lazy(async () => (await import('./points')).openNpy),
  readGrids: lazy(async () => (await import('./volume')).npyGrids),
  holdsGrids: lazy(async () => (await import('./volume')).holdsVolume),
  outputs: { npy: NPY_OUTPUT },
});
