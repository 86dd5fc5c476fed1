import { lazy } from '../../base/lazy';
import { defineFormat } from '../definition';
import { MESH_OUTPUT } from '../mesh/output';

export const objFormat = defineFormat({
  label: 'OBJ',
  extensions: ['obj'],
  readMesh: lazy(async () => (await import('./read')).readObj),
  companions: {
    names: /\.(mtl|png|jpe?g|tga|tiff?|bmp)$/i,
    references: lazy(async () => (await import('./read')).objReferences),
  },
  outputs: { obj: { ...MESH_OUTPUT, prepare: lazy(async () => (await import('./write')).objFile) } },
});
