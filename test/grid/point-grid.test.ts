import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { openInput } from '../../src/engine/open';
import { writeContainer } from '../../src/formats/nvdb/container';
import { losslessEncoding, POINT_ENCODINGS, quantisationError } from '../../src/formats/nvdb/point-grid/encodings';
import { pointGridImage } from '../../src/formats/nvdb/point-grid/image';
import { createLattice } from '../../src/model/lattice';
import { binningOf } from '../../src/ops/points/binned';
import { PointCloud } from '../../src/ops/points/cloud';
import { loadPoints } from '../../src/ops/points/load';
import { voxelize } from '../../src/ops/points/voxelize';
import { collect, sharedFile } from '../nvdb/support';
import { cloudOf, useGpu, voxelsOf } from '../support/gpu';
import { clip } from '../support/operations';
import { batchedSource, doubles, onSphere, singles, worldPoints } from '../support/points';
import { seeded } from '../support/random';
import { assigned } from '../support/reference';
import { hasShared, sharedPath } from '../support/shared';

const context = useGpu();

const cases = hasShared ? JSON.parse(readFileSync(sharedPath('conformance/cases.json'), 'utf8')) : [];

describe.skipIf(!hasShared)("NanoVDB's point grids", () => {
  test.each(cases.filter(({ flags }) => flags.includes('points')))('$name has the same bytes', async (wanted) => {
    const { gpu } = context;
    using cloud = await loadPoints(gpu, (await openInput(sharedPath('conformance', wanted.input))).points);
    using grid = await voxelize(gpu, cloud, createLattice(wanted.voxelSize, wanted.origin));
    using image = await pointGridImage(gpu, grid, cloud, { name: 'grid', encoding: wanted.flags.at(-1) });
    const written = await collect(writeContainer([image], { magic: 'current', checksum: 'full' }));
    expect(written.equals(sharedFile('conformance', wanted.expected))).toBe(true);
  });
});

const ARRAYS = { id: Uint32Array, 64: Float64Array, 32: Float32Array, 16: Uint16Array, 8: Uint8Array };
const arrayOf = (encoding) => ARRAYS[encoding.match(/\d+|^id/)[0]];

function encoded(encoding, point, record, { voxelSize, anchor, origin, shift }) {
  if (encoding === 'id') return [record];
  return point.map((position, axis) => {
    const grid = (position - anchor[axis]) * (1 / voxelSize[axis]);
    const offset = grid - Math.floor(grid + 0.5);
    return {
      world64: position,
      world32: position,
      grid64: grid - shift[axis],
      grid32: Math.fround(position - origin[axis]) * Math.fround(1 / voxelSize[axis]),
      voxel32: offset,
      voxel16: Math.trunc(65535 * (offset + 0.5)),
      voxel8: Math.trunc(255 * (offset + 0.5)),
    }[encoding];
  });
}

/** The records in each voxel of the grid, by rank. */
async function recordsByVoxel(grid, points) {
  const { voxelSize, anchor, shift } = grid.lattice;
  const voxels = await voxelsOf(context.gpu, grid);
  const records = new Map(voxels.map((voxel) => [voxel.map((index, axis) => index + shift[axis]).join(), []]));
  points.forEach((point, record) => records.get(assigned(point, voxelSize, anchor).join())?.push(record));
  return [...records.values()];
}

async function expectPointGrid(grid, cloud, points, options) {
  const byVoxel = await recordsByVoxel(grid, points);
  const numbers = byVoxel.flat().flatMap((record) => encoded(options.encoding, points[record], record, grid.lattice));
  const payload = Buffer.from(arrayOf(options.encoding).from(numbers).buffer);
  using image = await pointGridImage(context.gpu, grid, cloud, { name: 'points', ...options });
  const { leaf, blindMetadata, blindData, size } = image.layout;
  // An odd length cuts points, buckets and tiles.
  const windows = [];
  for (let at = blindData[0]; at < size; at += 50_001) windows.push(await image.read(at, Math.min(50_001, size - at)));
  const padded = Buffer.concat([payload], Math.ceil(payload.length / 32) * 32);
  expect(Buffer.concat(windows).equals(padded), options.encoding).toBe(true);
  expect(image.description.points).toBe(byVoxel.flat().length);

  const leaves = Buffer.from(await image.read(leaf, blindMetadata - leaf));
  const [stored, wanted] = [[], []];
  for (let at = 0, rank = 0, first = 0; at < leaves.length; at += 1120) {
    let count = 0;
    for (let slot = 0; slot < 512; slot++) {
      if ((leaves[at + 16 + (slot >> 3)] >> (slot & 7)) & 1) count += byVoxel[rank++].length;
      if (leaves.readUInt16LE(at + 96 + 2 * slot) !== count) stored.push(`wrong end at slot ${slot}`);
    }
    stored.push(Number(leaves.readBigUInt64LE(at + 80)), Number(leaves.readBigUInt64LE(at + 88)));
    wanted.push(first, count);
    first += count;
  }
  expect(stored).toEqual(wanted);
}

