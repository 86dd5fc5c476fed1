/** Volumes as other programs save them, through the command line with default settings. */
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { decodeGrid } from '../../src/formats/nvdb/decode';
import { headChecksum } from '../../src/formats/nvdb/checksum';
import { readGridHeader } from '../../src/formats/nvdb/header';
import { GRID } from '../../src/formats/nvdb/structs';
import { readVdb } from '../../src/formats/vdb/read';
import { commandLine, put, useFolder } from '../cli/support';
import { useEngine } from '../engine/support';
import { buildGrid } from '../nvdb/build-grid';
import { openBytes, sourceOf, voxelsOf } from '../nvdb/support';
import { hasPeers } from '../support/peers';
import { offsetsIn } from '../support/reference';
import { describedFiles, openvdb } from './openvdb';

const { attempt, voxleaf, gridsOf } = commandLine(useEngine());
useFolder();

const readNvdb = async (path) => decodeGrid((await openBytes(readFileSync(path))).grids[0]);

const MAKERS = `
def cube(name, value, background=0.0, size=1, fog=False):
    grid = vdb.Vec3SGrid() if isinstance(value(0), tuple) else vdb.FloatGrid(background)
    grid.name, grid.transform = name, vdb.createLinearTransform(size)
    for ijk in np.ndindex(4, 4, 4): grid.getAccessor().setValueOn(ijk, value(ijk[0]))
    if fog: grid.gridClass = vdb.GridClass.FOG_VOLUME
    return grid

def changed(grid, change):
    change(grid)
    return grid

def filled(side):
    return changed(vdb.FloatGrid(), lambda grid: grid.fill((0, 0, 0), (side - 1,) * 3, 1.0))

def water():
    grid = vdb.FloatGrid(3.0)
    grid.gridClass = vdb.GridClass.LEVEL_SET
    grid.fill((0, 0, -16), (15, 15, -3), -3.0, False)
    for z in range(-2, 3): grid.fill((0, 0, z), (15, 15, z), float(z))
    return grid

smoke = lambda: cube('density', lambda x: 0.5, size=0.1, fog=True)
ball = lambda: changed(vdb.createLevelSetSphere(5.0, center=(20, 20, 20)), lambda grid: grid.updateMetadata(dict(name='ball', author='me')))
`;

describe.skipIf(!hasPeers)('OpenVDB reads the same from the output as from', () => {
  test.each([
    [
      'smoke with its temperature and velocity',
      "smoke(), cube('temperature', lambda x: 1500.0, size=0.1, fog=True), cube('vel', lambda x: (1, -2, 3), size=0.1)",
    ],
    ['smoke with a coarser velocity', "smoke(), cube('velocity', lambda x: (1, -2, 3), size=0.2)"],
    ['frost on a warm background', "cube('temperature', lambda x: 10.0 * x - 15, 20.0)"],
    ['values beside a mark for no data', "cube('grade', lambda x: x + 0.25, -9999.0)"],
    ['a velocity that could pass for a colour', "cube('vel', lambda x: (0.1 * x, 0.5, 0.25))"],
    ['smoke with a float colour', "smoke(), cube('Cd', lambda x: (0.1 * x, 7.0, 0.25), size=0.1)"],
    [
      'a temperature with colours that 8 bits hold',
      "cube('temperature', lambda x: 3.0 * x), cube('color', lambda x: (1, 0, 1))",
    ],
    [
      "a grid whose origin rounds NanoVDB's voxel sizes",
      'changed(smoke(), lambda grid: grid.transform.postTranslate((0, 0.3, -1.12)))',
    ],
    ['a level set without a class', "changed(ball(), lambda grid: setattr(grid, 'gridClass', vdb.GridClass.UNKNOWN))"],
    ['a named level set with metadata', 'ball()'],
    ['an open level set', 'water()'],
    ['a turned grid', 'changed(smoke(), lambda grid: grid.transform.postRotate(np.radians(30), vdb.Axis.Z))'],
    ['tiles of 128 voxels', 'filled(768)'],
    ['a root tile', 'filled(4096)'],
  ])('%s', async (_, grids) => {
    openvdb(`${MAKERS}\nvdb.write('in.vdb', grids=[${grids}])`);
    for (const paths of ['in.vdb -o out.vdb', 'in.vdb -o out.nvdb', 'out.nvdb -o back.vdb'])
      expect((await voxleaf(`build ${paths}`)).stderr).toBe('');
    const [original, ...outputs] = describedFiles('in.vdb', 'out.vdb', 'back.vdb');
    expect(outputs).toEqual([original, original]);
    const [inspected, nano] = [await gridsOf('in.vdb'), await gridsOf('out.nvdb')];
    for (const reports of [inspected, nano])
      expect(reports.map(({ voxels }) => voxels)).toEqual(original.grids.map(({ voxels }) => voxels));
    expect(readFileSync('out.vdb').length).toBeLessThan(2 * readFileSync('in.vdb').length + 40_000);
  });
});

