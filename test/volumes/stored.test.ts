import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { writeContainer } from '../../src/formats/nvdb/container';
import { commandLine, put, sameBytes, useFolder } from '../cli/support';
import { blob, plyOf, useEngine } from '../engine/support';
import { buildGrid } from '../nvdb/build-grid';
import { collect, sourceOf } from '../nvdb/support';
import { hasPeers, peer } from '../support/peers';
import { describedFiles, openvdb } from './openvdb';

const engine = useEngine();
const { voxleaf, gridsOf } = commandLine(engine);
useFolder();

const hasConverter = !spawnSync('nanovdb_convert', ['--version']).error;
const convert = (...words) => execFileSync('nanovdb_convert', ['-f', ...words]);

describe.skipIf(!hasPeers || !hasConverter)('what nanovdb_convert quantised', () => {
  const SMOKE = `
grids = [vdb.FloatGrid(), vdb.Vec3SGrid()]
grids[0].copyFromArray((300 + np.random.default_rng(1).random((12, 9, 9))).astype('f4'))
grids[1].fill((0, 0, 0), (3, 3, 3), (1, 2, 3))
grids[0].name, grids[1].name = 'temperature', 'vel'
vdb.write('smoke.vdb', grids)`;

  test.each(['--fp4', '--fp8 --dither', '--fp16', '--fpN'])(
    'with %s has the same values after a convert',
    async (flags) => {
      openvdb(SMOKE);
      convert(...flags.split(' '), 'smoke.vdb', 'theirs.nvdb');
      await voxleaf('convert theirs.nvdb ours.nvdb');
      await voxleaf('convert ours.nvdb again.nvdb');
      for (const name of ['theirs', 'ours']) convert(`${name}.nvdb`, `${name}.vdb`);
      const [theirs, ours] = describedFiles('theirs.vdb', 'ours.vdb');
      expect(ours).toEqual(theirs);
      expect((await gridsOf('ours.nvdb'))[0].type).toBe((await gridsOf('theirs.nvdb'))[0].type);
      expect(sameBytes('ours.nvdb', 'again.nvdb')).toBe(true);
    },
  );
});

