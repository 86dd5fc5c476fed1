import { lazy } from '../../base/lazy';
import { defineFormat } from '../definition';
import { MESH_OUTPUT } from '../mesh/output';

export const stlFormat = defineFormat({
  label: 'STL',
  extensions: ['stl'],
  readMesh: lazy(async () => (await import('./read')).readStl),
  outputs: {
    stl: {
      ...MESH_OUTPUT,
      channels: () => [],
      keeps: (settings, grid) => MESH_OUTPUT.keeps(settings, grid).filter((content) => content !== 'paint'),
      prepare: lazy(async () => (await import('./write')).stlFile),
    },
  },
});
