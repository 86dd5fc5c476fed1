import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { openInput } from '../../src/engine/open';
import { readMesh } from '../../src/formats/mesh/read';
import { createLattice } from '../../src/model/lattice';
import { loadMesh } from '../../src/ops/mesh/load';
import { voxelizeMesh } from '../../src/ops/mesh/voxelize';
import { useGpu } from '../support/gpu';
import { hasPeers, peer } from '../support/peers';
import { hasShared, sharedPath } from '../support/shared';

const manifest = hasShared ? JSON.parse(readFileSync(sharedPath('corpus/manifest.json'), 'utf8')) : [];
const meshes = (manifest.files ?? manifest).filter((entry) => entry.triangles);

/** The manifest has no volume for a mesh with holes. This one is trimesh's, with a fan across each hole. */
const cappedVolume = (path) =>
  peer(
    `import numpy as np, trimesh
[read] = trimesh.load_scene(sys.argv[1], process=False).geometry.values()
mesh = trimesh.Trimesh(read.vertices, read.faces)
rim = mesh.edges[trimesh.grouping.group_rows(mesh.edges_sorted, require_count=1)]
hole = trimesh.graph.connected_component_labels(rim, len(mesh.vertices))[rim[:, 0]]
hubs = [mesh.vertices[rim[hole == number, 0]].mean(axis=0) for number in hole]
fans = np.column_stack([rim[:, ::-1], len(mesh.vertices) + np.arange(len(rim))])
print(trimesh.Trimesh(np.vstack([mesh.vertices, hubs]), np.vstack([mesh.faces, fans])).volume)`,
    path,
  );

describe.skipIf(!hasShared)('public meshes', () => {
  const context = useGpu();

  test.for(meshes)('$file has the triangles, bounds and volume that another reader found', async (entry, { skip }) => {
    const mesh = await readMesh(await openInput(sharedPath('corpus', entry.file)));
    expect(mesh.triangles.length / 3).toBe(entry.triangles);
    using loaded = await loadMesh(context.gpu, [mesh]);
    const near = (corner) => corner.map((value) => expect.closeTo(value, 6));
    expect(loaded.bounds).toEqual({ min: near(entry.min), max: near(entry.max) });

    skip(!entry.volume && !hasPeers);
    const size = Math.max(...entry.max.map((value, axis) => value - entry.min[axis])) / 200;
    using solid = await voxelizeMesh(context.gpu, loaded, createLattice(size), { mode: 'solid', color: false });
    const volume = entry.volume ?? cappedVolume(sharedPath('corpus', entry.file));
    expect(Math.abs((solid.voxelCount * size ** 3) / volume - 1)).toBeLessThan(0.02);
  });
});
