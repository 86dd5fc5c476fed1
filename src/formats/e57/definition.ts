import { lazy } from '../../base/lazy';
import { defineFormat } from '../definition';

export const e57Format = defineFormat({
  label: 'E57',
  extensions: ['e57'],
  magic: /^ASTM-E57/,
  readPoints: lazy(async () => (await import('./points')).openE57),
});
