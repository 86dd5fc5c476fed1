/** NanoVDB has no metadata, so Voxleaf keeps its own as JSON in blind data. */
import { alignUp, type ByteSource } from '../../base/bytes';
import { InputError } from '../../base/errors';
import { isVec3 } from '../../base/vec3';
import { isTyped, type Metadata, type MetadataValue } from '../../model/metadata';

export const METADATA_BLOCK = 'voxleaf_metadata';

const OPENING = '{"creator":"Voxleaf"';
const MAX_BYTES = 2 ** 24;

/** The record's own `creator` marks it as Voxleaf's, so that of the grid goes under this key. */
const CREATOR = 'voxleaf_creator';

function toJson(value: MetadataValue): unknown {
  if (!isTyped(value)) return value;
  return { type: value.type, hex: Array.from(value.bytes, (byte) => byte.toString(16).padStart(2, '0')).join('') };
}

function fromJson(value: unknown): MetadataValue | undefined {
  if (typeof value === 'string' || typeof value === 'number' || isVec3(value)) return value;
  const { type, hex } = Object(value) as Record<string, unknown>;
  if (typeof type !== 'string' || typeof hex !== 'string') return undefined;
  return { type, bytes: Uint8Array.from(hex.match(/../g) ?? [], (pair) => parseInt(pair, 16)) };
}

/** Padded to whole words. Empty metadata takes no bytes. */
export function encodeMetadata(metadata: Metadata): Uint8Array {
  if (Object.keys(metadata).length === 0) return new Uint8Array();
  // Written one by one, as an object would put a key that is a number before the opening.
  const entries = Object.entries(metadata).map(
    ([key, value]) => `,${JSON.stringify(key === 'creator' ? CREATOR : key)}:${JSON.stringify(toJson(value))}`,
  );
  const text = new TextEncoder().encode(`${OPENING}${entries.join('')}}`);
  const bytes = new Uint8Array(alignUp(text.length, 4)).fill(' '.charCodeAt(0));
  bytes.set(text);
  return bytes;
}

/** The metadata in these bytes of a grid, if that is what they hold. */
export async function readMetadata(grid: ByteSource, start: number, end: number): Promise<Metadata | undefined> {
  if (end - start < OPENING.length || end - start > MAX_BYTES) return undefined;
  const text = new TextDecoder().decode(await grid.read(start, end - start));
  if (!text.startsWith(OPENING)) return undefined;
  try {
    return Object.fromEntries(
      Object.entries(JSON.parse(text) as object).flatMap(([key, json]) => {
        const value = fromJson(json);
        return key === 'creator' || value === undefined ? [] : [[key === CREATOR ? 'creator' : key, value]];
      }),
    );
  } catch {
    throw new InputError("the grid's metadata is damaged");
  }
}
