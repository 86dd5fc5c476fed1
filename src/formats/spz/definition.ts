import { lazy } from '../../base/lazy';
import { defineFormat } from '../definition';

export const spzFormat = defineFormat({
  label: 'SPZ',
  extensions: ['spz'],
  magic: /^NGSP/,
  readPoints: lazy(async () => (await import('./points')).openSpz),
});