test('an index grid with a channel of distances stays one', async () => {
  const data = new Uint8Array(Float32Array.of(3, -0.5, 0.5).buffer);
  const channel = {
    name: 'value',
    data,
    valueCount: 3,
    valueSize: 4,
    semantic: 'LevelSet',
    dataClass: 'ChannelArray',
    dataType: 'Float',
  };
  const entries = [{ ijk: [0, 0, 0] }, { ijk: [0, 0, 1] }];
  put({ 'in.nvdb': buildGrid({ type: 'OnIndex', gridClass: 'IndexGrid', entries, blind: [channel] }) });
  expect((await voxleaf('convert in.nvdb out.nvdb')).stderr).toBe('');
  expect(await readNvdb('out.nvdb')).toMatchObject(await readNvdb('in.nvdb'));
  expect(await gridsOf('out.nvdb')).toMatchObject([{ type: 'OnIndex' }]);
});

test('float colours colour a file that holds only bytes', async () => {
  const entries = [
    { ijk: [0, 0, 0], value: [0.21586, 7, -1] },
    { ijk: [8, 0, 0], span: 8, value: [0.001, 0, 1] },
  ];
  put({ 'in.nvdb': buildGrid({ name: 'Cd', type: 'Vec3f', entries }) });
  await voxleaf('convert in.nvdb out.nvdb --type rgba8');
  expect(voxelsOf(await readNvdb('out.nvdb'))).toMatchObject({
    '0,0,0': [128, 255, 0, 255],
    '15,7,7': [3, 0, 255, 255],
  });
});

describe('a dense array', () => {
  function npy(descr, shape, values, fortran = 'False') {
    const header = `{'descr': '${descr}', 'fortran_order': ${fortran}, 'shape': (${shape.join(', ')}), }`.padEnd(117);
    return Buffer.concat([Buffer.from(`\x93NUMPY\x01\x00\x76\x00${header}\n`, 'latin1'), Buffer.from(values.buffer)]);
  }
  const cells = (shape) =>
    offsetsIn(
      [0, 0, 0],
      shape.map((length) => length - 1),
    ).sort((a, b) => a[0] - b[0] || a[1] - b[1] || a[2] - b[2]);
  const isInCube = (ijk) => Number(ijk.every((index) => index >= 4 && index <= 11));

  test.each(['|u1', '|b1'])('of occupancy as %s gives the voxels that are not zero', async (descr) => {
    put({ 'occ.npy': npy(descr, [16, 16, 16], Uint8Array.from(cells([16, 16, 16]), isInCube)) });
    await voxleaf('convert occ.npy occ.nvdb');
    expect(await gridsOf('occ.nvdb')).toMatchObject([
      { voxels: 512, indexBounds: { min: [4, 4, 4], max: [11, 11, 11] } },
    ]);
  });

  const shape = [9, 5, 12];
  const valueAt = ([x, y, z]) => 100 * x + 10 * y + z - 200;
  const values = cells(shape).map(valueAt);
  const byColumns = cells(shape.toReversed()).map((ijk) => valueAt(ijk.toReversed()));
  test.each([
    ['floats', npy('<f4', shape, Float32Array.from(values))],
    ['a batch of one', npy('<f8', [1, ...shape], Float64Array.from(values))],
    ['floats in Fortran order', npy('<f4', shape, Float32Array.from(byColumns), 'True')],
    ['big-endian floats', npy('>f4', shape, Buffer.from(Float32Array.from(values).buffer).swap32())],
  ])('of %s has every signed value at its index', async (_, bytes) => {
    put({ 'sdf.npy': bytes });
    await voxleaf('convert sdf.npy sdf.vdb');
    const [grid] = await readVdb(sourceOf(readFileSync('sdf.vdb')), 'sdf.vdb');
    expect(voxelsOf(grid)).toEqual(Object.fromEntries(cells(shape).map((ijk) => [ijk, [valueAt(ijk)]])));
  });

  test('is not made of a batch of points, and is refused if it is cut short', async () => {
    put({
      'batch.npy': npy('<f4', [2, 40, 6], new Float32Array(480)),
      'cut.npy': npy('<f4', [99999, 99999, 99], new Float32Array(9)),
    });
    expect(JSON.parse((await voxleaf('inspect batch.npy --json')).stdout).points).toBe(80);
    expect((await attempt('inspect cut.npy')).stderr).toContain('cut.npy: is cut short');
  });
});

