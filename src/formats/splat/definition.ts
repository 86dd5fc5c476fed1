import { lazy } from '../../base/lazy';
import { defineFormat } from '../definition';

export const splatFormat = defineFormat({
  label: 'Gaussian splats',
  extensions: ['splat'],
  readPoints: lazy(async () => (await import('./points')).openSplat),
});
