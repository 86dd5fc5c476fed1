import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { decodeGrid } from '../../src/formats/nvdb/decode';
import { readVdb } from '../../src/formats/vdb/read';
import { activeVoxels } from '../../src/formats/volume/file-grid';
import { hasPeers } from '../support/peers';
import { openvdb } from '../volumes/openvdb';
import { entriesOf, openBytes, sourceOf, temporaryFile } from './support';

/** Writes a level set with OpenVDB, which uses BLOSC, and gives how many of its voxels are active and inside. */
const writeSphere = (path, radius) =>
  openvdb(
    `grid = vdb.createLevelSetSphere(${radius})
vdb.write(sys.argv[1], grids=[grid])
print(json.dumps([grid.activeVoxelCount(), sum(item.count for item in grid.citerOffValues() if item.value < 0)]))`,
    path,
  );

function expectSphere(grid, radius, counts, tolerance) {
  const inside = activeVoxels({ masks: [], tiles: grid.inside });
  expect([grid.volumeClass, activeVoxels(grid), inside, grid.inactive]).toEqual(['levelSet', ...counts, []]);
  const errors = entriesOf(grid).map((ijk, row) =>
    Math.abs(Math.hypot(...ijk) - radius - grid.channels[0].values[row]),
  );
  expect(errors.reduce((a, b) => Math.max(a, b))).toBeLessThan(tolerance);
}

describe.skipIf(!hasPeers)('a level set has its distances and its inside', () => {
  test('when it is large enough for workers to unpack', async () => {
    using file = temporaryFile('sphere.vdb');
    const counts = writeSphere(file.path, 120);
    expect(counts[0]).toBeGreaterThan(2 ** 20);
    expectSphere((await readVdb(sourceOf(readFileSync(file.path)), 'sphere.vdb'))[0], 120, counts, 1e-4);
  });

  test.skipIf(spawnSync('nanovdb_convert', ['--version']).error).each([
    ['fp4', 6 / 15],
    ['fp8', 6 / 255],
    ['fp16', 1e-3],
    ['fpN', 0.4],
  ])("when NanoVDB's converter has quantised it to %s", async (type, tolerance) => {
    using file = temporaryFile('sphere.vdb');
    const counts = writeSphere(file.path, 12);
    expect(spawnSync('nanovdb_convert', [`--${type}`, file.path, `${file.path}.nvdb`]).status).toBe(0);
    const grid = await decodeGrid((await openBytes(readFileSync(`${file.path}.nvdb`))).grids[0]);
    expect(grid.channels[0].stored).toBe(type.toLowerCase());
    expectSphere(grid, 12, counts, tolerance);
  });
});
