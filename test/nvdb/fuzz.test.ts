import { expect, test } from 'vitest';
import { InputError } from '../../src/base/errors';
import { writeContainer } from '../../src/formats/nvdb/container';
import { decodeGrid } from '../../src/formats/nvdb/decode';
import { inspect } from '../../src/formats/nvdb/inspect';
import { merge } from '../../src/formats/nvdb/merge';
import { validateFile } from '../../src/formats/nvdb/validate';
import { readVdb } from '../../src/formats/vdb/read';
import { useEngine } from '../engine/support';
import { seeded } from '../support/random';
import { hasShared } from '../support/shared';
import { vdbOf } from '../writers/volume-support';
import { buildGrid, scatteredEntries } from './build-grid';
import { collect, openBytes, sharedFile, sourceOf } from './support';

const engine = useEngine();
const ROUNDS = Number(process.env.FUZZ_ROUNDS ?? 150);
const WORDS = [0, 1, 32, 255, 0x7fffffff, 0x80000000, 0xffffffff, 0xffffffe0];

/** Damages a few places. Most of a grid is zero, so they are picked among its header and its other bytes. */
function* damagedCopies(bytes, seed) {
  const random = seeded(seed);
  const used = [...bytes.keys()].filter((at) => bytes[at] && at < bytes.length - 4);
  for (let round = 0; round < ROUNDS; round++) {
    const copy = Buffer.from(bytes);
    for (let left = random.int(1, 3); left > 0; left--) {
      const near = [
        used[random.int(0, used.length - 1)],
        used[random.int(0, Math.min(used.length - 1, 300))],
        random.int(0, 1100),
      ][random.int(0, 2)];
      const at = Math.min(near, bytes.length - 4);
      if (random() < 0.5) copy[at] ^= 1 << random.int(0, 7);
      else copy.writeUInt32LE(WORDS[random.int(0, WORDS.length - 1)], at);
    }
    yield random() < 0.05 ? copy.subarray(0, random.int(0, copy.length)) : copy;
  }
}

async function readNvdb(bytes) {
  const file = await openBytes(bytes, 'fuzz');
  JSON.stringify(inspect(file));
  await validateFile(file);
  await collect(merge([file]));
  for (const grid of file.grids) await decodeGrid(grid);
}

async function fuzz(bytes, read) {
  let refused = 0;
  await read(bytes);
  for (const copy of damagedCopies(bytes, bytes.length)) {
    await read(copy).catch((error) => {
      if (!(error instanceof InputError)) throw error;
      expect(error.message).toMatch(/^fuzz: [^\n]+$/);
      refused++;
    });
  }
  expect(refused).toBeGreaterThan(0);
}

const random = seeded(4);
const entries = scatteredEntries(random, 20, random, [[40, 40, 40]]);
const float = sourceOf(
  buildGrid({ entries: [...entries, { ijk: [0, 0, 0], span: 8, value: 1 }], name: 'x'.repeat(300) }),
);
const data = new Uint8Array(BigInt64Array.of(2n, 20n, 1n, ...Array(10).fill(7n)).buffer);
const tensor = {
  name: 'fvdb_jdatafloat32',
  data,
  valueCount: data.length,
  valueSize: 1,
  semantic: 'Unknown',
  dataClass: 'Unknown',
  dataType: 'Unknown',
};
const index = sourceOf(buildGrid({ type: 'OnIndex', entries, blind: [tensor] }));
const readOpenVdb = (bytes) => readVdb(sourceOf(bytes), 'fuzz');

test.each([
  ['a float .nvdb', () => writeContainer([float], { checksum: 'full' }), readNvdb],
  ['a tensor .nvdb', () => writeContainer([index]), readNvdb],
  ['a zipped .nvdb', () => writeContainer([float, index], { codec: 'zip' }), readNvdb],
  ['a .vdb', async () => [await vdbOf(engine, [float, float])], readOpenVdb],
  ['a zipped .vdb', async () => [await vdbOf(engine, [float], { codec: 'zip', up: 'y' })], readOpenVdb],
])('damage to %s gives nothing but an InputError', async (_, write, read) => fuzz(await collect(await write()), read));

test.skipIf(!hasShared).each(['read/sphere-blosc', 'read/sphere-fpn', 'read/raw-buffer', 'three.points-id'])(
  'damage to %s gives nothing but an InputError',
  (name) => fuzz(sharedFile('conformance', `${name}.nvdb.gz`), readNvdb),
);