/** Three sources of different formats, with skipped records, points on voxel faces and points on steps of the codes. */
async function mixedCloud(around, size) {
  const random = seeded(7);
  const near = (axis) => {
    const steps = [2, 510, 131070, 1e9][random.int(0, 3)];
    return around[axis] + (random.int(-6, 6) + random.int(0, steps) / steps) * size;
  };
  const scattered = () => Array.from({ length: 1500 }, (_, i) => (i % 97 === 5 ? [NaN, 0, 0] : [0, 1, 2].map(near)));
  const integers = Int32Array.from({ length: 4500 }, () => random.int(-3000, 3000));
  const parts = [
    doubles(scattered()),
    { format: 'i32', xyz: integers, scale: [size / 510, -size / 500, size / 1000], offset: around },
    singles(scattered()),
  ];
  const clouds = [];
  for (const part of parts) clouds.push(await loadPoints(context.gpu, batchedSource(part), { chunkRecords: 777 }));
  const cloud = PointCloud.join(clouds);
  for (const part of clouds) part[Symbol.dispose]();
  return { cloud, points: parts.flatMap(worldPoints), [Symbol.dispose]: () => cloud[Symbol.dispose]() };
}

test.each([
  { around: [0, 0, 0], size: 0.37, origin: [0.25, -1.5, 3] },
  { around: [515368, -4918340, 2322], size: 0.25, origin: undefined },
])(
  'every encoding equals float64 arithmetic around $around, and keeps its error bound',
  async ({ around, size, origin }) => {
    using mixed = await mixedCloud(around, size);
    const { cloud, points } = mixed;
    using grid = await voxelize(context.gpu, cloud, createLattice(size, origin));
    const { lattice } = grid;
    for (const encoding of POINT_ENCODINGS) {
      await expectPointGrid(grid, cloud, points, { encoding, pagePoints: 1000 });
      if (encoding === 'id') continue;
      const errors = points
        .filter(([x]) => !Number.isNaN(x))
        .flatMap((point) => {
          const voxel = assigned(point, lattice.voxelSize, lattice.anchor);
          return [...arrayOf(encoding).from(encoded(encoding, point, 0, lattice))].map((value, axis) => {
            const offset = { voxel8: value / 255 - 0.5, voxel16: value / 65535 - 0.5, voxel32: value }[encoding];
            const index = offset === undefined ? value + lattice.shift[axis] : voxel[axis] + offset;
            return Math.abs((encoding.startsWith('world') ? value : index * size + lattice.anchor[axis]) - point[axis]);
          });
        });
      const bound = quantisationError(encoding, cloud, lattice);
      expect(Math.max(...errors), encoding).toBeLessThanOrEqual(bound);
      if (!encoding.endsWith('64')) expect(Math.max(...errors), encoding).toBeGreaterThan(bound / 8);
    }
  },
);

test('regrouping a cloud in random order changes no byte', async () => {
  using mixed = await mixedCloud([3, -2, 1], 0.5);
  using grid = await voxelize(context.gpu, mixed.cloud, createLattice(0.5));
  const binnings = await Promise.all(mixed.cloud.chunks.map((chunk) => binningOf(context.gpu, chunk)));
  expect(binnings).not.toContain(null);
  for (const encoding of ['id', 'world64'])
    await expectPointGrid(grid, mixed.cloud, mixed.points, { encoding, cachedItems: 0 });
});

test('points of removed voxels are dropped, and ids stay record numbers', async () => {
  const { gpu } = context;
  using mixed = await mixedCloud([0, 0, 0], 1);
  using whole = await voxelize(gpu, mixed.cloud, createLattice(1));
  using half = await clip(gpu, whole, { min: [-2, -9, -9], max: [9, 3, 9] });
  using none = await clip(gpu, whole, { min: [50, 50, 50], max: [60, 60, 60] });
  for (const grid of [half, none]) await expectPointGrid(grid, mixed.cloud, mixed.points, { encoding: 'id' });
});

