import { describe, expect, test } from 'vitest';
import { commandLine, put, useFolder } from '../cli/support';
import { useEngine } from '../engine/support';
import { hasPeers } from '../support/peers';
import { describedFiles, openvdb } from '../volumes/openvdb';
import { plainVdb } from '../volumes/plain-vdb';
import { plyWith, XYZ } from './point-support';

const { voxleaf } = commandLine(useEngine());
useFolder();

/** Each grid has the same vectors in a voxel, a tile and an inactive voxel. */
const SIMULATION = `
def field(name, **metadata):
    grid = vdb.Vec3SGrid((0, 0.5, 0))
    grid.name = name
    grid.transform = vdb.createLinearTransform(0.5)
    grid.updateMetadata(metadata)
    grid.fill((8, 0, 0), (15, 7, 7), (4, -5, 0))
    grid.getAccessor().setValueOn((1, 2, 3), (0.48, 0.6, 0.64))
    grid.getAccessor().setValueOff((1, 2, 4), (7, -0.0, 9))
    return grid
vdb.write('in.vdb', [
    field('wind', vector_type='contravariant relative'), field('rest', vector_type='contravariant absolute'),
    field('gradient', vector_type='covariant'), field('facing', vector_type='covariant normalize'),
    field('v', vector_type='invariant'), field('local', vector_type='contravariant relative', is_local_space=True),
    field('Cd', vector_type='contravariant relative'), field('vel'), field('uvw')])`;

/** The greatest error of each grid, against the rule for its type applied to the motion between the two transforms. */
const ERRORS = `
before, after = ({grid.name: grid for grid in vdb.readAll(path)[0]} for path in sys.argv[1:])
def frame(grid):
    origin = np.array(grid.transform.indexToWorld((0, 0, 0)))
    return np.array([grid.transform.indexToWorld(tuple(axis)) - origin for axis in np.eye(3)]).T, origin
matrix, shift = frame(after['wind'])
matrix = matrix * 2
inverse = np.linalg.inv(matrix).T
rules = dict(wind=lambda v: matrix @ v, vel=lambda v: matrix @ v, rest=lambda v: matrix @ v + shift, gradient=lambda v: inverse @ v,
    facing=lambda v: inverse @ v / np.linalg.norm(inverse @ v) * np.linalg.norm(v))
def error(name, ijk):
    was, now = (np.array(grids[name].getConstAccessor().getValue(ijk)) for grids in (before, after))
    return np.abs(now - rules.get(name, lambda v: v)(was)).max()
places = lambda name: [(1, 2, 3), (1, 2, 4), (9, 1, 1)] + [(99, 99, 99)] * (name != 'rest')
print(json.dumps({name: max(error(name, ijk) for ijk in places(name)) for name in before}))`;

