import { readdirSync, readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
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
