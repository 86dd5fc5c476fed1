import { lazy } from '../../base/lazy';
import { defineFormat } from '../definition';

export const objFormat = defineFormat({
  label: 'OBJ',
  extensions: ['obj'],
  readMesh: lazy(async () => (await import('./read')).readObj),
  companions: { names: /\.mtl$/i, references: lazy(async () => (await import('./read')).objReferences) },
});
