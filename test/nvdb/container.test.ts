import { spawnSync } from 'node:child_process';
import { crc32 as zlibCrc32 } from 'node:zlib';
import { expect, test } from 'vitest';
import { measure } from '../../src/base/streams';
import { writeContainer } from '../../src/formats/nvdb/container';
import { containerSize } from '../../src/formats/nvdb/container-size';
import { crc32 } from '../../src/formats/nvdb/crc32';
import { inspect } from '../../src/formats/nvdb/inspect';
import { merge, split } from '../../src/formats/nvdb/merge';
import { openNvdb } from '../../src/formats/nvdb/open';
import { validateFile } from '../../src/formats/nvdb/validate';
import { seeded } from '../support/random';
import { buildGrid, scatteredEntries } from './build-grid';
import { collect, failures, openBytes, sourceOf, temporaryFile } from './support';

const MIB = 2 ** 20;
const random = seeded(2);
const entries = scatteredEntries(random, 200, random);
const write = (grids, options) => collect(writeContainer(grids.map(sourceOf), options));
const filler = (valueCount) => ({
  name: 'filler',
  valueCount,
  valueSize: 1,
  semantic: 'Unknown',
  dataClass: 'Unknown',
  dataType: 'Unknown',
});
const gridOfSize = (size) => buildGrid({ blind: [filler(size - buildGrid().length - 288)] });

test("the CRC is zlib's", () => {
  const bytes = Uint8Array.from({ length: 100 }, () => random.int(0, 255));
  for (let cut = 0; cut < 20; cut++)
    expect(crc32(bytes.subarray(cut), crc32(bytes.subarray(0, cut)))).toBe(zlibCrc32(bytes));
});

test('a default file differs from a current one only in magic and checksum', async () => {
  const grid = buildGrid({ entries });
  const [plain, current] = [await write([grid]), await write([grid], { magic: 'current', checksum: 'full' })];
  expect([0, 197, 197 + 664].map((at) => plain.toString('latin1', at, at + 8))).toEqual([
    'NanoVDB0',
    'NanoVDB0',
    'NanoVDB1',
  ]);
  expect(plain.readBigInt64LE(197 + 8)).toBe(-1n);
  for (const [at, length] of [
    [0, 8],
    [197, 16],
    [197 + 664, 8],
  ])
    current.copy(plain, at, at, at + length);
  expect(plain.equals(current)).toBe(true);
  expect(grid.equals(buildGrid({ entries }))).toBe(true);
});

test.each(['none', 'zip'])('a batch with codec %s has the right places and checksums', async (codec) => {
  const grids = [
    buildGrid({ entries, name: 'a' }),
    buildGrid({ name: 'empty' }),
    buildGrid({ entries, type: 'OnIndex' }),
  ];
  const file = await openBytes(await write(grids, { codec, checksum: 'full' }));
  expect(inspect(file).grids).toMatchObject(
    [0, 1, 2].map((gridIndex) => ({ gridIndex, gridCount: 3, codec, checksum: 'full' })),
  );
  expect(failures(await validateFile(file))).toEqual([]);
  for (const [index, part] of split(file).entries()) {
    expect((await collect(part.stream())).equals(await write([grids[index]], { checksum: 'full' }))).toBe(true);
  }
});

test.each(['', 'x'.repeat(255), 'x'.repeat(256), `${'x'.repeat(254)}é`, '\ufeff密度 🌲', '🌲'.repeat(300)])(
  'name %# round-trips',
  async (name) => {
    const grid = buildGrid({ name });
    const bytes = await write([grid]);
    const file = await openBytes(bytes);
    expect(file.grids[0].header.name).toBe(name);
    expect(file.grids[0].header.blind).toHaveLength(Buffer.byteLength(name) > 255 ? 1 : 0);
    expect(grid.toString('utf8', 40, 296)).toMatch(/^[^\0\ufffd]*\0+$/);
    expect(failures(await validateFile(file))).toEqual([]);
    expect(containerSize([{ name, size: grid.length }])).toBe(bytes.length);
  },
);

test('a name with a terminator inside is refused', () => {
  expect(() => buildGrid({ name: 'a\0b' })).toThrow('U+0000');
});

test("no grid's magic lands where NanoVDB looks for that of a bare grid", async () => {
  const bytes = await write(
    [39, 39, 39].map((length) => buildGrid({ name: 'x'.repeat(length) })),
    { magic: 'current' },
  );
  expect(bytes.indexOf('NanoVDB1')).toBe(665);
  expect(failures(await validateFile(await openBytes(bytes)))).toEqual([]);
});

