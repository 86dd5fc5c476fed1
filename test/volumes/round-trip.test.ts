import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { decodeGrid } from '../../src/formats/nvdb/decode';
import { readVdb } from '../../src/formats/vdb/read';
import { commandLine, put, useFolder } from '../cli/support';
import { useEngine } from '../engine/support';
import { openBytes, sourceOf } from '../nvdb/support';
import { hasPeers } from '../support/peers';
import { describedFiles, openvdb } from './openvdb';
import { plainVdb } from './plain-vdb';

const { voxleaf } = commandLine(useEngine());
useFolder();

const FIRST_SEED = Number(process.env.VOLUME_SEED ?? 1);
const SEEDS = Array.from({ length: Number(process.env.VOLUME_ROUNDS ?? 6) }, (_, round) => FIRST_SEED + round);

const RANDOM_VOLUMES = `
def transform(r):
    size = r.choice([1, 0.1, 0.037, 250])
    result = vdb.createLinearTransform(size)
    if r.random() < 0.3: result.preScale((1, r.uniform(0.5, 2), r.choice([3, -1])))
    if r.random() < 0.4: result.preRotate(r.uniform(0, 6), r.choice([vdb.Axis.X, vdb.Axis.Y, vdb.Axis.Z]))
    if r.random() < 0.2: result.preShear(r.uniform(-1, 1), vdb.Axis.X, vdb.Axis.Z)
    if r.random() < 0.6: result.postTranslate(tuple(r.uniform(-1, 1) * r.choice([1, 5e6]) for _ in range(3)))
    return result

def scattered(r):
    number = lambda: r.choice([r.uniform(-1, 1), r.uniform(-2000, 2000), float(r.randint(-3, 3))])
    kind, value = r.choice([
        (vdb.FloatGrid, number), (vdb.FloatGrid, number), (vdb.BoolGrid, lambda: r.random() < 0.5),
        (vdb.Vec3SGrid, lambda: (number(), number(), number()))])
    grid = kind(value()) if r.random() < 0.6 else kind()
    others = [grid.background, value(), value(), value()]
    if kind is vdb.FloatGrid: others += [-grid.background or 1.0] * 2
    centre = [r.choice([300, -300, 2 ** 21 + 300]) for _ in range(3)]
    for span in r.choices([4096, 128, 8, 8, 5], k=r.randint(0, 5)):
        low = tuple((at // span + r.randint(-1, 1)) * span for at in centre)
        active = r.random() < 0.5
        grid.fill(low, tuple(at + span - 1 for at in low), value() if active else r.choice(others), active)
    accessor = grid.getAccessor()
    for _ in range(r.choice([0, 3, 300])):
        ijk = tuple(at + r.randint(-9, 9) for at in centre)
        if r.random() < 0.8: accessor.setValueOn(ijk, value())
        else: accessor.setValueOff(ijk, r.choice(others))
    if kind is vdb.FloatGrid and r.random() < 0.4: grid.gridClass = vdb.GridClass.FOG_VOLUME
    if kind is vdb.Vec3SGrid and r.random() < 0.5:
        grid.gridClass = vdb.GridClass.STAGGERED
        grid['vector_type'] = 'contravariant relative'
    return grid

def volume(r, name):
    grid = scattered(r) if r.random() < 0.8 else vdb.createLevelSetSphere(r.uniform(2, 14), center=(50, -50, 50))
    grid.name, grid.transform = name, transform(r)
    if r.random() < 0.25: grid.saveFloatAsHalf = True
    entries = dict(
        author='Zoë "Z"', creator='Houdini', frame=24, big=2 ** 40 + 1, time=1 / 3, is_local_space=True,
        cell=(1, 2, 3), wind=(0.1, 0.2, 0.3), uv=(0.5, 0.25), turn=(0.5, 0.1, 0.2, 0.3))
    for key in r.sample(sorted(entries), r.randint(0, 5)): grid[key] = entries[key]
    return grid

for seed in sys.argv[1:]:
    r = random.Random(int(seed))
    names = r.sample(['density', 'temperature', 'vel', 'Cd', 'color', 'surface', 'distance', 'flame é', 'value'], r.randint(1, 4))
    vdb.write(f'in/{seed}.vdb', grids=[volume(r, name) for name in names], metadata=r.choice([{}, dict(shot='a', take=2)]))`;

const ROUTES = ['direct', 'back'];

/** Takes each file of `in` to `direct` as a .vdb, and to `back` through a .nvdb. */
async function convertAll() {
  for (const paths of ['in direct/{name}.vdb', 'in nano/{name}.nvdb', 'nano back/{name}.vdb'])
    expect((await voxleaf(`convert --each ${paths}`)).stderr).toBe('');
}

/** The types of metadata, which Python does not show. */
const metadataOf = async (path) => (await readVdb(sourceOf(readFileSync(path)), path)).map(({ metadata }) => metadata);

