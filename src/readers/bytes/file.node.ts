import { open, stat } from 'node:fs/promises';
import { getSystemErrorMap } from 'node:util';
import type { ByteSource } from '../../base/bytes';
import { InputError } from '../../base/errors';

const MAX_READ = 2 ** 30;

function unreadable(error: NodeJS.ErrnoException): never {
  const cause = getSystemErrorMap().get(error.errno ?? 0)?.[1];
  throw cause ? new InputError(`cannot be read: ${cause}`) : error;
}

/** `openAsBlob` wraps sizes at 4 GiB. Each read opens the file anew, so that a source needs no closing. */
export async function fileBytes(path: string): Promise<ByteSource> {
  const opened = await stat(path).catch(unreadable);
  if (!opened.isFile())
    throw new InputError(opened.isDirectory() ? 'is a folder, not a file' : 'is not a regular file');

  async function read(offset: number, length: number): Promise<Uint8Array> {
    const bytes = new Uint8Array(Buffer.allocUnsafeSlow(length).buffer);
    const file = await open(path);
    try {
      const { size, mtimeMs } = await file.stat();
      let unchanged = size === opened.size && mtimeMs === opened.mtimeMs;
      for (let done = 0; unchanged && done < length;) {
        const { bytesRead } = await file.read(bytes, done, Math.min(length - done, MAX_READ), offset + done);
        unchanged = bytesRead > 0;
        done += bytesRead;
      }
      if (!unchanged) throw new InputError('was changed after it was opened');
      return bytes;
    } finally {
      await file.close();
    }
  }
  return { size: opened.size, read: (offset, length) => read(offset, length).catch(unreadable) };
}

/** Node refuses to send a Blob of a file to a worker. */
export const canSendBlobs: boolean = false;
