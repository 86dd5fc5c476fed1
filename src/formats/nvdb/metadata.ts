/** NanoVDB has no metadata, so Voxleaf keeps its own as JSON in blind data. */
import { alignUp, type ByteSource } from '../../base/bytes';
import { InputError } from '../../base/errors';
import { isVec3 } from '../../base/vec3';
import type { Metadata } from '../../model/leaf-grid';

export const METADATA_BLOCK = 'voxleaf_metadata';

const OPENING = '{"creator":"Voxleaf"';
const MAX_BYTES = 2 ** 24;

/** Padded to whole words. Empty metadata takes no bytes. */
export function encodeMetadata(metadata: Metadata): Uint8Array {
  if (Object.keys(metadata).length === 0) return new Uint8Array();
  const text = new TextEncoder().encode(JSON.stringify({ creator: 'Voxleaf', ...metadata }));
  const bytes = new Uint8Array(alignUp(text.length, 4)).fill(' '.charCodeAt(0));
  bytes.set(text);
  return bytes;
}

function isEntry([, value]: [string, unknown]): boolean {
  return typeof value === 'string' || typeof value === 'number' || isVec3(value);
}

/** The metadata in these bytes of a grid, if that is what they hold. */
export async function readMetadata(grid: ByteSource, start: number, end: number): Promise<Metadata | undefined> {
  if (end - start < OPENING.length || end - start > MAX_BYTES) return undefined;
  const text = new TextDecoder().decode(await grid.read(start, end - start));
  if (!text.startsWith(OPENING)) return undefined;
  try {
    return Object.fromEntries(Object.entries<Metadata[string]>(JSON.parse(text)).filter(isEntry));
  } catch {
    throw new InputError("the grid's record of its origin shift and coordinate system is damaged");
  }
}