test.skipIf(!hasPeers)('random volumes that OpenVDB wrote come back the same through both formats', async () => {
  mkdirSync('in');
  openvdb(RANDOM_VOLUMES, ...SEEDS.map(String));
  await convertAll();
  const files = describedFiles(...SEEDS.flatMap((seed) => ['in', ...ROUTES].map((folder) => `${folder}/${seed}.vdb`)));
  for (const seed of SEEDS) {
    const original = files.shift();
    await voxleaf(`validate nano/${seed}.nvdb`);
    for (const route of ROUTES) {
      const path = `${route}/${seed}.vdb`;
      expect.soft(files.shift(), path).toEqual(original);
      expect.soft(await metadataOf(path), path).toEqual(await metadataOf(`in/${seed}.vdb`));
    }
  }
});

describe("the types that OpenVDB's Python module lacks", () => {
  const metadata = [
    ['gain', 'float', new Uint8Array(Float32Array.of(0.1).buffer)],
    ['void', 'double', new Uint8Array(Float64Array.of(NaN).buffer)],
    ['latin', 'string', Uint8Array.of(0x63, 0xe9)],
    ['pose', 'mat4s', new Uint8Array(Float32Array.from({ length: 16 }, (_, at) => at / 3).buffer)],
    ['private', 'studio_blob', Uint8Array.of(0, 255, 7)],
  ];
  const GRIDS = [
    { type: 'double', background: 0.1, values: [Math.PI, -0.1, 1e300, 1 + 2 ** -40], metadata },
    { type: 'int32', background: -1, values: [2 ** 31 - 1, 1, -(2 ** 31), 7] },
    { type: 'int64', background: 2n ** 60n + 1n, values: [2n ** 63n - 1n, 5n, -(2n ** 53n) - 1n, 0n] },
    { type: 'int64', name: 'small', background: 0n, values: [-4n, 5n] },
    {
      type: 'vec3d',
      background: [0.1, 0.2, 0.3],
      values: [
        [1 / 3, 2, 1e-320],
        [0, 0, 0],
      ],
    },
    { type: 'mask', background: 0, values: [1, 0, 1] },
    {
      type: 'vec3i',
      background: [1, 2, 3],
      values: [
        [2 ** 31 - 1, -1, 2 ** 24 + 1],
        [4, 5, 6],
      ],
    },
    { type: 'half', background: 0x3c00, values: [0x0001, 0xbc00, 0x7bff, 0x3555] },
  ].map((grid) => ({ name: grid.type, ...grid }));
  const read = (path) => readVdb(sourceOf(readFileSync(path)), path);

  test('are read exactly', async () => {
    const [double, int32, int64, small, , mask, , half] = await readVdb(sourceOf(plainVdb(GRIDS)), 'in.vdb');
    const exact = (Type, { channels }) => [...new Type(channels[0].exact.values.slice().buffer)];
    expect(exact(Float64Array, double)).toEqual([Math.PI, 1e300]);
    expect(exact(BigInt64Array, int64)).toEqual([2n ** 63n - 1n, -(2n ** 53n) - 1n]);
    expect([int32, small, half].map(({ channels }) => [channels[0].stored, ...channels[0].values])).toEqual([
      [undefined, 2 ** 31 - 1, -(2 ** 31)],
      ['int64', -4],
      ['half', 2 ** -24, 65504],
    ]);
    expect([mask.channels, mask.tiles.map(({ span }) => span)]).toEqual([[], [8, 128, 4096]]);
    expect(double.inside.map(({ span }) => span)).toEqual([1, 8, 128, 4096]);
    expect(double.metadata).toMatchObject(
      Object.fromEntries(metadata.map(([key, type, bytes]) => [key, { type, bytes }])),
    );
  });

  test('come back the same through both formats', async () => {
    mkdirSync('in');
    put({ 'in/all.vdb': plainVdb(GRIDS) });
    await convertAll();
    for (const route of ROUTES) expect.soft(await read(`${route}/all.vdb`), route).toEqual(await read('in/all.vdb'));
  });

  test.skipIf(spawnSync('nanovdb_convert', ['--version']).error)(
    "are the same to NanoVDB's own converter",
    async () => {
      async function converted(path) {
        const { status, stderr } = spawnSync('nanovdb_convert', ['-f', path, 'theirs.nvdb'], { encoding: 'utf8' });
        expect(status, stderr).toBe(0);
        const { grids } = await openBytes(readFileSync('theirs.nvdb'));
        return valuesOf(await Promise.all(grids.map((grid) => decodeGrid(grid))));
      }
      // It keeps no metadata.
      const valuesOf = (grids) => Object.fromEntries(grids.map(({ metadata, ...grid }) => [grid.name, grid]));
      mkdirSync('in');
      // That release converts neither these vectors nor half floats.
      put({ 'in/all.vdb': plainVdb(GRIDS.filter(({ type }) => !/vec|half/.test(type))) });
      await convertAll();
      const original = valuesOf(await read('in/all.vdb'));
      for (const folder of ['in', ...ROUTES]) expect(await converted(`${folder}/all.vdb`), folder).toEqual(original);
    },
  );
});
