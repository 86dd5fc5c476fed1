import { closeSync, fstatSync, openSync, read as readWithCallback, readSync, statSync } from 'node:fs';
import { getSystemErrorMap, promisify } from 'node:util';
import type { ByteSource } from '../../base/bytes';
import { InputError } from '../../base/errors';

const MAX_READ = 2 ** 30;
/** Reading this much takes less time than a trip to a thread, and headers take many such reads. */
const MAX_BLOCKING_READ = 2 ** 16;

async function readSome(file: number, bytes: Uint8Array, position: number): Promise<number> {
  const length = Math.min(bytes.length, MAX_READ);
  if (length <= MAX_BLOCKING_READ) return readSync(file, bytes, 0, length, position);
  return (await promisify(readWithCallback)(file, bytes, 0, length, position)).bytesRead;
}

/** Like a short read, this takes less time than a trip to a thread. */
const statOf = async (path: string) => statSync(path);

function unreadable(error: NodeJS.ErrnoException): never {
  const cause = getSystemErrorMap().get(error.errno ?? 0)?.[1];
  throw cause ? new InputError(`cannot be read: ${cause}`) : error;
}

/** `openAsBlob` wraps sizes at 4 GiB. Each read opens the file anew, so that a source needs no closing. */
export async function fileBytes(path: string): Promise<ByteSource> {
  const opened = await statOf(path).catch(unreadable);
  if (!opened.isFile())
    throw new InputError(opened.isDirectory() ? 'is a folder, not a file' : 'is not a regular file');

  async function read(offset: number, length: number): Promise<Uint8Array> {
    const bytes = new Uint8Array(Buffer.allocUnsafeSlow(length).buffer);
    const file = openSync(path, 'r');
    try {
      const { size, mtimeMs } = fstatSync(file);
      let unchanged = size === opened.size && mtimeMs === opened.mtimeMs;
      for (let done = 0; unchanged && done < length;) {
        const bytesRead = await readSome(file, bytes.subarray(done), offset + done);
        unchanged = bytesRead > 0;
        done += bytesRead;
      }
      if (!unchanged) throw new InputError('was changed after it was opened');
      return bytes;
    } finally {
      closeSync(file);
    }
  }
  return { size: opened.size, read: (offset, length) => read(offset, length).catch(unreadable) };
}

/** Node refuses to send a Blob of a file to a worker. */
export const canSendBlobs: boolean = false;