describe("fVDB's", () => {
  const entries = [{ ijk: [-5, 0, 2] }, { ijk: [9, 3, 12] }].map((entry) => ({ ...entry, value: [0.5, 0.25, 0.75] }));

  /** It builds with voxels of 1 and a checksum, and only then writes its transform: a map of cubes, and the true sizes. */
  async function asFvdbSaves(description, sizes) {
    const [bytes, placed] = [1, sizes[0]].map((size) =>
      buildGrid({ entries, voxelSize: [size, size, size], ...description }),
    );
    bytes.writeUInt32LE(await headChecksum(sourceOf(bytes), await readGridHeader(sourceOf(bytes))), GRID.headChecksum);
    placed.copy(bytes, GRID.mapF32, GRID.mapF32, GRID.worldBox);
    sizes.forEach((size, axis) => bytes.writeDoubleLE(size, GRID.voxelSize + 8 * axis));
    return bytes;
  }

  async function expectHabits(path) {
    const { stdout } = await voxleaf(['validate', path]);
    expect(stdout.match(/(bounding boxes|checksum)(?=.*stale.*fVDB's habit)/g)).toEqual(['bounding boxes', 'checksum']);
  }

  test('voxel sizes are those beside its map', async () => {
    put({ 'in.nvdb': await asFvdbSaves({ type: 'OnIndex', gridClass: 'IndexGrid' }, [0.1, 0.2, 0.4]) });
    await expectHabits('in.nvdb');
    await voxleaf('convert in.nvdb out.nvdb');
    for (const path of ['in.nvdb', 'out.nvdb'])
      expect(await gridsOf(path)).toMatchObject([{ type: 'OnIndex', voxelSize: [0.1, 0.2, 0.4] }]);
  });

  test('three features stay as they are', async () => {
    const data = new Uint8Array(BigInt64Array.of(2n, 2n, 3n).buffer);
    const shape = {
      name: 'fvdb_jdata',
      data,
      valueCount: 3,
      valueSize: 8,
      semantic: 'Unknown',
      dataClass: 'Unknown',
      dataType: 'Unknown',
    };
    put({ 'in.nvdb': await asFvdbSaves({ type: 'Vec3f', gridClass: 'IndexGrid', blind: [shape] }, [0.1, 0.1, 0.1]) });
    await expectHabits('in.nvdb');
    for (const options of ['', '--preset fvdb']) {
      await voxleaf(`convert in.nvdb out.nvdb ${options}`);
      expect(Object.values(voxelsOf(await readNvdb('out.nvdb'))), options).toEqual(entries.map(({ value }) => value));
    }
  });
});
