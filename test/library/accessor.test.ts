import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { GRID } from '../../src/formats/nvdb/structs';
import { DATA_TYPES } from '../../src/formats/nvdb/types';
import { indicesToWorld, placedBy } from '../../src/model/placement';
import { useFolder } from '../cli/support';
import { useEngine } from '../engine/support';
import { hasPeers, peer } from '../support/peers';
import { seeded } from '../support/random';
import { hasShared, sharedPath } from '../support/shared';
import { bufferOf, bytesIn, firstGridOf, runAccessor, triplesOf } from './support';

const engine = useEngine();
const hasConverter = !spawnSync('nanovdb_convert', ['--version']).error;
useFolder();

/** `b.x` chooses the question, so that the accessor is compiled once. */
const QUESTIONS = `
  let ijk = vec3i(a.xyz);
  var chosen = grid;
  if (b.y > 0.0) { chosen = nanovdbChannel(grid, u32(b.y) - 1u); }
  if (b.x == 0.0) { return nanovdbSampleVector(chosen, nanovdbToIndex(grid, a.xyz)); }
  return vec4f(f32(nanovdbIsActive(grid, ijk)), f32(nanovdbIndex(grid, ijk)), f32(nanovdbInteger(chosen, ijk)), nanovdbToWorld(grid, a.xyz).x);`;
const RAYS = `
  let ray = nanovdbRay(grid, nanovdbToIndex(grid, a.xyz), nanovdbDirectionToIndex(grid, b.xyz), 0.0, 1e30);
  let hit = nanovdbRaycast(grid, ray);
  return vec4f(vec3f(hit.ijk), select(-1.0, hit.t, hit.isHit));`;

const samples = (image, positions, channel = 0) =>
  runAccessor(
    engine,
    image,
    QUESTIONS,
    positions.map((at) => [...at, 0, 0, channel]),
  );
const lookUps = (image, voxels, channel = 0) =>
  runAccessor(
    engine,
    image,
    QUESTIONS,
    voxels.map((at) => [...at, 0, 1, channel]),
  );

/** World positions in and around the active voxels, at eighths of a voxel. */
function positionsAround(grid, count) {
  const random = seeded(4);
  const { min, max } = grid.bounds;
  const index = () => min.map((low, axis) => random.int(8 * low - 24, 8 * max[axis] + 24) / 8);
  return Array.from({ length: count }, () => placedBy(indicesToWorld(grid), index()));
}

async function expectLikeEngine(path) {
  using loaded = await engine.loadGrids(path);
  const [{ grid }] = loaded;
  using image = bufferOf(engine, await firstGridOf(readFileSync(path)));
  const positions = positionsAround(grid, 400);
  const expected = await engine.sample(grid, positions.flat());
  const found = (await samples(image, positions)).flatMap((value) => value.slice(0, grid.own.components));
  const scale = Math.max(...expected.map(Math.abs));
  expect(new Set(expected).size).toBeGreaterThan(20);
  expect(Math.max(...found.map((value, at) => Math.abs(value - expected[at]))) / scale).toBeLessThan(1e-3);
}

