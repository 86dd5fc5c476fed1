import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join as joinPath } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { readLasHeader } from '../../src/formats/las/header';
import { readChunkTable } from '../../src/formats/laz/chunk-table';
import { decompressBlock } from '../../src/formats/laz/decode';
import { readDescription } from '../../src/formats/laz/layout';
import { compressLas } from '../../src/formats/laz/write';
import { hasPeers, peer } from '../support/peers';
import { seeded } from '../support/random';
import { expectRefusal, file, read } from './support';
import { join, las, laz } from './write';

const folder = mkdtempSync(joinPath(tmpdir(), 'voxleaf-laz-'));
afterAll(() => rmSync(folder, { recursive: true }));

const sourceOf = (bytes) => ({ size: bytes.length, read: async (at, length) => bytes.subarray(at, at + length) });

/** A LAS file whose fields each stay, drift, return to an earlier value or jump, which reaches every branch of the coding. */
function wanderingLas(format, count, { extraBytes = 3, ...options } = {}) {
  const random = seeded(format + count);
  const bytes = las(Array(count).fill({ xyz: [0, 0, 0] }), { minor: 4, format, extraBytes, ...options });
  const [start, stride] = [bytes.readUInt32LE(96), bytes.readUInt16LE(105)];
  const timeAt = format > 5 ? 22 : [1, 3, 4, 5].includes(format) ? 20 : undefined;
  const times = [1, 2, 3, 4, 5].map((series) => (0x4110_0000n + BigInt(series * 9)) << 32n);
  for (let i = 0, series = 0; i < count; i++) {
    const at = start + i * stride;
    if (i > 0) bytes.copy(bytes, at, at - stride, at);
    for (let byte = 0; byte < stride - 1; byte++) {
      if (random() < 0.1) bytes[at + byte] += random() < 0.5 ? random.int(-2, 2) : random.int(0, 255);
    }
    if (i % 97 === 96) bytes.writeInt32LE(bytes.readInt32LE(at + 8 - stride) ^ (1 << 31), at + 8);
    if (random() < 0.05) series = random.int(0, 4);
    times[series] += BigInt(1000 * [0, 1, 1, 1, 2, 0.1, 30, 700, -3, -40][random.int(0, 9)]);
    if (timeAt) bytes.writeBigInt64LE(times[series], at + timeAt);
  }
  return { bytes, records: bytes.subarray(start, start + count * stride) };
}

async function compressed(bytes) {
  const parts = [];
  const inPieces = async function* () {
    for (let at = 0; at < bytes.length; at += 9973) yield bytes.subarray(at, at + 9973);
  };
  for await (const part of compressLas(inPieces)) parts.push(part);
  return join(parts);
}

async function recordsOf(bytes) {
  const header = await readLasHeader(sourceOf(bytes));
  const description = readDescription(header.records.laszip, header.pointFormat, header.recordBytes);
  const chunks = await readChunkTable(sourceOf(bytes), header, description.chunkPoints);
  return Buffer.from(decompressBlock({ bytes: bytes.subarray(header.pointsStart + 8), chunks, description }));
}

const CASES = [...Array.from({ length: 11 }, (_, format) => [format, 3000]), [3, 100_001], [7, 50_001], [0, 1], [6, 0]];

