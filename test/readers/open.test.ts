import { mkdtemp, open, rm, truncate, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, onTestFinished, test } from 'vitest';
import { CapacityError } from '../../src/base/errors';
import { openInput } from '../../src/engine/open';
import { converted } from '../../src/formats/bytes/converted';
import { memoryBytes } from '../../src/formats/bytes/sources';
import { gunzip } from '../../src/formats/bytes/wrapping';
import { seeded } from '../support/random';
import { SAMPLES } from './samples';
import { collect, expectRefusal, file, POINTS, read } from './support';

const sample = (name) => SAMPLES.find((each) => each.name === name).bytes;

test.each(SAMPLES)('$name opens as a File, gzipped, in capitals and twice', async ({ name, bytes }) => {
  const { points } = await openInput(new File([gzipSync(bytes)], `${name}.gz`.toUpperCase()));
  for (let pass = 0; pass < 2; pass++) expect((await collect(points)).points).toEqual(POINTS);
});

test.each(['a.las', 'binary.ply', 'a.e57', 'a.npy', 'binary.pcd', 'a.pts'])(
  '%s is known without its name',
  async (name) => {
    expect((await read(new Blob([sample(name)]))).points).toEqual(POINTS);
  },
);

test('content overrules a wrong extension', async () => {
  expect((await read(file('a.txt', sample('a.las')))).info.format).toMatch(/^LAS/);
});

test.each([
  ['a.las', '', 'is empty'],
  ['a.xyz.gz', gzipSync(''), 'is empty'],
  ['a.jpg', 'ÿØÿ', 'is not in a format that Voxleaf reads'],
  ['a.ply', '<!doctype html>', 'does not start as a .ply file does'],
  ['a.xlsx', 'PK\x03\x04', 'is a ZIP archive'],
  ['a.tar.gz', gzipSync('a.las'.padEnd(257, '\0') + 'ustar'), 'is a tar archive'],
  ['a.csv.gz', gzipSync(sample('a.csv')).subarray(0, -5), 'gzip data is cut short'],
  ['a.csv.gz', gzipSync(sample('a.csv')).fill(0, 20, 24), 'gzip data is cut short'],
])('%s is refused (%#)', (name, bytes, cause) => expectRefusal(file(name, bytes), cause));

describe('gzip larger than what is kept in memory', () => {
  const KEPT = 2 ** 16;

  test('can be read in any order', async () => {
    const random = seeded(1);
    const content = Buffer.alloc(600_000).map(() => random.int(0, 15));
    const source = await converted(memoryBytes(gzipSync(content)), gunzip, {}, KEPT);
    const ranges = [
      [0, 10],
      [599_000, 1000],
      [300_000, 200_000],
      [290_000, 1],
      [5, 0],
      [0, 600_000],
    ];
    const parts = await Promise.all(ranges.map(([offset, length]) => source.read(offset, length)));
    expect(parts.map((part, i) => content.subarray(ranges[i][0]).subarray(0, ranges[i][1]).equals(part))).toEqual(
      ranges.map(() => true),
    );
  });

  test('is refused if it is a bomb', async () => {
    await expect(converted(memoryBytes(gzipSync(Buffer.alloc(2 ** 22))), gunzip, {}, KEPT)).rejects.toThrow(
      CapacityError,
    );
  });

  test('can be cancelled while it is measured', async () => {
    const opening = openInput(file('a.csv.gz', gzipSync(sample('a.csv'))), { signal: AbortSignal.abort() });
    await expect(opening).rejects.toMatchObject({ name: 'AbortError' });
  });
});

describe('a path', () => {
  async function scratch(name) {
    const folder = await mkdtemp(join(tmpdir(), 'voxleaf-'));
    onTestFinished(() => rm(folder, { recursive: true }));
    return join(folder, name);
  }

  test('that is missing, a folder or changed is named with the cause', async () => {
    const path = await scratch('a.las');
    await expect(openInput(path)).rejects.toThrow('a.las: cannot be read: no such file or directory');
    await expect(openInput(join(path, '..'))).rejects.toThrow('is a folder');
    await writeFile(path, sample('a.las'));
    const { points } = await openInput(path);
    await truncate(path, 400);
    await expect(collect(points)).rejects.toThrow('a.las: was changed after it was opened');
  });

  test('is read past 4 GiB', async () => {
    const path = await scratch('sparse.ply');
    const gap = 2 ** 32 + 5;
    const properties = 'property uchar x\nproperty uchar y\nproperty uchar z\n';
    const header = `ply\nformat binary_big_endian 1.0\nelement gap ${gap}\nproperty uchar a\nelement vertex 1\n${properties}end_header\n`;
    const handle = await open(path, 'w');
    await handle.write(header);
    await handle.write('\x01\x02\x03', header.length + gap);
    await handle.close();
    expect((await read(path)).points).toEqual([[1, 2, 3]]);
  });
});
