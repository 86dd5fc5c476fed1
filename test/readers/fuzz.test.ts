import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { InputError } from '../../src/base/errors';
import { openInput } from '../../src/engine/open';
import { readMesh } from '../../src/formats/mesh/read';
import { seeded } from '../support/random';
import { hasShared, sharedPath } from '../support/shared';
import { colmap, splat, spz } from './reconstructions';
import { COMPRESSED_SPLAT, SAMPLES } from './samples';
import { file } from './support';
import { layeredLaz, sealE57 } from './write';

const ROUNDS = Number(process.env.FUZZ_ROUNDS ?? 250);
const WORDS = [0, 1, 255, 0xffff, 0x7fc00000, 0x7fffffff, 0x80000000, 0xffffffff];
const NUMBERS = ['0', '-1', '0.5', '65536', '2000000000', '4294967296', '999999999999999', '1e999', 'nan', ''];
const CHARACTERS = ' \t\r\n",;#.-e0()[]<>\0';

function damaged(bytes, random) {
  const pick = (choices) => choices[random.int(0, choices.length - 1)];
  let text = bytes.toString('latin1');
  for (let edits = random.int(1, 3); edits > 0; edits--) {
    const at = random.int(0, Math.min(text.length, pick([400, Infinity])));
    const [head, tail] = [text.slice(0, at), text.slice(at)];
    const overwrite = (part) => head + part + tail.slice(part.length);
    text = pick([
      () => overwrite(String.fromCharCode(random.int(0, 255))),
      () => overwrite(String.fromCharCode(tail.charCodeAt(0) ^ (1 << random.int(0, 7)))),
      () => overwrite(pick(CHARACTERS)),
      () => overwrite(Buffer.from(Uint32Array.of(pick(WORDS)).buffer).toString('latin1')),
      () => head + tail.replace(/\d+/, pick(NUMBERS)),
      () => head + tail.replace(/.*\n/, pick(['', '$&$&'])),
      () => head + tail.slice(pick([1, Infinity])),
    ])();
  }
  return Buffer.from(text, 'latin1');
}

async function readAll(input) {
  const opened = await openInput(input);
  let records = 0;
  for await (const batch of opened.points?.batches() ?? []) {
    records += batch.records;
    expect(batch.coordinates.xyz.length).toBe(3 * batch.records);
    // What is allocated follows from the size of the file, not from its claims.
    expect(batch.coordinates.xyz.buffer.byteLength).toBeLessThan(2048 * input.bytes.length);
  }
  expect(records).toBe(opened.points?.info.records ?? records);
  if (opened.hasFaces) await readMesh(opened);
}

async function fuzz({ name, bytes }, rounds) {
  const random = seeded(bytes.length);
  let refused = 0;
  await readAll({ name, bytes });
  for (let round = 0; round < rounds; round++) {
    const copy = damaged(bytes, random);
    // Without sound checksums, no damage would reach the parser.
    if (name.endsWith('.e57')) sealE57(copy);
    await readAll({ name, bytes: copy }).catch((error) => {
      if (!(error instanceof InputError) || /crashed/.test(error.message)) throw error;
      expect(error.message).toMatch(new RegExp(`^${name}: \\P{Cc}+$`, 'u'));
      refused++;
    });
  }
  expect(refused).toBeGreaterThan(0);
}

test.each([
  ...SAMPLES,
  COMPRESSED_SPLAT,
  file('a.splat', splat()),
  file('plain.spz', spz(3)),
  file('streams.spz', spz(4)),
  file('points3D.bin', colmap()),
  file('a.asc', 'ncols 2\nnrows 2\nxllcorner 1\nyllcorner 2\ncellsize 3\n1 2\n3 4\n'),
  file(
    'named.csv',
    'id,x,y,z,color,class\n#1,1,2,3,#ff0000,a\np,4,5,6,#00ff00,b\nq,7,8,9,#0000ff,b\nTotal,12,15,18,,\n',
  ),
  file('layered.laz', layeredLaz({ xyz: [1, 2, 3] }, 3, 0)),
  file('a.las.gz', gzipSync(SAMPLES[0].bytes)),
])('damage to $name gives points or an InputError', (sample) => fuzz(sample, ROUNDS));

test.skipIf(!hasShared).each(['extra.laz', 'tiny_spherical.e57', 'derived_two_poses.e57'])(
  'damage to the public %s gives points or an InputError',
  (name) => fuzz(file(name, readFileSync(sharedPath('corpus', name))), ROUNDS / 3),
);
