import { viewOf } from '../../base/binary';
import { InputError } from '../../base/errors';

export const BLOSC_HEADER = { unpackedSize: 4, blockSize: 8, packedSize: 12, bytes: 16 } as const;

/** The level, the byte shuffle and the compressor that OpenVDB and NanoVDB use. */
const SETTINGS = { id: 'blosc', clevel: 9, cname: 'lz4', shuffle: 1, blocksize: 2 ** 16 } as const;
/** BLOSC may multiply the size of a block by that of a value. */
export const MOST_BLOCK_BYTES = 4 * SETTINGS.blocksize;

let codec: Promise<Record<'encode' | 'decode', (bytes: Uint8Array) => Uint8Array | Promise<Uint8Array>>> | undefined;

const loaded = () => (codec ??= import('numcodecs/blosc').then(({ default: Blosc }) => Blosc.fromConfig(SETTINGS)));

/** Packs the bytes as one BLOSC frame. */
export async function packBlosc({ bytes }: { readonly bytes: Uint8Array }): Promise<Uint8Array> {
  return (await loaded()).encode(bytes);
}

/** Unpacks one BLOSC frame, which must hold exactly `size` bytes. The decoder is fetched on first use. */
export async function unpackBlosc(packed: Uint8Array, size: number): Promise<Uint8Array> {
  const damaged = (cause?: unknown) => new InputError('its BLOSC data is damaged', { cause });
  const view = viewOf(packed);
  // The decoder trusts both sizes in the frame's header.
  if (
    packed.length < BLOSC_HEADER.bytes ||
    view.getUint32(BLOSC_HEADER.unpackedSize, true) !== size ||
    view.getUint32(BLOSC_HEADER.packedSize, true) > packed.length
  ) {
    throw damaged();
  }
  if (size === 0) return new Uint8Array(0);
  const blosc = await loaded();
  const bytes = await Promise.resolve(blosc.decode(packed)).catch((error: unknown) => Promise.reject(damaged(error)));
  if (bytes.length !== size) throw damaged();
  return bytes;
}