describe.skipIf(!hasPeers)('vectors', () => {
  test.each(['--op rotate:z,30 --op scale:3 --op translate:1,2,3 --op rotate:x,90', '--up y'])(
    'follow %s by their type, and colours stay',
    async (options) => {
      openvdb(SIMULATION);
      await voxleaf(`build in.vdb ${options} -o out.vdb`);
      const errors = Object.entries(openvdb(ERRORS, 'in.vdb', 'out.vdb'));
      expect(errors.length).toBe(9);
      expect(errors.filter(([, error]) => error > 1e-5)).toEqual([]);
    },
  );

  test('of a file that was turned up come back bit for bit', async () => {
    openvdb(SIMULATION);
    await voxleaf('convert in.vdb turned.vdb --up y');
    await voxleaf('convert turned.vdb between.nvdb');
    await voxleaf('convert between.nvdb again.vdb');
    await voxleaf('convert turned.vdb back.vdb --up z');
    const [first, turned, again, back] = describedFiles('in.vdb', 'turned.vdb', 'again.vdb', 'back.vdb');
    expect(again).toEqual(turned);
    expect(back.grids).toEqual(first.grids);
  });

  test('that are positions go to a local origin with their grid, and come back', async () => {
    openvdb(`
grids = [vdb.FloatGrid(), vdb.Vec3SGrid()]
for grid, name, value in zip(grids, ('density', 'rest'), (1, (500001.5, 4100002.25, 3))):
    grid.name = name
    grid.transform = vdb.createLinearTransform([[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [500000.5, 4100000.25, 0, 1]])
    for ijk in ((1, 2, 3), (30, 2, 3)): grid.getAccessor().setValueOn(ijk, value)
grids[1]['vector_type'] = 'contravariant absolute'
vdb.write('in.vdb', grids)`);
    await voxleaf('convert in.vdb local.vdb --preset renderer --up y');
    // Finer than float32 is at the source's coordinates.
    const offset = openvdb(`
grids = vdb.readAll('local.vdb')[0]
rest = next(grid for grid in grids if grid.name == 'rest')
item = min(rest.citerOnValues(), key=lambda item: item.min)
ijk, value = item.min, np.array(item.value)
rest.getAccessor().setValueOn(ijk, tuple(value + 1 / 64))
vdb.write('local.vdb', grids)
print(json.dumps([*(value - rest.transform.indexToWorld(ijk)), bool(np.abs(value).max() < 99)]))`);
    expect(offset).toEqual([0, 0, 0, true]);
    await voxleaf('convert local.vdb between.nvdb');
    await voxleaf('convert between.nvdb again.vdb');
    const [local, again] = describedFiles('local.vdb', 'again.vdb');
    expect(again.grids).toEqual(local.grids);
    await voxleaf('build local.vdb --grid rest --op coarsen:2 -o out.npz');
    const [first] = openvdb(`print(json.dumps(np.load('out.npz')['value'].tolist()))`);
    expect(first).toEqual([500001.5 + 1 / 64, 4100002.25 - 1 / 64, 3 + 1 / 64]);
  });

  test('point the same way in the world on the lattice of a grid that is turned', async () => {
    openvdb(`
for name, corner in (('a.vdb', 0), ('b.vdb', 40)):
    grid = vdb.Vec3SGrid()
    grid.name = 'vel'
    grid.fill((corner, 0, 0), (corner + 5, 5, 5), (2, 0, 0))
    vdb.write(name, [grid])`);
    await voxleaf('build a.vdb --op rotate:z,30 --op union:b.vdb -o out.vdb');
    const found = openvdb(`
grid = vdb.read('out.vdb', 'vel')
at = lambda *place: np.round(grid.getConstAccessor().getValue(grid.transform.worldToIndexCellCentered(place)), 4).tolist()
print(json.dumps([at(1, 3, 2), at(43, 3, 2)]))`);
    expect(found).toEqual([
      [1.7321, 1, 0],
      [2, 0, 0],
    ]);
  });

  test('of doubles keep 64 bits, and those of integers are rounded', async () => {
    const metadata = [['vector_type', 'string', 'contravariant relative']];
    const field = (type, value) => ({ name: type, type, background: [0, 0, 0], values: [value], metadata });
    put({ 'in.vdb': plainVdb([field('vec3d', [Math.PI, 0, 0.1]), field('vec3i', [2 ** 30, 0, -7])]) });
    await voxleaf('build in.vdb --op rotate:z,60 --op clip:-9,-9,-9,9,9,9 -o out.npz');
    const [doubles, integers] = openvdb(`
arrays = np.load('out.npz')
print(json.dumps([arrays[name + '/value'][0].tolist() for name in ('vec3d', 'vec3i')]))`);
    [Math.PI / 2, (Math.PI * 3 ** 0.5) / 2, 0.1].forEach((value, at) => expect(doubles[at]).toBeCloseTo(value, 14));
    expect(integers).toEqual([2 ** 29, Math.round(2 ** 29 * 3 ** 0.5), -7]);
  });

  test.each(['surviving', 'mean'])('of %s points turn, and only their velocities grow', async (points) => {
    const floats = Object.fromEntries(['nx', 'ny', 'nz', 'vx', 'vy', 'vz'].map((name) => [name, 'float']));
    put({ 'spray.ply': plyWith({ ...XYZ, ...floats }, [{ x: 1, nx: 1, vy: 3 }]) });
    const steps = '--voxel-size 1 --channel normal --channel velocity --op rotate:z,90 --op scale:2';
    await voxleaf(`build spray.ply ${steps} --points ${points} -o out.las`);
    const found = openvdb(`
import laspy
las = laspy.read('out.las')
print(json.dumps([float(las[name][0]) for name in ('ny', '${points === 'mean' ? 'velocity_0' : 'vx'}')]))`);
    expect(found).toEqual([1, -6]);
  });

  test('that are the normals of points turn and keep their length, in every output', async () => {
    put({ 'scan.ply': plyWith({ ...XYZ, nx: 'float', ny: 'float', nz: 'float' }, [{ x: 1, nx: 1 }]) });
    const build = 'build scan.ply --voxel-size 1 --channel normal --op rotate:z,90 --op scale:2';
    for (const output of ['out.npz', 'out.nvdb', 'out.vdb --up y']) await voxleaf(`${build} -o ${output}`);
    await voxleaf('build out.nvdb --op rotate:z,90 -o twice.npz');
    const found = openvdb(`
grid = vdb.read('out.vdb', 'normal')
arrays = [np.load(path)['normal'][0].tolist() for path in ('out.npz', 'twice.npz')]
print(json.dumps([*arrays, next(grid.citerOnValues()).value, grid['vector_type']]))`);
    expect(found).toEqual([[0, 1, 0], [-1, 0, 0], [0, 0, -1], 'covariant normalize']);
  });
});
