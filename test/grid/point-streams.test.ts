import { describe, expect, test } from 'vitest';
import { buildBillion } from '../../bench/billion';
import { indexImage } from '../../src/formats/nvdb/image/index-image';
import { channelSchema, COLOR } from '../../src/model/channel';
import { createLattice, worldOf } from '../../src/model/lattice';
import { PointCloud } from '../../src/ops/points/cloud';
import { gridFromVoxels } from '../../src/ops/points/from-voxels';
import { pointsOfCloud } from '../../src/ops/points/grid-points';
import { loadPoints } from '../../src/ops/points/load';
import { nearestVoxels } from '../../src/ops/points/nearest';
import { previewCloud } from '../../src/ops/points/preview';
import { roomFor } from '../../src/ops/points/residency';
import { shardsOf } from '../../src/ops/points/shards';
import { voxelizeStream } from '../../src/ops/points/stream';
import { voxelPoints } from '../../src/ops/points/voxel-points';
import { voxelize } from '../../src/ops/points/voxelize';
import { survivingFeed } from '../../src/ops/trail/feed';
import { survivorsOf } from '../../src/ops/trail/survivors';
import { Grid } from '../../src/tree/grid';
import { cloudOf, gridOf, useGpu, voxelsOf } from '../support/gpu';
import { clip } from '../support/operations';
import { batchedSource, bytesOf, doubles, onSphere, singles, worldPoints } from '../support/points';
import { seeded } from '../support/random';
import { add, clumps, dilated, inFileOrder, offsetsIn } from '../support/reference';

const context = useGpu();
const random = seeded(11);
const indexBytes = (grid) => bytesOf(indexImage(context.gpu, grid, { name: '' }));

async function joined(sources) {
  const clouds = await Promise.all(sources.map((source) => loadPoints(context.gpu, source)));
  const cloud = PointCloud.join(clouds);
  for (const part of clouds) part[Symbol.dispose]();
  return cloud;
}

/** The points that lie in a grid, of one source after another. */
function survivorsIn(grid, points) {
  const owned = new DisposableStack();
  const survivors = survivorsOf(context.gpu, { points, actions: [{ kind: 'sift', after: grid }] }, grid, owned);
  return {
    async *batches() {
      for (const each of survivors) yield* survivingFeed(context.gpu, each).batches();
    },
    [Symbol.dispose]: () => owned.dispose(),
  };
}

async function contentsOf(source) {
  const [points, attributes] = [[], []];
  for await (const batch of source.batches()) {
    points.push(...worldPoints(batch.coordinates));
    attributes.push(...(batch.attributes ?? []));
  }
  return { points, attributes };
}

test.each([
  { around: [0, 0, 0], size: 0.1, origin: [0.25, -1.5, 3] },
  { around: [515368, -4918340, 2322], size: 0.02, origin: undefined },
])(
  'the eight nearest voxels are exact at and beside voxel centres around $around',
  async ({ around, size, origin }) => {
    const nearCentre = (axis) =>
      (around[axis] + (origin?.[axis] ?? 0) + random.int(-99, 99) * size) *
      (1 + random.int(-1, 1) * 2 ** -random.int(22, 53));
    const exact = Array.from({ length: 500 }, () => [0, 1, 2].map(nearCentre));
    for (const coordinates of [doubles(exact), singles(exact)]) {
      using cloud = await loadPoints(context.gpu, batchedSource(coordinates));
      using grid = await nearestVoxels(context.gpu, cloud, createLattice(size, origin));
      const { anchor, shift } = grid.lattice;
      const lowest = worldPoints(coordinates).map((point) =>
        point.map((position, axis) => Math.floor((position - anchor[axis]) * (1 / size)) - shift[axis]),
      );
      expect(await voxelsOf(context.gpu, grid)).toEqual(inFileOrder(dilated(lowest, offsetsIn([0, 0, 0], [1, 1, 1]))));
    }
  },
);

