import { viewOf } from '../../base/binary';
import { InputError } from '../../base/errors';

const HEADER = { unpackedSize: 4, packedSize: 12, bytes: 16 } as const;

let codec: Promise<{ decode(packed: Uint8Array): Uint8Array | Promise<Uint8Array> }> | undefined;

/** Unpacks one BLOSC frame, which must hold exactly `size` bytes. The decoder is fetched on first use. */
export async function unpackBlosc(packed: Uint8Array, size: number): Promise<Uint8Array> {
  const damaged = (cause?: unknown) => new InputError('its BLOSC data is damaged', { cause });
  const view = viewOf(packed);
  // The decoder trusts both sizes in the frame's header.
  if (
    packed.length < HEADER.bytes ||
    view.getUint32(HEADER.unpackedSize, true) !== size ||
    view.getUint32(HEADER.packedSize, true) > packed.length
  ) {
    throw damaged();
  }
  if (size === 0) return new Uint8Array(0);
  const blosc = await (codec ??= import('numcodecs/blosc').then(({ default: Blosc }) =>
    Blosc.fromConfig({ id: 'blosc' }),
  ));
  const bytes = await Promise.resolve(blosc.decode(packed)).catch((error: unknown) => Promise.reject(damaged(error)));
  if (bytes.length !== size) throw damaged();
  return bytes;
}
