import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import '../../src/base/disposable';
import { CUBE_OBJ, useEngine } from '../engine/support';
import { collect } from '../nvdb/support';
import { lines } from '../readers/write';
import { hasPeers, peer } from '../support/peers';
import { seeded } from '../support/random';
import { commandLine, put, useFolder } from './support';

const engine = useEngine();
const { voxleaf, attempt } = commandLine(engine);
useFolder();

const random = seeded(5);
const ROWS = Array.from({ length: 400 }, () => [
  ...[0, 1, 2].map(() => (random() * 12 - 6).toFixed(3)),
  ...[0, 1, 2].map(() => random.int(0, 255)),
  random.int(0, 3),
]);
const SCAN = `x,y,z,red,green,blue,class\n${lines(ROWS, ',')}nan,0,0,0,0,0,0\n`;
const numpy = (script) => peer(`import numpy as np\n${script}`);

describe.skipIf(!hasPeers)('as NumPy reads them', () => {
  test('an .npz, a .csv and an .npy of one scan agree with its points', async () => {
    put({ 'scan.csv': SCAN });
    const { stderr } = await voxleaf('build scan.csv --voxel-size 2,1,0.5 --origin 0.25,0,0 -o o.npy');
    for (const format of ['npz', 'csv'])
      await voxleaf(`build scan.csv --voxel-size 2,1,0.5 --origin 0.25,0,0 -o o.${format}`);
    expect(stderr).toContain('Element [0, 0, 0] is voxel -3, -6, -12, centred on -5.75, -6, -6.');
    const names = numpy(`
z, points = np.load('o.npz'), np.loadtxt('scan.csv', delimiter=',', skiprows=1)[:-1]
ijk, rows = z['ijk'], z['point_voxel']
assert ijk.dtype == rows.dtype == np.int32 and rows[-1] == -1 and z['color'].dtype == np.uint8
assert (ijk[rows[:-1]] == np.floor((points[:, :3] - z['origin']) * (1 / z['voxel_size']) + 0.5)).all()
assert len(np.unique(ijk, axis=0)) == len(ijk) and (np.bincount(rows[:-1]) == z['count']).all()
alone = z['count'][rows[:-1]] == 1
assert (np.c_[z['color'], z['class']][rows[:-1][alone]] == points[alone, 3:]).all()
table = np.genfromtxt('o.csv', delimiter=',', names=True)
columns = lambda *names: np.stack([table[name] for name in names], 1)
assert (columns(*'ijk') == ijk).all() and (columns(*'xyz') == z['origin'] + ijk * z['voxel_size']).all()
assert (columns('red', 'green', 'blue', 'count', 'class') == np.c_[z['color'], z['count'], z['class']]).all()
dense = np.load('o.npy')
assert dense.dtype == bool and (np.argwhere(dense) + ijk.min(0) == np.unique(ijk, axis=0)).all()
print(json.dumps(sorted(z.files)))`);
    expect(names).toEqual(['class', 'color', 'count', 'ijk', 'origin', 'point_voxel', 'voxel_size']);
  });

  test('labels of text, negative and large labels stay distinct', async () => {
    const build = async (...labels) => {
      put({ 'a.csv': `x,y,z,class\n${labels.map((label, i) => `${i},0,0,${label}\n`).join('')}` });
      for (const format of ['npz', 'csv']) await voxleaf(`build a.csv --voxel-size 1 -o o.${format}`);
      expect(
        readFileSync('o.csv', 'utf8')
          .trim()
          .split('\n')
          .slice(1)
          .map((row) => row.split(',').at(-1)),
      ).toEqual(labels.map(String));
      const script = `z = np.load('o.npz')
print(json.dumps((z['class_labels'][z['class']] if 'class_labels' in z else z['class']).tolist()))`;
      expect(numpy(script)).toEqual(labels);
    };
    await build('tree', 'Straße 🌳', 'tree');
    await build(-1, 0, 1);
    await build(2 ** 40, 2 ** 40 + 1, 3);
  });

  test('a dense level set is negative throughout its inside', async () => {
    put({ 'cube.obj': CUBE_OBJ });
    for (const format of ['npy', 'npz'])
      await voxleaf(`build cube.obj --as sdf --band 2 --voxel-size 0.2 -o o.${format}`);
    const inside = numpy(`
dense, z = np.load('o.npy'), np.load('o.npz')
(values,) = [z[name] for name in z.files if z[name].dtype == np.float32]
assert (dense[tuple((z['ijk'] - z['ijk'].min(0)).T)] == values).all()
box = dense[tuple(slice(axis.min(), axis.max() + 1) for axis in np.nonzero(dense < 0))]
print(json.dumps([bool((box < 0).all()), float(dense[tuple(n // 2 for n in dense.shape)]), float(dense[0, 0, 0])]))`);
    expect(inside).toEqual([true, Math.fround(-0.4), Math.fround(0.4)]);
  });

  test('a resolution gives a cube, whatever the shape', async () => {
    put({ 'rod.xyz': '0 0 0\n7 1 2\n' });
    await voxleaf('build rod.xyz --resolution 8 -o o.npy');
    expect(numpy(`a = np.load('o.npy')\nprint(json.dumps([a.shape, np.argwhere(a)[:, 0].tolist()]))`)).toEqual([
      [8, 8, 8],
      [0, 7],
    ]);
  });

  test('a dense array comes back in its own type, bit for bit', async () => {
    const types = ['u1', 'i2', 'i8', 'f4', 'f8'];
    numpy(`
for type in ${JSON.stringify(types)}:
    np.save(type, (np.random.default_rng(1).random((11, 12, 13)) * (2**60 if type == 'i8' else 99) + 1).astype(type))`);
    for (const type of types) await voxleaf(`build ${type}.npy -o ${type}-back.npy`);
    for (const type of types)
      expect(readFileSync(`${type}-back.npy`).equals(readFileSync(`${type}.npy`)), type).toBe(true);
  });

  test('tiles, inactive values and the background fill their places', async () => {
    numpy(`import openvdb
grid = openvdb.FloatGrid(7.0)
grid.fill((0, 0, 0), (17, 15, 15), 2.0)
grid.fill((0, 16, 0), (7, 23, 7), 3.0, False)
grid.getAccessor().setValueOn((-3, 30, 1), 4.0)
openvdb.write('a.vdb', grids=[grid])
dense = np.zeros((21, 31, 16), np.float32)
grid.copyToArray(dense, ijk=(-3, 0, 0))
np.save('expected.npy', dense)`);
    await voxleaf('build a.vdb -o o.npy');
    expect(readFileSync('o.npy').equals(readFileSync('expected.npy'))).toBe(true);
  });

  test('several grids, and an empty one, keep their names', async () => {
    put({ 'a.xyz': '1 2 3\n', 'b.xyz': 'x y z\n' });
    await voxleaf('build a.xyz b.xyz --batch --voxel-size 1 -o o.npz');
    expect(numpy(`z = np.load('o.npz')\nprint(json.dumps([z['a/ijk'].tolist(), z['b/ijk'].shape]))`)).toEqual([
      [[1, 2, 3]],
      [0, 3],
    ]);
  });
});