describe.skipIf(!hasPeers)('a point grid', () => {
  const points = blob(400, [-4100, -6, 5]).map((row) => row.slice(0, 3));

  test.each([
    ['world64', 0],
    ['grid32', 1e-3],
    ['voxel32', 1e-6],
    ['voxel8', 2 / 255],
  ])('of %s gives back its points', async (encoding, tolerance) => {
    put({ 'scan.ply': plyOf(points) });
    await voxleaf(`build scan.ply --type points --encoding ${encoding} --voxel-size 2 -o points.nvdb`);
    await voxleaf('convert points.nvdb same.nvdb');
    await voxleaf('build points.nvdb --name other -o renamed.nvdb');
    await voxleaf('convert renamed.nvdb out.ply');
    expect(sameBytes('points.nvdb', 'same.nvdb')).toBe(true);
    const [count, error] = peer(`
import trimesh, scipy.spatial
before, after = (trimesh.load(path).vertices for path in ('scan.ply', 'out.ply'))
print(json.dumps([len(after), scipy.spatial.KDTree(after).query(before, p=float('inf'))[0].max()]))`);
    expect(count).toBe(points.length);
    expect(error).toBeLessThanOrEqual(tolerance);
  });

  /** As NanoVDB converts OpenVDB's points: each voxel has the number of points up to it, and `P` is within the voxel. */
  async function particles() {
    const array = (name, semantic, rows) => ({
      ...{ name, semantic, dataClass: 'AttributeArray', dataType: rows[0].length ? 'Vec3f' : 'Float' },
      ...{
        valueCount: 3,
        valueSize: 4 * (rows[0].length ?? 1),
        data: new Uint8Array(Float32Array.from(rows.flat()).buffer),
      },
    });
    const blind = [
      array('P', 'PointPosition', [
        [0.25, 0, 0],
        [-0.5, 0, 0],
        [0, 0.25, 0],
      ]),
      array('Cd', 'PointColor', [
        [1, 0, 0],
        [0, 1, 0],
        [0, 0, 1],
      ]),
      array('N', 'PointNormal', Array(3).fill([1, 0, 0])),
      array('v', 'Unknown', Array(3).fill([0, 3, 0])),
      array('pscale', 'Unknown', [10, 20, 30]),
    ];
    // These tiny floats have the bits of whole numbers.
    const upTo = (slot) => (slot === 511 ? 3 : 1) * 2 ** -149;
    const entries = Array.from({ length: 512 }, (_, slot) => ({
      ...{ ijk: [slot >> 6, (slot >> 3) & 7, slot & 7], active: slot % 511 === 0, value: upTo(slot) },
    }));
    const grid = buildGrid({
      name: 'spray',
      type: 'UInt32',
      gridClass: 'PointData',
      voxelSize: [2, 2, 2],
      entries,
      blind,
    });
    put({ 'spray.nvdb': await collect(writeContainer([sourceOf(grid)])) });
  }
  const columnsOf = (...names) =>
    peer(
      `import laspy, numpy as np\nlas = laspy.read('out.las')\nprint(json.dumps([np.round(np.array(getattr(las, name)), 3).tolist() for name in sys.argv[1:]]))`,
      ...names,
    );

  test("of OpenVDB's particles keeps their attributes, also through a crop", async () => {
    await particles();
    await voxleaf('convert spray.nvdb same.nvdb');
    expect(readFileSync('same.nvdb').equals(readFileSync('spray.nvdb'))).toBe(true);
    await voxleaf('convert spray.nvdb out.las');
    expect(columnsOf('x', 'y', 'pscale', 'green', 'Cd_2')).toEqual([
      [0.5, 13, 14],
      [0, 14, 14.5],
      [10, 20, 30],
      [0, 65535, 0],
      [0, 0, 1],
    ]);

    const { stderr } = await voxleaf('build spray.nvdb --op clip:5,5,5,20,20,20 -o part.nvdb');
    await voxleaf('build part.nvdb --op rotate:z,90 -o out.las');
    expect(stderr).toBe('');
    expect(columnsOf('y', 'pscale', 'ny', 'v_0')).toEqual([
      [13, 14],
      [20, 30],
      [1, 1],
      [-3, -3],
    ]);
  });

  test('opens as a cloud in the library', async () => {
    await particles();
    using cloud = await engine.loadPoints('spray.nvdb');
    expect([cloud.pointCount, cloud.bounds.max]).toEqual([3, [14, 14.5, 14]]);
  });

  test.each([
    ['--op dilate', [0.5, 13, 14], [1, 1, 1], [0, 0, 0]],
    ['--op coarsen:2 --op translate:1,0,0', [1.5, 14, 15], [1, 1, 1], [0, 0, 0]],
    ['--op rotate:z,-90 --op scale:2 --op dual', [0, 28, 29], [0, 0, 0], [6, 6, 6]],
    [
      '--op edit:{"kind":"paint","shape":"cube","radius":99,"path":[[0,0,0]],"color":[9,9,9]}',
      [0.5, 13, 14],
      [1, 1, 1],
      [0, 0, 0],
    ],
  ])('keeps its points and their attributes through %s', async (steps, ...expected) => {
    await particles();
    const { stderr } = await voxleaf(`build spray.nvdb ${steps} -o changed.nvdb`);
    await voxleaf('validate changed.nvdb');
    await voxleaf(`build spray.nvdb ${steps} --type index -o voxels.nvdb`);
    await voxleaf('build changed.nvdb --grid spray --name again -o again.nvdb');
    await voxleaf('convert again.nvdb out.las');
    expect(stderr).toBe('');
    expect((await gridsOf('again.nvdb'))[0].voxels).toBe((await gridsOf('voxels.nvdb'))[0].voxels);
    expect(columnsOf('pscale', 'x', 'nx', 'v_0')).toEqual([[10, 20, 30], ...expected]);
  });

  test('takes the points of another that it is united with', async () => {
    await particles();
    await voxleaf('build spray.nvdb --op translate:40,0,0 --op union:spray.nvdb -o both.nvdb');
    await voxleaf('convert both.nvdb out.las');
    const [xs, sizes] = columnsOf('x', 'pscale');
    expect(Object.fromEntries(xs.map((x, at) => [x, sizes[at]]))).toEqual({
      0.5: 10,
      13: 20,
      14: 30,
      40.5: 10,
      53: 20,
      54: 30,
    });
  });
});