describe.skipIf(!hasConverter || !hasPeers)('in a file that NanoVDB made of an OpenVDB grid', () => {
  function converted(script, ...flags) {
    peer(
      `import openvdb as vdb, numpy as np\nrandom = np.random.default_rng(1)\n${script}\ngrid.name = 'g'\nvdb.write('g.vdb', grids=[grid])`,
    );
    execFileSync('nanovdb_convert', ['-f', ...flags, 'g.vdb', 'g.nvdb']);
    return 'g.nvdb';
  }
  // Whole leaves, since the engine does not keep the quantised background of their inactive voxels.
  const noisy = (type, background, shape, tile) => `
grid = vdb.${type}(${background})
grid.copyFromArray(random.random(${shape}).astype('float32') * 9 - 3, ijk=(-8, -8, -8))
grid.fill((16, 0, 0), (31, 15, 15), ${tile})
grid.transform = vdb.createLinearTransform([[0, .5, 0, 0], [-.4, .3, 0, 0], [0, 0, .25, 0], [3, -2, 1, 1]])`;

  test.each([[], ['--fp4'], ['--fp8'], ['--fp16'], ['--fpN']].map((flags) => [flags]))(
    'floats with %j are sampled as the engine does',
    (flags) => expectLikeEngine(converted(noisy('FloatGrid', 0.5, '(24, 16, 24)', 7), ...flags)),
  );

  test('so are vectors', () =>
    expectLikeEngine(converted(noisy('Vec3SGrid', '(1, 2, 3)', '(24, 16, 24, 3)', '(4, 5, 6)'))));

  test('so is a level set, and rays meet its sphere', async () => {
    const path = converted('grid = vdb.createLevelSetSphere(6, (1, 2, 3), 0.25)');
    await expectLikeEngine(path);
    using image = bufferOf(engine, await firstGridOf(readFileSync(path)));
    const offsets = [0, 2.1, 5.2, 6.2];
    const hits = await runAccessor(
      engine,
      image,
      RAYS,
      offsets.map((y) => [-20, 2 + y, 3, 0, 1, 0, 0]),
    );
    expect(hits.map((hit) => hit[3])).toEqual(
      offsets.map((y) => (y > 6 ? -1 : expect.closeTo(21 - Math.sqrt(36 - y * y), 1))),
    );
  });

  test('tiles of every level hold their values, and stop rays', async () => {
    const script = `grid = vdb.FloatGrid(-1)
for first, width in (8, 8), (128, 128), (-4096, 4096): grid.fill((first, 0, 0), (first + width - 1, width - 1, width - 1), width)`;
    using image = bufferOf(engine, await firstGridOf(readFileSync(converted(script))));
    const along = [9, 200, -77, 20, 300, 5000];
    expect(
      (
        await samples(
          image,
          along.map((x) => [x, 1, 1]),
        )
      ).map(([value]) => value),
    ).toEqual([8, 128, 4096, -1, -1, -1]);
    const hits = await runAccessor(engine, image, RAYS, [
      [2, 3, 4, 0, 1],
      [20, 3, 4, 0, 1],
      [2, 3, 4, 0, -2],
      [300, 3, 4, 0, 1],
    ]);
    expect(hits).toEqual(
      [
        [8, 3, 4, 5.5],
        [128, 3, 4, 107.5],
        [-1, 3, 4, 1.25],
        [0, 0, 0, -1],
      ].map((hit) => hit.map((value) => expect.closeTo(value))),
    );
  });
});

describe.skipIf(!hasShared)('in public files', () => {
  test.each(['test_grid.nvdb', 'test_vec_grid.nvdb'])('%s is sampled as the engine does', (name) =>
    expectLikeEngine(sharedPath('corpus', name)),
  );
});

test('an index grid gives the row of each voxel, and its channels their values', async () => {
  const random = seeded(5);
  const ijk = Int32Array.from({ length: 3 * 1500 }, () => random.int(-6, 9));
  const channels = [
    { name: 'heat', values: Float32Array.from({ length: 1500 }, random) },
    { name: 'part', type: 'i32', values: Int32Array.from({ length: 1500 }, () => random.int(-99, 99)) },
  ];
  using grid = await engine.fromVoxels(ijk, { channels, voxelSize: 0.5 });
  using image = await engine.toGpuBuffer(grid, { preset: 'channels' });
  const [voxels, parts] = [triplesOf(await engine.readVoxels(grid)), await engine.readChannel(grid, 'part')];
  expect(await lookUps(image.buffer, [...voxels, [10, 0, 0], [-9000, 0, 0]], 2)).toEqual([
    ...voxels.map(([x], rank) => [1, rank + 1, parts[rank], x / 2]),
    [0, 0, 0, 5],
    [0, 0, 0, -4500],
  ]);
  const positions = positionsAround(grid, 100);
  const expected = await engine.sample(grid, positions.flat(), { channel: 'heat' });
  expect((await samples(image.buffer, positions, 1)).map(([value]) => value)).toEqual(
    [...expected].map((value) => expect.closeTo(value, 5)),
  );
});

test.each([
  ['Double', { stored: 'double' }, Float32Array.of(-1.25, 3e-20), [-1.25, Math.fround(3e-20)]],
  ['Int16', { stored: 'int16' }, Int32Array.of(-300, 7), [-300, 7]],
  ['Int32', {}, Int32Array.of(-70_000, 7), [-70_000, 7]],
  ['Int64', { stored: 'int64' }, Int32Array.of(-3, 70_000), [-3, 70_000]],
  ['Boolean', { stored: 'bool' }, Uint32Array.of(0, 1), [0, 1]],
  ['RGBA8', { semantic: 'color' }, Uint32Array.of(0xff0000ff, 0xff00ff00), [1, 0]],
])('a grid of %s is read as floats', async (type, schema, values, expected) => {
  const voxels = [
    [1, 2, 3],
    [1, 2, 4],
  ];
  const channels = [{ name: 'value', isOwn: true, ...schema, values }];
  using grid = await engine.fromVoxels(Int32Array.from(voxels.flat()), { channels });
  using image = await engine.toGpuBuffer({ grid, isFromFile: true });
  expect(DATA_TYPES[new DataView(await bytesIn(engine, image.buffer, GRID.bytes)).getUint32(GRID.type, true)]).toBe(
    type,
  );
  expect((await samples(image.buffer, voxels)).map(([value]) => value)).toEqual(expected);
});
