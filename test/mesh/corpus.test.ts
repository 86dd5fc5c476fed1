import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { openInput } from '../../src/engine/open';
import { readMesh } from '../../src/formats/mesh/read';
import { createLattice } from '../../src/model/lattice';
import { loadMesh } from '../../src/ops/mesh/load';
import { voxelizeMesh } from '../../src/ops/mesh/voxelize';
import { useGpu } from '../support/gpu';
import { hasShared, sharedPath } from '../support/shared';

const manifest = hasShared ? JSON.parse(readFileSync(sharedPath('corpus/manifest.json'), 'utf8')) : [];
const meshes = (manifest.files ?? manifest).filter((entry) => entry.triangles);

describe.skipIf(!hasShared)('public meshes', () => {
  const context = useGpu();

  test.each(meshes)('$file has the triangles, bounds and volume that another reader found', async (entry) => {
    const mesh = await readMesh(await openInput(sharedPath('corpus', entry.file)));
    expect(mesh.triangles.length / 3).toBe(entry.triangles);
    using loaded = await loadMesh(context.gpu, [mesh]);
    const near = (corner) => corner.map((value) => expect.closeTo(value, 6));
    expect(loaded.bounds).toEqual({ min: near(entry.min), max: near(entry.max) });

    const size = Math.max(...entry.max.map((value, axis) => value - entry.min[axis])) / 200;
    using solid = await voxelizeMesh(context.gpu, loaded, createLattice(size), { mode: 'solid', color: false });
    const volume = entry.volume ?? (await loaded.facts.closure()).volume;
    expect(Math.abs((solid.voxelCount * size ** 3) / volume - 1)).toBeLessThan(0.02);
  });
});