test('only a compatible first grid of 64 to 66 MiB is padded', () => {
  const padding = (sizes, magic) =>
    containerSize(
      sizes.map((size) => ({ name: '', size })),
      { magic },
    ) - sizes.reduce((sum, size) => sum + size + 177, 16);
  expect([64 * MIB - 32, 64 * MIB, 66 * MIB - 32, 66 * MIB, 4160 * MIB].map((size) => padding([size]))).toEqual([
    0,
    2 * MIB,
    32,
    0,
    2 * MIB,
  ]);
  expect([padding([64 * MIB], 'current'), padding([1024, 64 * MIB])]).toEqual([0, 0]);
});

test('split and merge pad a grid that becomes the first, and keep its checksum right', async () => {
  const file = await openBytes(await write([buildGrid(), gridOfSize(65 * MIB)], { checksum: 'full' }));
  expect(file.grids[1].size).toBe(65 * MIB);
  for (const stream of [split(file)[1].stream(), merge([{ grids: file.grids.toReversed() }])]) {
    const result = await openBytes(await collect(stream));
    expect(inspect(result).grids[0]).toMatchObject({ bytes: 66 * MIB, checksum: 'full' });
    expect(failures(await validateFile(result))).toEqual([]);
  }
});

test('split makes harmless, distinct file names', async () => {
  const names = ['../../etc/passwd', '', '', 'C:\\nul', '\x1b[2J密度', '🌲'];
  const file = await openBytes(await write(names.map((name) => buildGrid({ name }))));
  expect(split(file).map(({ fileName }) => fileName)).toEqual([
    '0-etc_passwd.nvdb',
    '1-grid.nvdb',
    '2-grid.nvdb',
    '3-C_nul.nvdb',
    '4-2J密度.nvdb',
    '5-grid.nvdb',
  ]);
});

/** A grid of `size` bytes that is zero after its header, and holds none of them. */
function hugeGrid(size, reads = []) {
  const head = gridOfSize(2048).subarray(0, 1088);
  head.writeBigUInt64LE(BigInt(size), 32);
  head.writeBigUInt64LE(BigInt(size - head.length), 800 + 8);
  const zeros = new Uint8Array(32 * MIB);
  return {
    size,
    async read(offset, length) {
      reads.push([offset, length]);
      return offset < head.length ? Buffer.concat([head.subarray(offset)], length) : zeros.subarray(0, length);
    },
  };
}

test('a grid above 4 GiB streams in aligned windows, and opens again', async () => {
  const reads = [];
  const grid = hugeGrid(5000 * MIB, reads);
  const progress = [];
  const start = [];
  let size = 0;
  for await (const chunk of writeContainer([grid], { onProgress: (share) => progress.push(share) })) {
    if (start.length < 3) start.push(chunk);
    size += chunk.length;
  }
  expect(size).toBe(197 + grid.size);
  expect(reads.filter(([offset, length]) => offset % 32 || length % 32 || length > 32 * MIB)).toEqual([]);
  expect(progress.at(-1)).toBe(1);
  const file = await openNvdb({ ...sourceOf(Buffer.concat(start)), size }, 'huge.nvdb');
  expect(inspect(file).grids[0].bytes).toBe(grid.size);
});

test("the owner's tail checksum is used", async () => {
  const grid = { ...sourceOf(buildGrid()), tailChecksum: async (size) => size };
  expect((await collect(writeContainer([grid], { checksum: 'full' }))).readUInt32LE(197 + 12)).toBe(grid.size);
});

test.each(['abort', 'cancel'])('%s stops the reading, and leaves no read in flight', async (how) => {
  const grid = hugeGrid(5000 * MIB);
  let [started, ended] = [0, 0];
  async function read(offset, length) {
    started++;
    await new Promise(setImmediate);
    ended++;
    return grid.read(offset, length);
  }
  const controller = new AbortController();
  const reader = writeContainer([{ ...grid, read }], { signal: controller.signal }).getReader();
  for (let i = 0; i < 4; i++) await reader.read();
  if (how === 'abort') controller.abort();
  await (how === 'abort' ? expect(reader.read()).rejects.toThrow('aborted') : reader.cancel());
  expect([started, ended]).toEqual([5, 5]);
});

test('what is too large to keep while its size is measured is made again', async () => {
  let runs = 0;
  const produce = () => (runs++, [Uint8Array.of(1, 2), Uint8Array.of(3)]);
  const measured = await measure([produce, produce], 4);
  for (const { size, chunks } of measured) expect([size, ...(await collect(chunks()))]).toEqual([3, 1, 2, 3]);
  expect(runs).toBe(3);
});

test.skipIf(spawnSync('nanovdb_validate').error)("NanoVDB's validator accepts a default float grid", async () => {
  using file = temporaryFile('grid.nvdb', await write([buildGrid({ entries, gridClass: 'FogVolume' })]));
  const { status, stdout, stderr } = spawnSync('nanovdb_validate', ['-v', file.path], { encoding: 'utf8' });
  expect(status, stderr).toBe(0);
  expect(stdout + stderr).toMatch(/passed/i);
});
