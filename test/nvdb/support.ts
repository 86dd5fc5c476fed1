import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { openNvdb } from '../../src/formats/nvdb/open';
import { hasShared, sharedPath } from '../support/shared';

export const sourceOf = (bytes) => ({
  size: bytes.length,
  async read(offset, length) {
    if (!(offset >= 0 && length >= 0 && offset + length <= bytes.length))
      throw new RangeError('read outside the source');
    return bytes.subarray(offset, offset + length);
  },
});

export async function collect(stream) {
  const chunks = [];
  for await (const chunk of stream) chunks.push(chunk);
  return Buffer.concat(chunks);
}

export function sharedFile(...parts) {
  const bytes = readFileSync(sharedPath(...parts));
  return parts.at(-1).endsWith('.gz') ? gunzipSync(bytes) : bytes;
}

export const conformanceFiles = hasShared
  ? readdirSync(sharedPath('conformance')).filter((name) => name.endsWith('.nvdb.gz'))
  : [];

export const openBytes = (bytes, name = 'test.nvdb') => openNvdb(sourceOf(bytes), name);

export const failures = (results) => results.flatMap(({ checks }) => checks.filter(({ ok }) => !ok));

export const countVoxels = ({ masks }) =>
  masks.reduce((sum, word) => sum + word.toString(2).replaceAll('0', '').length, 0);

/** A LeafGrid as a map from `x,y,z` to the numbers of all its channels. */
export function voxelsOf({ origins, masks, channels }) {
  const voxels = new Map();
  for (let leaf = 0; leaf < origins.length / 3; leaf++) {
    for (let bit = 0; bit < 512; bit++) {
      if (!((masks[16 * leaf + (bit >> 5)] >>> (bit & 31)) & 1)) continue;
      const ijk = [bit >> 6, (bit >> 3) & 7, bit & 7].map((step, axis) => origins[3 * leaf + axis] + step);
      const rank = voxels.size;
      voxels.set(
        ijk.join(),
        channels.flatMap(({ values, components }) => [...values.subarray(rank * components, (rank + 1) * components)]),
      );
    }
  }
  return Object.fromEntries(voxels);
}

export function temporaryFile(name, bytes = '') {
  const folder = mkdtempSync(join(tmpdir(), 'voxleaf-'));
  writeFileSync(join(folder, name), bytes);
  return { path: join(folder, name), [Symbol.dispose]: () => rmSync(folder, { recursive: true }) };
}

/** The same, by the world position of each voxel's centre. */
export function worldVoxelsOf(grid) {
  const world = (key) => key.split(',').map((index, axis) => grid.origin[axis] + index * grid.voxelSize[axis]);
  return Object.fromEntries(Object.entries(voxelsOf(grid)).map(([key, values]) => [world(key), values]));
}
