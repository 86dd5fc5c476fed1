import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { readVdb } from '../../src/formats/vdb/read';
import { useEngine } from '../engine/support';
import { buildGrid, expectedVoxels, scatteredEntries } from '../nvdb/build-grid';
import { countVoxels, sharedFile, sourceOf, temporaryFile, voxelsOf, worldVoxelsOf } from '../nvdb/support';
import { hasOpenVdb, python } from '../support/openvdb';
import { seeded } from '../support/random';
import { hasShared } from '../support/shared';
import { vdbOf } from './volume-support';

const engine = useEngine();
const random = seeded(5);
const eighths = () => random.int(-16, 16) / 8;
const inside = (ijk, span, value = -3) => ({ ijk, span, value, active: false });
const distances = [
  ...scatteredEntries(random, 400, eighths),
  { ijk: [-64, 8, 16], span: 8, value: 0.25 },
  // Inside at every level, then a leaf with three inactive values and one with nothing but the inside.
  ...[inside([64, 0, 0], 1), inside([72, 0, 0], 8), inside([256, 0, 0], 128), inside([-8192, 0, 0], 4096)],
  ...[inside([80, 0, 0], 1, 1), inside([80, 0, 1], 1, 2), inside([512, 0, 0], 128, 5)],
  ...Array.from({ length: 512 }, (_, i) => inside([88 + (i >> 6), (i >> 3) & 7, i & 7], 1)),
];
const colors = [
  ...scatteredEntries(random, 300, () => [eighths(), eighths(), eighths()]),
  { ijk: [64, 64, 64], span: 8, value: [1, 2, 3] },
];
const lattice = { voxelSize: [0.5, 0.25, 2], origin: [1, -2, 3] };
const grids = [
  buildGrid({ name: 'surface', gridClass: 'LevelSet', background: 3, entries: distances, voxelSize: [0.1, 0.1, 0.1] }),
  buildGrid({ name: 'color', type: 'Vec3f', entries: colors, ...lattice }),
  buildGrid({ name: 'color', gridClass: 'FogVolume' }),
].map(sourceOf);
const metadata = { corner: [637000.5, 4851000, 0], crs: 'EPSG:2992 é', scale: 0.3048 };
const read = (bytes) => readVdb(sourceOf(bytes), 'in.vdb');

describe.each(['none', 'zip', 'blosc'])('with codec %s', (codec) => {
  test('what we write opens again', async () => {
    const [surface, color, empty] = await read(await vdbOf(engine, grids, { codec, metadata }));
    expect(surface).toMatchObject({
      name: 'surface',
      volumeClass: 'levelSet',
      voxelSize: [0.1, 0.1, 0.1],
      metadata,
    });
    expect(surface.channels[0].rest[0]).toBe(3);
    expect(voxelsOf(surface)).toEqual(expectedVoxels(distances));
    expect(color).toMatchObject({ name: 'color', ...lattice });
    expect(voxelsOf(color)).toEqual(expectedVoxels(colors));
    expect([empty.name, empty.volumeClass, empty.origins.length]).toEqual(['color', 'fog', 0]);
  });

  test.skipIf(!hasOpenVdb)('OpenVDB reads the same voxels, inactive values, transform and metadata', async () => {
    using file = temporaryFile('out.vdb', await vdbOf(engine, grids, { codec, metadata }));
    const probes = [
      [...distances, inside([64, 0, 1], 1, 3), inside([80, 0, 2], 1, 3), inside([9999, 0, 0], 1, 3)],
      colors,
    ];
    const script = `
grids = [vdb.read(sys.argv[1], name) for name in ('surface', 'color[0]', 'color[1]')]
print(json.dumps([dict(
    voxels=grid.activeVoxelCount(), metadata=grid.metadata, world=grid.transform.indexToWorld((1, 2, 3)),
    probes=[grid.getConstAccessor().probeValue(tuple(ijk)) for ijk in places],
) for grid, places in zip(grids, json.loads(sys.argv[2]) + [[]])]))`;
    const [surface, color, empty] = JSON.parse(
      python(script, file.path, JSON.stringify(probes.map((list) => list.map(({ ijk }) => ijk)))),
    );
    expect([surface.probes, color.probes]).toEqual(
      probes.map((list) => list.map(({ value, active = true }) => [value, active])),
    );
    expect([surface.voxels, color.voxels, empty.voxels]).toEqual([400 + 512, 300 + 512, 0]);
    expect(surface.metadata).toMatchObject({ ...metadata, class: 'level set', name: 'surface' });
    expect([surface.world, color.world]).toEqual([
      [0.1, 0.2, 3 * 0.1],
      [1.5, -1.5, 9],
    ]);
  });
});

