// The files that each guide starts from, and what it promises of its results.
import { mkdirSync, readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { put } from '../cli/support';
import { blob, CUBE_OBJ, plyOf } from '../engine/support';
import { collect } from '../nvdb/support';
import { offsetsIn } from '../support/reference';

/** A ball of radius 6 that stands on z = 0, with a hole in its top and one stray point. */
function scannedBall(count = 4000) {
  const points = Array.from({ length: count }, (_, index) => {
    const z = 1 - (2 * index + 1) / count;
    const [ring, angle] = [6 * Math.sqrt(1 - z * z), index * 2.399963];
    return [ring * Math.cos(angle), ring * Math.sin(angle), 6 + 6 * z];
  });
  return [...points.filter(([, , z]) => z < 11.8), [14, 0, 6]];
}

/** A column of 2 x 2 x 6 voxels, from z = 0 to 5. */
async function smokeFrame(engine) {
  using owned = new DisposableStack();
  const ijk = Int32Array.from(offsetsIn([0, 0, 0], [1, 1, 5]).flat());
  const grids = [];
  for (const [name, value] of Object.entries({ density: 0.5, temperature: 1500 })) {
    const channels = [{ name: 'value', semantic: 'fog', isOwn: true, values: new Float32Array(24).fill(value) }];
    grids.push({ name, grid: owned.use(await engine.fromVoxels(ijk, { voxelSize: 1, channels })) });
  }
  return await collect(engine.writeVdb(grids, { type: 'density' }));
}

export const GUIDES = {
  'docs/guides/clean-a-scan.md': {
    async prepare({ lasOf }) {
      const ground = offsetsIn([0, 0, 0], [19, 19, 0]).map(([x, y]) => [0.1 + x / 4, 0.1 + y / 4, 0, 9, 9, 9, 2]);
      put({ 'scan.laz': await lasOf([...ground, [2, 2, 0.1, 9, 9, 9, 7], [2, 2, 9, 9, 9, 9, 1]]) });
    },
    async check({ engine }) {
      using clean = await engine.loadPoints('clean.laz');
      using thinned = await engine.loadPoints('thinned.laz');
      expect([clean.records, thinned.records]).toEqual([400, 36]);
    },
  },
  'docs/guides/print-a-scan.md': {
    prepare: () => put({ 'pawn.ply': plyOf(scannedBall()) }),
    async check({ engine }) {
      using mesh = await engine.loadMesh('pawn.stl');
      using solid = await engine.voxelizeMesh(mesh, { voxelSize: 0.25, origin: [0, 0, 0.125], mode: 'solid' });
      expect((solid.voxelCount * 0.25 ** 3) / ((4 / 3) * Math.PI * 6 ** 3)).toBeCloseTo(0.96, 1);
      expect(solid.worldBounds.min[2]).toBe(1);
      expect(solid.worldBounds.max[0]).toBeLessThan(6.5);
    },
  },
  'docs/guides/crop-a-cache.md': {
    async prepare({ engine }) {
      const frame = await smokeFrame(engine);
      mkdirSync('cache');
      put({ 'cache/smoke.0001.vdb': frame, 'cache/smoke.0002.vdb': frame });
    },
    async check({ engine }) {
      for (const file of ['smoke.nvdb', 'nano/smoke.0002.nvdb']) {
        using fields = await engine.loadGrids(file);
        const values = {};
        for (const { name, grid } of fields) values[name] = [...(await engine.readChannel(grid, 'value'))];
        expect(values).toEqual({ density: Array(12).fill(0.5), temperature: Array(12).fill(1500) });
      }
    },
  },
  'docs/guides/training-data.md': {
    async prepare({ lasOf }) {
      for (const folder of ['models/chair', 'scans']) mkdirSync(folder, { recursive: true });
      put({ 'models/chair/001.obj': CUBE_OBJ, 'scans/street.las': await lasOf(blob(50)) });
    },
    check() {
      for (const folder of ['occupancy', 'distance'])
        expect(readFileSync(`${folder}/chair/001.npy`, 'latin1').slice(0, 128)).toContain('(32, 32, 32');
      const archive = readFileSync('voxels/street.npz', 'latin1');
      for (const name of ['ijk', 'z_max', 'class', 'point_voxel']) expect(archive).toContain(`${name}.npy`);
    },
  },
};
