import { readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { importFiles } from '../../src/engine/import';
import { EMPTY_RECIPE } from '../../src/engine/recipe';
import { createStep } from '../../src/engine/steps/step';
import { writeContainer } from '../../src/formats/nvdb/container';
import { blob, CUBE_OBJ, plyOf, projectOf, sized } from '../engine/support';
import { buildGrid } from '../nvdb/build-grid';
import { collect, openBytes, sourceOf, temporaryFile } from '../nvdb/support';
import { hasPeers, peer } from '../support/peers';
import { seeded } from '../support/random';
import { useExports, withSteps } from '../values/exporting';

const { engine, exported } = useExports();
const opened = (name, bytes, settings) =>
  importFiles(EMPTY_RECIPE, [{ name, bytes }], { settings, separate: 'volumes' });
const headersOf = async (bytes) => (await openBytes(bytes)).grids.map(({ header }) => header);

const RANDOM_VOLUMES = `
import openvdb as vdb, random
random.seed(int(sys.argv[2]))
number = lambda: random.choice([random.uniform(-9, 9), random.randint(-64, 64) / 8])
makers = {vdb.FloatGrid: number, vdb.Vec3SGrid: lambda: (number(), number(), number()), vdb.BoolGrid: lambda: random.random() < 0.5}
grids = [vdb.createLevelSetSphere(2.5, center=(3, 3, 3), voxelSize=0.25, halfWidth=2)]
for kind, make in list(makers.items()) * 2:
    grid = kind(make())
    for span in (4096, 128, 128, 8, 8, 8, 8):
        low = [span * random.randint(0, 2) for _ in range(3)]
        grid.fill(low, [at + span - 1 for at in low], make(), random.random() < 0.6)
    for _ in range(40):
        accessor, ijk = grid.getAccessor(), [random.randint(0, 20) for _ in range(3)]
        (accessor.setValueOn if random.random() < 0.7 else accessor.setValueOff)(ijk, make())
    grid.transform = vdb.createLinearTransform(random.uniform(0.1, 2))
    if random.random() < 0.6: grid.transform.postRotate(random.random(), vdb.Axis.Y)
    if random.random() < 0.3: grid.transform.postShear(0.3, vdb.Axis.X, vdb.Axis.Z)
    if random.random() < 0.7: grid.transform.postTranslate((number(), number(), number()))
    grid.saveFloatAsHalf = kind != vdb.BoolGrid and len(grids) > 3
    grid.updateMetadata({'author': 'Ada é', 'frame': 12, 'gain': 0.1, 'isFinal': True, 'corner': (1, 2, 3)})
    grids.append(grid)
grids[1].gridClass, grids[2].gridClass, grids[2].vectorType = vdb.GridClass.FOG_VOLUME, vdb.GridClass.STAGGERED, vdb.VectorType.COVARIANT
for index, grid in enumerate(grids): grid.name = 'field%d' % index
vdb.write(sys.argv[1], grids=grids, metadata={'shot': 'A'})`;

const DESCRIBE = `
import openvdb as vdb, hashlib
def describe(path):
    grids, shared = vdb.readAll(path)
    return [shared] + [[
        grid.valueTypeName, grid.background, grid.activeVoxelCount(), grid.evalActiveVoxelBoundingBox(),
        {key: value for key, value in grid.metadata.items() if not key.startswith('file_')},
        [grid.transform.indexToWorld(at) for at in ((0, 0, 0), (1, 0, 0), (0, 1e9, 0), (7, 5, 3))],
        hashlib.md5(repr(sorted((item.min, item.max, item.active, item.value) for items in (grid.citerOnValues(), grid.citerOffValues())
            for item in items if item.active or item.value != grid.background)).encode()).hexdigest(),
    ] for grid in grids]
print(json.dumps([describe(path) for path in sys.argv[1:]], default=lambda vector: list(vector)))`;

test.skipIf(!hasPeers).each([
  [1, 'blosc'],
  [2, 'zip'],
])('random volumes of seed %d pass through both formats with %s, and OpenVDB reads the same', async (seed, codec) => {
  using file = temporaryFile('in.vdb');
  peer(RANDOM_VOLUMES, file.path, `${seed}`);
  const source = await opened('in.vdb', readFileSync(file.path));
  const between = await exported(source, { codec });
  const results = [
    await exported(source, { format: 'vdb' }),
    await exported(await opened('a.nvdb', between.bytes), { format: 'vdb', codec }),
  ];
  expect([between, ...results].flatMap(({ losses, notices }) => [...losses, ...notices])).toEqual([]);
  const paths = results.map(
    ({ bytes }, index) => (writeFileSync(`${file.path}${index}`, bytes), `${file.path}${index}`),
  );
  const [original, direct, throughNvdb] = peer(DESCRIBE, file.path, ...paths);
  expect(direct).toEqual(original);
  expect(throughNvdb).toEqual(original);
});

test('a root tile takes under a kilobyte', async () => {
  const grid = buildGrid({ gridClass: 'FogVolume', entries: [{ ijk: [0, 0, 0], span: 4096, value: 0.5 }] });
  const project = await opened('tile.nvdb', await collect(writeContainer([sourceOf(grid)])));
  expect((await exported(project, { format: 'vdb' })).bytes.length).toBeLessThan(1024);
  expect(await headersOf((await exported(project, {})).bytes)).toMatchObject([
    { type: 'Float', voxels: 4096 ** 3, uppers: 0 },
  ]);
});

test('BLOSC joins the pieces of a large grid, even those that do not shrink', async () => {
  const random = seeded(3);
  const data = Buffer.from(
    new Uint32Array(2.3 * 2 ** 20 + 0.2).map((_, at) => (at < 2 ** 21 ? random.int(0, 2 ** 32 - 1) : at)).buffer,
  );
  const block = {
    name: 'noise',
    valueCount: data.length,
    valueSize: 1,
    semantic: 'Unknown',
    dataClass: 'Unknown',
    dataType: 'Unknown',
    data,
  };
  const grid = sourceOf(buildGrid({ blind: [block] }));
  const [plain, packed] = [
    await collect(writeContainer([grid])),
    await collect(writeContainer([grid], { codec: 'blosc' })),
  ];
  expect(packed.length).toBeLessThan(plain.length - 2 ** 19);
  expect((await collect(writeContainer((await openBytes(packed)).grids))).equals(plain)).toBe(true);
});

test('densities that were exported tile by tile join to those of one build', async () => {
  const tile = (name, xs, each) => ({ name, bytes: plyOf(xs.flatMap((x) => Array(each).fill([x, 0, 0]))) });
  const tiles = [tile('sparse.ply', [0, 1, 2], 1), tile('dense.ply', [2, 3, 4, 5], 10)];
  const vdbOf = async (inputs) => {
    const project = await importFiles(EMPTY_RECIPE, inputs, { settings: { resolution: sized(1) } });
    return { name: `${inputs[0].name}.vdb`, bytes: (await exported(project, { format: 'vdb' })).bytes };
  };
  using joined = await engine.loadGrids(await vdbOf([await vdbOf([tiles[0]]), await vdbOf([tiles[1]])]));
  using whole = await engine.loadGrids(await vdbOf(tiles));
  const values = await engine.readChannel(joined[0].grid, 'value');
  expect([...values]).toEqual([1, 1, 11, 10, 10, 10].map((count) => expect.closeTo(count / 15, 6)));
  expect(values).toEqual(await engine.readChannel(whole[0].grid, 'value'));
  expect(joined[0].grid.metadata.density_full_count).toBe(15);
});

test.each([{}, { preset: 'renderer' }])(
  "with %j, a simulation's fields keep their names, and old readers and Warp find each",
  async (settings) => {
    const field = (name, type, value) => sourceOf(buildGrid({ name, type, entries: [{ ijk: [0, 0, 0], value }] }));
    const fields = [
      field('temperature', 'Float', 1500),
      field('density', 'Float', 0.5),
      field('vel', 'Vec3f', [1, 2, 3]),
    ];
    const { bytes, losses } = await exported(
      await opened('smoke.nvdb', await collect(writeContainer(fields))),
      settings,
    );
    const found = (await headersOf(bytes)).map(
      ({ name, type, index, count }) => `${name} ${type} ${index} of ${count}`,
    );
    expect([found, losses]).toEqual([['temperature Float 0 of 3', 'density Float 0 of 2', 'vel Vec3f 0 of 1'], []]);
  },
);

describe('the default type', () => {
  const paint = createStep('edit', {
    edit: { kind: 'paint', shape: 'cube', radius: 99, path: [[0, 0, 0]], color: [255, 0, 0] },
  });

  test('is an index grid for a cloud, with its colours once it is painted', async () => {
    const cloud = await projectOf(blob(50));
    expect((await exported(cloud, {})).bytes.equals((await exported(cloud, { type: 'index' })).bytes)).toBe(true);
    const painted = withSteps(cloud, [paint]);
    const { bytes, losses } = await exported(painted, {});
    using grids = await engine.loadGrids({ name: 'painted.nvdb', bytes });
    expect([(await headersOf(bytes))[0].type, losses]).toEqual(['OnIndex', []]);
    expect(new Set(await engine.readChannel(grids[0].grid, 'color'))).toEqual(new Set([0xff0000ff]));
    expect((await exported(painted, { type: 'index' })).losses).toEqual([
      expect.stringContaining('leaves out its colours'),
    ]);
    expect((await exported(await opened('painted.nvdb', bytes), {})).bytes.equals(bytes)).toBe(true);
  });

  test('keeps what the library painted', async () => {
    using cloud = await engine.loadPoints({ name: 'scan.ply', bytes: plyOf(blob(50)) });
    using grid = await engine.voxelize(cloud, { voxelSize: 1 });
    using painted = await engine.edit(grid, [paint.params.edit]);
    const [{ blind }] = await headersOf(await collect(engine.writeNvdb(painted)));
    expect(blind.map(({ name }) => name)).toEqual(['color', 'voxleaf_metadata']);
  });

  test('is a level set for distances', async () => {
    const cube = await opened('cube.obj', Buffer.from(CUBE_OBJ), { resolution: sized(1), mode: 'sdf' });
    expect(await headersOf((await exported(cube, {})).bytes)).toMatchObject([{ name: 'cube', gridClass: 'LevelSet' }]);
  });

  test.each([{}, { type: 'density' }, { preset: 'renderer' }])(
    'with %j leaves our own Houdini export where it is',
    async (settings) => {
      const survey = await opened('scan.ply', plyOf(blob(200, [300100, 4851100, 400])), { resolution: sized(0.5) });
      const first = await exported(survey, { format: 'vdb', preset: 'renderer', up: 'y' });
      const again = await exported(await opened('scan.vdb', first.bytes), { format: 'vdb', ...settings });
      expect(again.originShift).toEqual(first.originShift);
      using before = await engine.loadGrids({ name: 'a.vdb', bytes: first.bytes });
      using after = await engine.loadGrids({ name: 'b.vdb', bytes: again.bytes });
      const facts = ({ name, grid }) => [name, grid.bounds, grid.metadata];
      expect(after.map(facts)).toEqual(before.map(facts).slice(0, settings.type ? 1 : 2));
      expect(again.losses).toEqual(settings.type ? ['density: This file leaves out its colours.'] : []);
    },
  );
});