test('integer coordinates become those voxels of the lattice', async () => {
  const voxels = [...clumps(random), [2 ** 31 - 1, -(2 ** 31), 0]];
  const lattice = createLattice([0.1, 0.2, 0.3], [1, 2, 3]);
  using grid = await gridFromVoxels(context.gpu, Int32Array.from([...voxels, ...voxels].flat()), lattice);
  expect(grid.lattice).toEqual(lattice);
  expect(await voxelsOf(context.gpu, grid)).toEqual(inFileOrder(voxels));
  await expect(gridFromVoxels(context.gpu, Float32Array.of(0.5, 0, 0), lattice)).rejects.toThrow(/Int32Array/);
});

describe('a streamed build', () => {
  // The shards lie on both sides of the index at which a lattice shifts.
  const first = doubles([
    ...onSphere(random, 500, 9),
    ...Array(200).fill([NaN, 0, 0]),
    ...onSphere(random, 500, 9, [6e5, 0, 0]),
  ]);
  const second = singles(onSphere(random, 400, 9, [6e5, 3, 0]));
  const sourcesIn = (batchRecords) => [first, doubles([]), second].map((part) => batchedSource(part, batchRecords));

  test.each([
    [100, 1, false],
    [70, 333, false],
    [1000, undefined, false],
    [250, 500, true],
  ])(
    'gives the bytes of a resident one: batches of %s, shards of %s, nearest %s',
    async (batchRecords, shardRecords, nearest) => {
      const { gpu } = context;
      const progress = [];
      using cloud = await joined(sourcesIn(Infinity));
      using resident = await (nearest ? nearestVoxels : voxelize)(gpu, cloud, createLattice(0.5));
      const options = { shardRecords, nearest, onProgress: (fraction) => progress.push(fraction) };
      using streamed = await voxelizeStream(gpu, sourcesIn(batchRecords), createLattice(0.5), options);
      expect((await indexBytes(streamed.grid)).equals(await indexBytes(resident))).toBe(true);
      expect(streamed).toMatchObject({ points: 1400, skipped: 200, bounds: cloud.bounds });
      expect(progress).toEqual(progress.toSorted((a, b) => a - b));
      expect(progress.at(-1)).toBe(1);
    },
  );

  test('of nothing is empty', async () => {
    using streamed = await voxelizeStream(context.gpu, [batchedSource(doubles([[NaN, 0, 0]]))], createLattice(1));
    expect([streamed.grid.voxelCount, streamed.skipped]).toEqual([0, 1]);
  });

  test('holds a small part of the points at a time', async () => {
    const { gpu, memory } = context;
    const source = batchedSource({ format: 'f32', xyz: new Float32Array(3e6).map(() => random() * 30) }, 25_000);
    memory.resetPeak();
    using streamed = await voxelizeStream(gpu, [source], createLattice(1), { shardRecords: 50_000 });
    expect(streamed.points).toBe(1e6);
    expect(memory.peakBytes).toBeLessThan(12e6 / 4);
  });

  test("of the benchmark's generated hills has its known count", async () => {
    expect(await buildBillion(context.gpu, 160_001)).toMatchObject({ points: 160_001, voxels: 10_001 });
  });

  test('numbers records across shards, and scales colour by the whole source', async () => {
    const colored = (brightBatch) =>
      batchedSource(second, 200, {
        info: { hasColor: true },
        extra: (start, count) => ({
          attributes: new Uint32Array(count * 3),
          mayBeEightBitColor: start !== brightBatch,
        }),
      });
    const seen = [];
    for await (const { chunks } of shardsOf(context.gpu, [colored(200), colored(-1)], {
      shardRecords: 200,
      attributes: true,
    })) {
      seen.push(`${chunks[0].firstRecord} x${chunks[0].colorScale}`);
    }
    expect(seen).toEqual(['0 x1', '200 x1', '400 x257', '600 x257']);
  });

  test('has a preview of evenly spaced records', async () => {
    const { gpu } = context;
    using preview = await previewCloud(gpu, sourcesIn(70), { maxPoints: 300 });
    using cloud = await joined(sourcesIn(Infinity));
    expect(preview).toMatchObject({ stride: 8, points: 1400, skipped: 200, bounds: cloud.bounds });
    using grid = await voxelize(gpu, preview.cloud, createLattice(4));
    using shown = survivorsIn(grid, pointsOfCloud(preview.cloud));
    const wanted = [first, second].flatMap(worldPoints).filter(([x], record) => record % 8 === 0 && !Number.isNaN(x));
    expect((await contentsOf(shown)).points).toEqual(wanted);
  });

  test('is chosen when the points would take over half the budget', () => {
    const las = { info: { format: 'LAS 1.4', records: 1e8, hasIntensity: true }, bytes: 3e9 };
    expect([roomFor([las]), roomFor([las, las]), roomFor([las], 1e9)]).toEqual([4.8e9, 9.6e9, 6.8e9]);
    expect(roomFor([{ info: { format: 'XYZ' }, bytes: 1e10 }])).toBe(3e10);
  });
});