test('input order holds in crowded voxels, whether their points come together or interleaved', async () => {
  const random = seeded(3);
  const inVoxel = (voxel) => [voxel * 3 + random() * 0.4, random() * 0.4, random() * 0.4];
  const runs = [40_000, 64, 65, 3000, 17, 129, 1].flatMap((length, voxel) =>
    Array.from({ length }, () => inVoxel(voxel)),
  );
  const interleaved = Array.from({ length: 20_000 }, () => inVoxel(random.int(4, 40)));
  // So many other voxels that a bucket spans many records.
  const sparse = Array.from({ length: 9000 }, (_, i) => [i % 30, 8 + (Math.floor(i / 30) % 30), Math.floor(i / 900)]);
  const nearlyLarge = Array.from({ length: 24_000 }, () => inVoxel(random.int(0, 450)));
  for (const points of [interleaved, [...nearlyLarge, ...sparse], [...runs, ...interleaved, ...sparse]]) {
    using loaded = await cloudOf(context.gpu, points, { chunkRecords: 2500 });
    // Counting later chunks first stands in for a GPU whose threads run in any order.
    const cloud = Object.create(loaded);
    cloud.share = () => {
      const shared = loaded.share();
      shared.chunks.push(...shared.chunks.splice(1).reverse());
      return shared;
    };
    using grid = await voxelize(context.gpu, loaded, createLattice(1));
    await expectPointGrid(grid, cloud, points, { encoding: 'id', pagePoints: points === interleaved ? 3000 : 34_000 });
    await expectPointGrid(grid, cloud, points, { encoding: 'voxel16' });
  }
});

test('a crowded leaf among many sparse ones is found', async () => {
  const random = seeded(9);
  const sparse = Array.from({ length: 20_000 }, (_, i) => [i % 30, 8 + (Math.floor(i / 30) % 30), Math.floor(i / 900)]);
  using cloud = await cloudOf(context.gpu, [...sparse, ...onSphere(random, 70_000, 3, [3.5, 3.5, 3.5])]);
  using grid = await voxelize(context.gpu, cloud, createLattice(1));
  await expect(pointGridImage(context.gpu, grid, cloud, { name: '' })).rejects.toThrow(/one leaf holds 70,000 points/);
});

test('65,535 points fit a leaf, and one more is refused with a size that works', async () => {
  const { gpu } = context;
  const points = onSphere(seeded(1), 65_536, 3, [3.5, 3.5, 3.5]);
  using fitting = await cloudOf(gpu, points.slice(1));
  using cloud = await cloudOf(gpu, points);
  using grid = await voxelize(gpu, cloud, createLattice(1));
  await expectPointGrid(grid, fitting, points.slice(1), { encoding: 'id' });

  const error = await pointGridImage(gpu, grid, cloud, { name: '' }).catch((thrown) => thrown);
  expect(error.message).toMatch(/one leaf holds 65,536 points.* allows 65,535\. A voxel size of 0\.5 fits\.$/);
  using finer = await voxelize(gpu, cloud, createLattice(error.suggestedSize));
  using image = await pointGridImage(gpu, finer, cloud, { name: '' });
  expect(image.description.points).toBe(65_536);
});

test('duplicates that no voxel size parts are named', async () => {
  using cloud = await cloudOf(context.gpu, [[9, 9, 9], ...Array(70_000).fill([1, 2, 3])]);
  using grid = await voxelize(context.gpu, cloud, createLattice(1));
  await expect(pointGridImage(context.gpu, grid, cloud, { name: '' })).rejects.toThrow(
    /70,000 points are at one position/,
  );
});

test('the default encoding loses nothing, and one that cannot hold the points is refused', async () => {
  const { gpu } = context;
  using narrow = await loadPoints(gpu, batchedSource(singles([[1, 2, 3]])));
  using wide = await cloudOf(gpu, [[1e39, 0, 0]]);
  using empty = await cloudOf(gpu, []);
  expect([narrow, wide].map(losslessEncoding)).toEqual(['world32', 'world64']);
  expect(quantisationError('world32', narrow, createLattice(1))).toBe(0);
  using grid = await voxelize(gpu, wide, createLattice(1e30));
  await expect(pointGridImage(gpu, grid, wide, { name: '', encoding: 'world32' })).rejects.toThrow(/too large/);
  await expect(pointGridImage(gpu, grid, wide, { name: '', encoding: 'voxel4' })).rejects.toThrow(/one of id, world64/);
  await expectPointGrid(grid, empty, [], { encoding: 'voxel8' });
});
