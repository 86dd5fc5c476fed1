import { describe, expect, test } from 'vitest';
import { commandLine, put, useFolder } from '../cli/support';
import { useEngine } from '../engine/support';
import { hasPeers, peer } from '../support/peers';
import { openvdb } from '../volumes/openvdb';

const { voxleaf, attempt } = commandLine(useEngine());
useFolder();

describe.skipIf(!hasPeers)('a simulation', () => {
  const simulation = (...more) =>
    openvdb(`
heat, density, vel = vdb.FloatGrid(), vdb.FloatGrid(), vdb.Vec3SGrid()
density.gridClass = vdb.GridClass.FOG_VOLUME
for grid, value in ((heat, 300), (density, 1), (vel, (1, 2, 3))): grid.fill((0, 0, 0), (9, 9, 9), value)
surface = vdb.createLevelSetSphere(5, (0, 0, 0), 1)
grids = [heat, density, vel, ${more}]
for grid, name in zip(grids, ('heat', 'density', 'vel', 'surface')): grid.name = name
vdb.write('in.vdb', grids)`);
  const classes = () => openvdb(`print(json.dumps({grid.name: grid.gridClass for grid in vdb.readAll('out.vdb')[0]}))`);

  test('keeps its other fields when its surface is smoothed', async () => {
    simulation('surface');
    await voxleaf('build in.vdb --op smooth -o out.vdb');
    expect(classes()).toEqual({ heat: 'unknown', density: 'fog volume', vel: 'unknown', surface: 'level set' });
  });

  test('has its fog made into a level set, or the field that a step names', async () => {
    simulation();
    await voxleaf('build in.vdb --op level-set -o out.vdb');
    expect(classes()).toEqual({ heat: 'unknown', density: 'level set', vel: 'unknown' });
    await voxleaf('build in.vdb --op heat@level-set --op offset:1 -o out.vdb');
    expect(classes()).toEqual({ heat: 'level set', density: 'fog volume', vel: 'unknown' });
  });

  test('is cut by the inside of a mesh', async () => {
    simulation();
    peer(`import trimesh\ntrimesh.creation.box((9, 9, 9)).export('box.obj')\nprint(0)`);
    await voxleaf('build in.vdb --voxel-size 1 --op difference:box.obj --as solid -o out.vdb');
    expect(openvdb(`print(vdb.read('out.vdb', 'vel').activeVoxelCount())`)).toBe(1000 - 125);
  });
});

describe.skipIf(!hasPeers)('a survey', () => {
  const TABLE = 'x,y,z,intensity,height\n0,0,0,100,4\n0,0,0,101,\n1,0,0,300,9\n5,0,0,200,\n';

  test('keeps the reductions of its channels in a .vdb', async () => {
    put({ 'a.csv': TABLE });
    await voxleaf('build a.csv --voxel-size 1 --channel intensity:sum --channel intensity:min -o a.vdb');
    await voxleaf('build a.vdb --op coarsen:8 -o out.vdb');
    const found = openvdb(
      `print(json.dumps([vdb.read('out.vdb', 'intensity_' + name).evalMinMax()[0] for name in ('sum', 'min')]))`,
    );
    expect(found).toEqual([701, 100]);
  });

  test('has its mean intensities rounded in a LAS file, and its gaps told in any', async () => {
    put({ 'a.csv': TABLE });
    const build = 'build a.csv --voxel-size 1 --channel height';
    const { stderr } = await voxleaf(`${build} --points mean -o out.las`);
    await voxleaf(`${build} -o out.npz`);
    const found = peer(`
import laspy, numpy as np
las = laspy.read('out.las')
print(json.dumps([las.intensity.tolist(), np.nan_to_num(las.height, nan=-1).tolist(), np.load('out.npz')['height_known'].tolist()]))`);
    expect(found).toEqual([
      [101, 300, 200],
      [4, 9, -1],
      [true, true, false],
    ]);
    expect(stderr).not.toContain('precision');
  });

  test('has its 64-bit identifiers kept, or is told that they are not', async () => {
    put({ 'other.csv': TABLE });
    peer(`
import laspy, numpy as np
las = laspy.create(point_format=6, file_version='1.4')
las.add_extra_dim(laspy.ExtraBytesParams('tree', 'u8'))
las.x, las.y, las.z = [0, 1], [0, 0], [0, 0]
las.tree = np.array([2**60 + 1, 2**60 + 2], 'u8')
las.write('a.las')
print(0)`);
    await voxleaf('build a.las other.csv -o out.las');
    expect(peer(`import laspy\nprint([int(id) - 2**60 for id in laspy.read('out.las').tree[:2]])`)).toEqual([1, 2]);
    expect((await voxleaf('convert a.las out.ply')).stderr).toContain('which round');
    for (const option of ['--channel tree', '--op keep-points:tree=1152921504606846977'])
      expect((await attempt(`build a.las ${option} -o out.npz`)).stderr).toContain('2^53');
  });

  test('is thinned within a solid far too large to have a voxel for each place', async () => {
    put({ 'a.csv': TABLE });
    openvdb(`
grid = vdb.BoolGrid()
grid.fill((0, 0, 0), (4095, 4095, 4095), True)
vdb.write('solid.vdb', [grid])`);
    for (const points of ['nearest', 'mean']) {
      await voxleaf(`build a.csv --voxel-size 1 --op union:solid.vdb --points ${points} -o out.las`);
      expect(peer(`import laspy\nprint(sorted(map(round, laspy.read('out.las').x)))`)).toEqual([0, 1, 5]);
    }
  });
});