test('a .csv has short decimals, and names that a spreadsheet leaves as text', async () => {
  put({ 'a.csv': 'x,y,z,intensity\n0.3,0,0,0.1\n', 'b.xyz': '0 0.7 0\n' });
  await voxleaf('build a.csv b.xyz --batch --name =1+1 --name b,"c" --voxel-size 0.1 -o o.csv');
  expect(readFileSync('o.csv', 'utf8').split('\n')).toEqual([
    'x,y,z,i,j,k,count,intensity,grid',
    "0.3,0,0,3,0,0,1,0.1,'=1+1",
    '0,0.7,0,0,7,0,1,,"b,""c"""',
    '',
  ]);
});

test('the library writes the same arrays, and LAZ with the points of LAS', async () => {
  put({ 'scan.csv': SCAN });
  using cloud = await engine.loadPoints('scan.csv');
  using grid = await engine.voxelize(cloud, { voxelSize: 1 });
  for (const format of ['npy', 'las', 'laz']) await voxleaf(`build scan.csv --voxel-size 1 -o o.${format}`);
  expect(readFileSync('o.npy').equals(await collect(engine.writeNpy(grid)))).toBe(true);
  expect(readFileSync('o.laz').equals(await collect(engine.writeLaz({ grid, cloud })))).toBe(true);
  await voxleaf('build o.laz --voxel-size 1 -o back.las');
  expect(readFileSync('back.las').equals(readFileSync('o.las'))).toBe(true);
});

test.each([
  ['far.xyz --voxel-size 1 -o o.npy', /90001 x 90001 x 90001 .* too large/],
  ['far.xyz far.xyz --batch --voxel-size 1 -o o.npy', /holds one grid, not 2/],
])('%s is refused', async (words, cause) => {
  put({ 'far.xyz': '0 0 0\n90000 90000 90000\n' });
  expect(await attempt(`build ${words}`)).toMatchObject({ status: 1, stderr: expect.stringMatching(cause) });
});
