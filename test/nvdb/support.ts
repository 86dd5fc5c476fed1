import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { openNvdb } from '../../src/formats/nvdb/open';
import { activeVoxels } from '../../src/formats/volume/file-grid';
import { placedBy } from '../../src/model/placement';
import { add, offsetsIn } from '../support/reference';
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

export const countVoxels = activeVoxels;

/** The first voxel of each entry of a layer, in the order of its rows. */
export function entriesOf({ origins, masks, span = 1 }) {
  const entries = [];
  for (let leaf = 0; leaf < origins.length / 3; leaf++) {
    for (let bit = 0; bit < 512; bit++) {
      if (!((masks[16 * leaf + (bit >> 5)] >>> (bit & 31)) & 1)) continue;
      entries.push([bit >> 6, (bit >> 3) & 7, bit & 7].map((step, axis) => (origins[3 * leaf + axis] + step) * span));
    }
  }
  return entries;
}

/** A LeafGrid's active voxels, with those of its tiles, as a map from `x,y,z` to the numbers of all its channels. */
export function voxelsOf(grid) {
  const rowOf = (part, row) =>
    grid.channels.flatMap((channel) => [
      ...channel[part].subarray(row * channel.components, (row + 1) * channel.components),
    ]);
  const voxels = Object.fromEntries(entriesOf(grid).map((ijk, row) => [ijk, rowOf('values', row)]));
  let row = 1;
  for (const layer of grid.tiles ?? []) {
    for (const first of entriesOf(layer)) {
      const value = rowOf('rest', row++);
      for (const step of offsetsIn([0, 0, 0], Array(3).fill(layer.span - 1))) voxels[add(first, step)] = value;
    }
  }
  return voxels;
}

export function temporaryFile(name, bytes = '') {
  const folder = mkdtempSync(join(tmpdir(), 'voxleaf-'));
  writeFileSync(join(folder, name), bytes);
  return { path: join(folder, name), [Symbol.dispose]: () => rmSync(folder, { recursive: true }) };
}

/** The same, by the world position of each voxel's centre. */
export function worldVoxelsOf(grid) {
  const world = (key) =>
    placedBy(
      grid.placement,
      key.split(',').map((index, axis) => grid.origin[axis] + index * grid.voxelSize[axis]),
    );
  return Object.fromEntries(Object.entries(voxelsOf(grid)).map(([key, values]) => [world(key), values]));
}