describe('writing', () => {
  test.each(CASES)('point format %i, %i points: every record comes back', async (format, count) => {
    const { bytes, records } = wanderingLas(format, count);
    expect((await recordsOf(await compressed(bytes))).equals(records)).toBe(true);
  });

  test.skipIf(!hasPeers)('lazrs reads every record, and the records before and after the points', async () => {
    const extras = { records: [['first', 1, Buffer.from('before')]], extended: [['last', 2, Buffer.from('after')]] };
    const paths = CASES.map(([format, count]) => joinPath(folder, `${format}-${count}`));
    for (const [index, [format, count]] of CASES.entries()) {
      const { bytes } = wanderingLas(format, count, extras);
      writeFileSync(`${paths[index]}.las`, bytes);
      writeFileSync(`${paths[index]}.laz`, await compressed(bytes));
    }
    const script = `import laspy
def content(path):
    las = laspy.read(path)
    return las.points.array.tobytes(), [v.record_data for v in [*las.vlrs, *las.evlrs] if v.user_id in ('first', 'last')]
print(json.dumps([path for path in sys.argv[1:] if content(path + '.laz') != (content(path + '.las')[0], [b'before', b'after'])]))`;
    expect(peer(script, ...paths)).toEqual([]);
  });

  test('a field that never changes takes no room', async () => {
    const bytes = las(Array(20_000).fill({ xyz: [1, 2, 3], rgb: [4, 5, 6] }), { minor: 4, format: 8, extraBytes: 20 });
    expect((await compressed(bytes)).length).toBeLessThan(1200);
    expect((await read(file('a.laz', await compressed(bytes)))).colors.at(-1)).toEqual([4, 5, 6]);
  });
});

describe('reading', () => {
  test.skipIf(!hasPeers)('every point format as lazrs writes it', async () => {
    const paths = CASES.slice(0, 11).map(([format]) => joinPath(folder, `theirs-${format}`));
    paths.forEach((path, format) => writeFileSync(`${path}.las`, wanderingLas(format, 2000, { extraBytes: 0 }).bytes));
    // lazrs' writer changes the wave packets of several scanner channels, so its reader has the last word.
    const script = `import laspy
for path in sys.argv[1:]:
    laspy.read(path + '.las').write(path + '.laz')
    laspy.read(path + '.laz').points.array.tofile(path + '.records')`;
    peer(script, ...paths);
    for (const path of paths)
      expect((await recordsOf(readFileSync(`${path}.laz`))).equals(readFileSync(`${path}.records`)), path).toBe(true);
  });

  test('a chunk size of 0 means that each chunk has its own', async () => {
    const bytes = laz(Array(3).fill({ xyz: [2, 4, 8] }), { chunks: 'variable' }).fill(0, 293, 297);
    expect((await read(file('a.laz', bytes))).points).toEqual(Array(3).fill([101, 201, 301]));
  });

  test.each([1, 7])('in point format %i, a wrong bit is damage', async (format) => {
    const bytes = await compressed(wanderingLas(format, 2000).bytes);
    const random = seeded(format);
    for (let round = 0; round < 20; round++) {
      const copy = Buffer.from(bytes);
      copy[random.int(1000, 4000)] ^= 1 << random.int(0, 7);
      await expectRefusal(file('a.laz', copy), 'points are damaged');
    }
  });

  test.skipIf(!hasPeers)(
    "a wrong byte in a chunk's first point is damage where it moves points out of the bounds",
    async () => {
      const path = joinPath(folder, 'strips.laz');
      for (const count of [100, 50_100]) {
        peer(
          `
import laspy, numpy as np
las = laspy.create(point_format=1)
las.x, las.y, las.z = np.random.default_rng(1).random((3, ${count})) * 500
las.write(sys.argv[1])`,
          path,
        );
        const bytes = readFileSync(path);
        const first = bytes.readUInt32LE(96) + 8;
        for (const at of [1, 6, 11, ...(count === 100 ? [0] : [])]) {
          const copy = Buffer.from(bytes);
          copy[first + at] ^= 16;
          await expectRefusal(file('a.laz', copy), 'has moved points');
        }
        // The greatest x is stale, and no move of a chunk explains that.
        bytes.writeDoubleLE(400, 179);
        expect((await read(file('a.laz', bytes))).points.length).toBe(count);
      }
    },
  );

  test('good points far outside stale bounds open', async () => {
    const points = [{ xyz: [0, 0, 0] }, { xyz: [2 ** 30, 0, 0] }];
    const cloud = await read(file('a.laz', await compressed(las(points).fill(0, 179, 227))));
    expect(cloud.points.map(([x]) => x)).toEqual([100, 2 ** 29 + 100]);
  });
});