test('surviving points keep their coordinates, attributes and order, resident or streamed', async () => {
  const { gpu } = context;
  const scaled = {
    format: 'i32',
    xyz: new Int32Array(900).map(() => random.int(-999, 999)),
    scale: [0.01, 0.01, 0.01],
    offset: [0.5, 0, 0],
  };
  const plain = doubles([[NaN, 0, 0], ...onSphere(random, 200, 5)]);
  const stored = (record) => [(record & 255) | (7 << 16), 255 | (record << 16), record];
  const extra = (start, count) => ({
    attributes: Uint32Array.from(Array.from({ length: count }, (_, i) => stored(start + i)).flat()),
    mayBeEightBitColor: true,
  });
  const sources = [batchedSource(scaled, 64, { info: { hasColor: true }, extra }), batchedSource(plain)];
  using cloud = await joined(sources);
  using whole = await voxelize(gpu, cloud, createLattice(1));
  using half = await clip(gpu, whole, { min: [0, -99, -99], max: [99, 99, 99] });
  const all = [scaled, plain].flatMap(worldPoints);
  const records = [...all.keys()].filter((record) => all[record][0] >= -0.5);
  const wanted = {
    points: records.map((record) => all[record]),
    attributes: records.flatMap((record) => (record < 300 ? stored(record) : [])),
  };
  using resident = survivorsIn(half, pointsOfCloud(cloud));
  using streamed = survivorsIn(half, { sources, sharding: { shardRecords: 128 } });
  for (const source of [resident, resident, streamed]) expect(await contentsOf(source)).toEqual(wanted);
});

test('voxel points are the centres by rank, with the channels as attributes', async () => {
  const { gpu } = context;
  using bare = await gridOf(
    gpu,
    clumps(random).map((voxel) => add(voxel, [1e7, 0, 0])),
    createLattice([1, 2, 0.5]),
  );
  const ranks = new Uint32Array(bare.voxelCount).map((_, rank) => rank);
  using colors = gpu.holding(ranks.map((rank) => 0xff030200 | (rank & 255)));
  using classes = gpu.holding(ranks);
  const channels = [
    { ...COLOR, values: colors },
    { ...channelSchema({ name: 'class', type: 'u32', semantic: 'label' }), values: classes },
  ];
  using grid = new Grid({ ...bare, channels });
  const source = voxelPoints(gpu, grid, { name: 'voxels' });
  expect(source.info).toMatchObject({
    records: ranks.length,
    hasColor: true,
    hasClassification: true,
    hasIntensity: false,
  });
  expect(await contentsOf(source)).toEqual({
    points: (await voxelsOf(gpu, grid)).map((voxel) => worldOf(grid.lattice, voxel)),
    attributes: [...ranks].flatMap((rank) => [(rank & 255) * 257 + 0x0202_0000, 0x0303 + rank * 65536, 0]),
  });
  using none = await cloudOf(gpu, []);
  using empty = await voxelize(gpu, none, createLattice(1));
  const nothing = voxelPoints(gpu, empty, { name: '' });
  expect((await contentsOf(nothing)).points).toEqual([]);
});
