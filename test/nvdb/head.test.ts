import { expect, test } from 'vitest';
import { decodeGrid } from '../../src/formats/nvdb/decode';
import { fusedMultiplyAdd } from '../../src/formats/nvdb/fma';
import { inspectGrid } from '../../src/formats/nvdb/inspect';
import { gridLayout } from '../../src/formats/nvdb/layout';
import { validate } from '../../src/formats/nvdb/validate';
import { seeded } from '../support/random';
import { buildGrid } from './build-grid';
import { failures, sourceOf } from './support';

test('the fused multiply-add rounds once', () => {
  const random = seeded(1);
  const fixed = (value) => BigInt(value * 2 ** 200);
  let differences = 0;
  for (let i = 0; i < 50_000; i++) {
    const index = random.int(-(2 ** 31), 2 ** 31) >> random.int(0, 30);
    // Sizes with few bits make ties, and origins near the product make cancellation.
    const size = i % 2 ? (random() + random() / 2 ** 32) * 10 ** random.int(-4, 2) : 1 + 2 ** -random.int(20, 52);
    const origin = i % 3 ? (random() - 0.5) * 2 ** random.int(-70, 60) : -Math.fround(index * size);
    const exact = Number(BigInt(index) * fixed(size) + fixed(origin)) / 2 ** 200;
    if (fusedMultiplyAdd(index, size, origin) !== exact) expect.fail(`${index} * ${size} + ${origin}`);
    if (index * size + origin !== exact) differences++;
  }
  expect(differences).toBeGreaterThan(1000);
});

test('blind blocks are padded to 32 bytes, and a long name comes last', () => {
  const block = {
    name: 'points',
    valueCount: 11,
    valueSize: 3,
    semantic: 'VoxelCoords',
    dataClass: 'AttributeArray',
    dataType: 'Vec3u8',
  };
  const layout = gridLayout({
    type: 'Point',
    rootTiles: 1,
    uppers: 1,
    lowers: 1,
    leaves: 3,
    name: 'é'.repeat(128),
    blind: [block],
  });
  expect(layout.sections.slice(-3)).toEqual([
    { name: 'blind metadata', offset: 308480, size: 576, padding: 0 },
    { name: 'blind data: points', offset: 309056, size: 33, padding: 31 },
    { name: 'blind data: grid name', offset: 309120, size: 257, padding: 31 },
  ]);
  expect(layout.size).toBe(309408);
});

test.each(['OnIndex', 'Mask', 'Point', 'Float', 'Vec3f', 'RGBA8'])('an empty %s grid is valid', async (type) => {
  const grid = sourceOf(buildGrid({ type }));
  expect(failures([{ checks: await validate(grid) }])).toEqual([]);
  expect(await inspectGrid(grid)).toMatchObject({ voxels: 0, leaves: 0, indexBounds: null, worldBounds: null });
  expect((await decodeGrid(grid)).origins).toHaveLength(0);
});

test('a grid with statistics says so in its flags', () => {
  expect([false, true].map((hasStats) => buildGrid({ type: 'Vec3f', hasStats }).readUInt32LE(20))).toEqual([34, 62]);
});
