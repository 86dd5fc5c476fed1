import { lazy } from '../../base/lazy';
import { defineFormat, type OutputDefinition } from '../definition';
import { MESH_OUTPUT } from '../mesh/output';
import { POINT_OUTPUT } from '../points/output';
import { type OutputSettings, writesMesh } from '../settings';

const AS_POINTS = { ...POINT_OUTPUT, prepare: lazy(async () => (await import('./export')).plyFile) };
const AS_MESH = { ...MESH_OUTPUT, prepare: lazy(async () => (await import('./write-mesh')).plyMeshFile) };
const outputOf = (settings: OutputSettings): OutputDefinition => (writesMesh(settings) ? AS_MESH : AS_POINTS);

export const plyFormat = defineFormat({
  label: 'PLY',
  extensions: ['ply'],
  magic: /^(ï»¿)?ply\s/i,
  readPoints: lazy(async () => (await import('./points')).openPly),
  readMesh: lazy(async () => (await import('./mesh')).readPly),
  outputs: {
    ply: {
      options: [...AS_POINTS.options, ...AS_MESH.options],
      check: (settings) => outputOf(settings).check?.(settings),
      channels: (settings, grids) => outputOf(settings).channels(settings, grids),
      keeps: (settings, grid) => outputOf(settings).keeps(settings, grid),
      prepare: (gpu, grids, settings, owned) => outputOf(settings).prepare(gpu, grids, settings, owned),
    },
  },
});
