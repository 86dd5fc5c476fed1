import { lazy } from '../../base/lazy';
import { defineFormat } from '../definition';

export const stlFormat = defineFormat({
  label: 'STL',
  extensions: ['stl'],
  readMesh: lazy(async () => (await import('./read')).readStl),
});
