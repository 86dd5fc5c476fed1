import { expect, test } from 'vitest';
import { writeContainer } from '../../src/formats/nvdb/container';
import { readGridHeader } from '../../src/formats/nvdb/header';
import { merge } from '../../src/formats/nvdb/merge';
import { validate, validateFile } from '../../src/formats/nvdb/validate';
import { buildGrid } from './build-grid';
import { collect, failures, openBytes, sourceOf } from './support';

const entries = [
  [1, 2, 3],
  [5, 2, 3],
  [1, 2, 11],
].map((ijk) => ({ ijk }));
const grid = buildGrid({ type: 'OnIndex', gridClass: 'IndexGrid', entries });
const { root, upper, lower, leaf } = await readGridHeader(sourceOf(grid));
const write = (options) => collect(writeContainer([sourceOf(grid)], options));
const flipped = (bytes, at, bits = 1) => Buffer.from(bytes).fill(bytes[at] ^ bits, at, at + 1);

test('a sound grid passes every check', async () => {
  const checks = await validate(sourceOf(grid));
  expect(checks.filter(({ ok }) => ok).map(({ name }) => name)).toEqual([
    'magic',
    'version',
    'header',
    'alignment',
    'offsets',
    'counts',
    'bounding boxes',
    'indices',
    'checksum',
  ]);
});

test.each([
  ['magic', 0],
  ['version', 19],
  ['header', 24],
  ['header', 632, 9],
  ['alignment', 672 + 8, 8],
  ['offsets', 672 + 32 + 3],
  ['offsets', lower + 1088, 32],
  ['offsets', lower + 1088 + 4],
  ['counts', 728],
  ['counts', 716],
  ['counts', leaf + 16 + 32],
  ['counts', lower + 544, 2],
  ['bounding boxes', 560 + 6],
  ['bounding boxes', root],
  ['bounding boxes', upper + 12],
  ['bounding boxes', lower + 4],
  ['bounding boxes', leaf + 12],
  ['indices', leaf + 80, 8],
  ['indices', leaf + 88 + 4],
  ['checksum', 8],
])('the %s check notices damage at byte %i', async (name, at, bits) => {
  expect(
    failures([{ checks: await validate(sourceOf(flipped(grid, at, bits))) }]).map((check) => check.name),
  ).toContain(name);
});

test('only the full checksum notices a changed value, also after a merge', async () => {
  const faults = async (checksum) => {
    const file = await openBytes(flipped(await write({ checksum }), 197 + upper + 20000));
    const merged = await openBytes(await collect(merge([file])));
    return [...failures(await validateFile(file)), ...failures(await validateFile(merged))].map(({ name }) => name);
  };
  expect([await faults('partial'), await faults('full')]).toEqual([[], ['checksum', 'checksum']]);
});

test.each([16 + 16, 16 + 24, 16 + 88, 16 + 176])('the directory check notices damage at byte %i', async (at) => {
  expect(failures(await validateFile(await openBytes(flipped(await write(), at))))).toMatchObject([
    { name: 'directory' },
  ]);
});

test.each([
  ['is not a NanoVDB file', async () => Buffer.alloc(1000, 'text')],
  ['is cut short', async () => (await write()).subarray(0, -1)],
  ['is cut short', async () => (await write({ codec: 'zip' })).subarray(0, -1)],
  ['ends after grid 1 of 3', async () => flipped(grid, 28, 2)],
  ["has bytes that are not NanoVDB's", async () => Buffer.concat([await write(), Buffer.alloc(100)])],
  ['only versions 32.x', async () => flipped(await write(), 10, 32)],
  ['unknown codec', async () => flipped(await write(), 14, 4)],
  ['compressed bytes cannot hold', async () => flipped(await write({ codec: 'zip' }), 16 + 4)],
  ['ZIP data is damaged', async () => flipped(await write({ codec: 'zip' }), 197 + 8)],
])('a file is refused because it %s', async (cause, make) => {
  await expect(openBytes(await make(), 'bad.nvdb')).rejects.toThrow(new RegExp(`^bad.nvdb: .*${cause}`));
});
