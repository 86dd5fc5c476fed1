import { canSendBlobs, fileBytes } from '#file-bytes';
import type { ByteSource } from '../../base/bytes';
import { InputError } from '../../base/errors';

/** A dropped file, bytes in memory, or under Node a path. */
export type Input = File | Blob | { readonly name: string; readonly bytes: Uint8Array } | string;

export function nameOf(input: Input): string {
  if (typeof input === 'string') return input.slice(input.search(/[^/\\]+[/\\]*$/)) || input;
  return 'name' in input ? input.name : 'input';
}

/** Every read of these sources gives a buffer of its own, which may be changed or transferred to a worker. */
export async function bytesOf(input: Input): Promise<ByteSource> {
  if (typeof input === 'string') return fileBytes(input);
  return input instanceof Blob ? blobBytes(input) : memoryBytes(input.bytes);
}

export function memoryBytes(bytes: Uint8Array): ByteSource {
  return {
    size: bytes.length,
    read: async (offset, length) => new Uint8Array(bytes.subarray(offset, offset + length)),
  };
}

export async function readBlob(blob: Blob): Promise<Uint8Array> {
  try {
    return new Uint8Array(await blob.arrayBuffer());
  } catch {
    throw new InputError('cannot be read: it is a folder, or it was changed or moved after it was opened');
  }
}

function blobBytes(blob: Blob): ByteSource {
  const slice = (offset: number, length: number) => blob.slice(offset, offset + length);
  return {
    size: blob.size,
    read: (offset, length) => readBlob(slice(offset, length)),
    slice: canSendBlobs ? slice : undefined,
  };
}
