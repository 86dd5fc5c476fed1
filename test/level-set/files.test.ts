import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import '../../src/base/disposable';
import { measureSurface } from '../../src/ops/to-mesh/measure';
import { commandLine, put, useFolder } from '../cli/support';
import { useEngine } from '../engine/support';
import { hasPeers, peer } from '../support/peers';
import { ballVolume } from './support';

const engine = useEngine();
const { voxleaf } = commandLine(engine);
useFolder();

const PRELUDE = `
import numpy as np, openvdb as vdb
def ball(name, radius, centre):
    grid = vdb.createLevelSetSphere(radius, centre, 1.0)
    grid.name = 'ball'
    grid['author'] = 'someone'
    vdb.write(name, grid)
def measured(name):
    grid = vdb.readAll(name)[0][0]
    points, quads = grid.convertToQuads(0.0)
    a, b, c, d = (points[quads[:, corner]].astype(float) for corner in range(4))
    cones = lambda p, q, r: np.einsum('ij,ij', p, np.cross(q, r))
    volume = abs(cones(a, b, c) + cones(a, c, d)) / 6
    return dict(volume=volume, kind=grid.gridClass, author=grid.metadata.get('author'), middle=grid.getConstAccessor().getValue((4, 0, 0)))
`;

async function ourVolume(name) {
  using grids = await engine.loadGrids(new File([readFileSync(name)], name));
  return (await measureSurface(engine.gpu, grids[0].grid)).volume;
}

describe.skipIf(!hasPeers)('as OpenVDB meshes them', () => {
  test('level sets have, after each step, the volume that is reported', async () => {
    peer(`${PRELUDE}ball('ball.vdb', 12, (0, 0, 0))\nball('other.vdb', 8, (-12, 0, 0))`);
    const dent = { kind: 'erase', shape: 'sphere', radius: 5, path: [[0, 12, 0]], blend: 2 };
    const lens = (Math.PI * 8 ** 2 * (12 ** 2 + 2 * 12 * 20 - 3 * 4 ** 2)) / (12 * 12);
    // The options, and the true volume where it is simple.
    const steps = [
      ['--op clip:0,-20,-20,20,20,20', ballVolume(12) / 2],
      ['--op union:other.vdb', ballVolume(12) + ballVolume(8) - lens],
      ['--op difference:other.vdb', ballVolume(12) - lens],
      ['--voxel-size 0.7', ballVolume(12)],
      ['--op offset:2.5', ballVolume(14.5)],
      ['--op smooth:2'],
      ['--op dilate:6,2'],
      ['--op coarsen:2'],
      ['--op rotate:z,30 --op clip:0,-20,-20,20,20,20', ballVolume(12) / 2],
      [`--op edit:${JSON.stringify(dent)}`],
    ];
    for (const [at, [options]] of steps.entries()) await voxleaf(`build ball.vdb ${options} -o ${at}.vdb`);
    const results = peer(`${PRELUDE}print(json.dumps([measured(f'{at}.vdb') for at in range(${steps.length})]))`);
    for (const [at, [options, truth]] of steps.entries()) {
      const { volume, middle, ...rest } = results[at];
      expect.soft(rest, options).toEqual({ kind: 'level set', author: 'someone' });
      expect.soft(middle, options).toBeLessThan(0);
      // The two meshers cut corners differently, the more so the fewer voxels there are.
      const allowed = options.includes('coarsen') ? 0.04 : 0.015;
      const ours = await ourVolume(`${at}.vdb`);
      expect.soft(Math.abs(volume / ours - 1), options).toBeLessThan(allowed);
      if (truth) expect.soft(Math.abs(ours / truth - 1), options).toBeLessThan(allowed);
    }
  });

  test('water whose band covers only its top is capped where its inside ends', async () => {
    peer(`${PRELUDE}
grid = vdb.FloatGrid(3.0)
grid.gridClass = 'level set'
grid.fill((0, 0, 0), (23, 23, 15), -3.0, False)
grid.fill((0, 0, 0), (7, 7, 7), -3.0, True)
voxels = grid.getAccessor()
for x, y, z in np.ndindex(24, 24, 6): voxels.setValueOn((x, y, z + 13), z + 13 - 15.3)
vdb.write('water.vdb', grid)`);
    await voxleaf('build water.vdb --op level-set -o closed.vdb');
    const { volume } = peer(`${PRELUDE}print(json.dumps(measured('closed.vdb')))`);
    expect(Math.abs(volume / (24 * 24 * 15.8) - 1)).toBeLessThan(0.02);
  });
});

test('a coloured scan is wrapped, and a solid is made from nothing', async () => {
  const rows = Array.from({ length: 2500 }, (_, at) => {
    const [z, turn] = [1 - (2 * at + 1) / 2500, at * 2.39996];
    const around = Math.sqrt(1 - z * z);
    return [around * Math.cos(turn), around * Math.sin(turn), z, 200, 100, 50].join(',');
  });
  put({ 'scan.csv': ['x,y,z,red,green,blue', ...rows].join('\n') });
  await voxleaf('build scan.csv --as wrap --gap 0.3 --voxel-size 0.1 -o scan.ply --mesh smooth');
  using mesh = await engine.loadPoints(new File([readFileSync('scan.ply')], 'scan.ply'));
  expect(Math.max(...[...mesh.bounds.min, ...mesh.bounds.max].map((end) => Math.abs(Math.abs(end) - 1)))).toBeLessThan(
    0.02,
  );
  await voxleaf('build scan.csv --as wrap --gap 0.3 --voxel-size 0.1 -o voxels.csv');
  const lines = readFileSync('voxels.csv', 'utf8').trim().split('\n').slice(1);
  expect(lines.filter((line) => !line.includes('200,100,50'))).toEqual([]);

  await voxleaf('build --op sphere:1 --voxel-size 0.1 -o ball.vdb');
  expect((await ourVolume('ball.vdb')) / ballVolume(1)).toBeCloseTo(1, 1);
});
