import { lazy } from '../../base/lazy';
import { defineFormat } from '../definition';
import { POINT_OUTPUT } from '../points/output';

export const plyFormat = defineFormat({
  label: 'PLY',
  extensions: ['ply'],
  magic: /^(ï»¿)?ply\s/i,
  readPoints: lazy(async () => (await import('./points')).openPly),
  readMesh: lazy(async () => (await import('./mesh')).readPly),
  outputs: { ply: { ...POINT_OUTPUT, prepare: lazy(async () => (await import('./export')).plyFile) } },
});