test.each([
  ['z', 'y', ([x, y, z]) => [x, z, 0 - y]],
  ['y', 'z', ([x, y, z]) => [x, 0 - z, y]],
])('from %s up to %s up, every voxel turns about x, and back on opening', async (from, to, turn) => {
  const bytes = await vdbOf(engine, [grids[1]], { from, up: to });
  const world = (key) => key.split(',').map((index, axis) => lattice.origin[axis] + index * lattice.voxelSize[axis]);
  const expected = Object.entries(expectedVoxels(colors)).map(([key, value]) => [world(key), value]);
  expect(worldVoxelsOf((await read(bytes))[0])).toEqual(Object.fromEntries(expected));
  if (!hasOpenVdb) return;
  using file = temporaryFile('out.vdb', bytes);
  const script = "print(json.dumps(vdb.read(sys.argv[1], 'color').transform.indexToWorld((1, 2, 3))))";
  expect(JSON.parse(python(script, file.path))).toEqual(turn(world('1,2,3')));
});

describe.skipIf(!hasOpenVdb)('files that OpenVDB wrote', () => {
  async function written(script) {
    using file = temporaryFile('in.vdb');
    const stdout = python(`${script}\nvdb.write(sys.argv[1], grids=grids)`, file.path);
    return [await read(readFileSync(file.path)), stdout];
  }

  test('BLOSC, half floats, vectors, booleans, tiles and instances', async () => {
    const [grids, stdout] = await written(`
sphere = vdb.createLevelSetSphere(2.0, center=(1, 2, 3), voxelSize=0.25)
half = sphere.deepCopy()
half.saveFloatAsHalf = True
instance = sphere.copy()
instance.transform = vdb.createLinearTransform(2.0)
vectors, flags = vdb.Vec3SGrid(), vdb.BoolGrid()
vectors.fill((-9, -9, -9), (1, 1, 1), (1, 2.5, -3))
vectors.saveFloatAsHalf = True
flags.fill((0, 0, 0), (8, 7, 7), True)
flags.getAccessor().setValueOn((8, 0, 0), False)
grids = [sphere, half, instance, vectors, flags]
print(json.dumps({'%d,%d,%d' % item.min: [item.value] for item in sphere.citerOnValues()}))`);
    const [sphere, half, instance, vectors, flags] = grids.map(voxelsOf);
    expect(sphere).toEqual(JSON.parse(stdout));
    expect(grids[0]).toMatchObject({ volumeClass: 'levelSet', voxelSize: [0.25, 0.25, 0.25] });
    expect(grids[0].channels[0].rest[0]).toBe(0.75);
    expect(Object.keys(half)).toEqual(Object.keys(sphere));
    expect(Math.max(...Object.keys(half).map((key) => Math.abs(half[key] - sphere[key])))).toBeLessThan(2 ** -11);
    expect([instance, grids[2].voxelSize]).toEqual([sphere, [2, 2, 2]]);
    expect(Object.values(vectors)).toEqual(Array(11 ** 3).fill([1, 2.5, -3]));
    expect([Object.keys(flags).length, flags['0,0,0'], flags['8,0,0'], flags['8,0,1']]).toEqual([576, [1], [0], [1]]);
  });

  test.each([
    ['grids[0].transform = vdb.createFrustumTransform((0, 0, 0), (9, 9, 9), 0.5, 2.0)', 'NonlinearFrustumMap'],
    ['grids.clear()', 'holds no grids'],
  ])('%s is refused', async (change, cause) => {
    await expect(written(`grids = [vdb.FloatGrid()]\n${change}`)).rejects.toThrow(new RegExp(`^in.vdb: .*${cause}`));
  });
});

test.skipIf(!hasShared)("Houdini's sample sphere", async () => {
  const [grid] = await read(sharedFile('corpus/sphere.vdb'));
  expect([grid.name, grid.volumeClass, countVoxels(grid), grid.origins.length / 3]).toEqual([
    'ls_sphere',
    'levelSet',
    270638,
    1451,
  ]);
  const errors = Object.entries(worldVoxelsOf(grid)).map(([key, [value]]) =>
    Math.abs(Math.hypot(...key.split(',')) - 3 - value),
  );
  expect(errors.reduce((a, b) => Math.max(a, b))).toBeLessThan(1e-3);
});
