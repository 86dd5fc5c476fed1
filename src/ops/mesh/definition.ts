import { lazy } from '../../base/lazy';
import type { BuildModeDefinition } from '../mode';
import type { MeshMode } from './voxelize';

const voxelizeMesh = lazy(async () => (await import('./voxelize')).voxelizeMesh);

function fromMeshAs(mode: MeshMode): BuildModeDefinition['fromMesh'] {
  return ({ gpu, settings, reading }, mesh, lattice) =>
    voxelizeMesh(gpu, mesh, lattice, { ...reading, mode, band: settings.band });
}

export const surfaceMode: BuildModeDefinition = {
  label: 'Mesh surface',
  help: 'The voxels that a triangle touches',
  fromMesh: fromMeshAs('surface'),
};

export const udfMode: BuildModeDefinition = {
  label: 'Unsigned distance',
  help: 'A band of distances to the mesh',
  uses: ['band'],
  fromMesh: fromMeshAs('udf'),
};

export const sdfMode: BuildModeDefinition = {
  label: 'Signed distance',
  help: 'A level set of a closed mesh',
  uses: ['band'],
  fromMesh: fromMeshAs('sdf'),
};

export const solidMode: BuildModeDefinition = {
  label: 'Solid',
  help: 'The voxels inside a closed mesh',
  fromMesh: fromMeshAs('solid'),
};
