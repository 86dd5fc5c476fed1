import { lazy } from '../../base/lazy';
import { defineFormat } from '../definition';
import { MESH_OUTPUT } from '../mesh/output';

const readMesh = lazy(async () => (await import('./read')).readGltf);

export const gltfFormat = defineFormat({
  label: 'glTF',
  extensions: ['gltf'],
  readMesh,
  // Beside a `.gltf`, a `.bin` is its buffer and not a KITTI scan.
  companions: {
    names: /\.(bin|png|jpe?g|webp|ktx2)$/i,
    references: lazy(async () => (await import('./document')).gltfReferences),
  },
});

export const glbFormat = defineFormat({
  label: 'GLB',
  extensions: ['glb'],
  magic: /^glTF/,
  readMesh,
  outputs: {
    glb: {
      ...MESH_OUTPUT,
      // In glTF, y is up.
      options: MESH_OUTPUT.options.filter((option) => option !== 'up'),
      prepare: lazy(async () => (await import('./write')).glbFile),
    },
  },
});
