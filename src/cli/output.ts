import { randomUUID } from 'node:crypto';
import { constants, rmSync, type Stats, writeFileSync, type WriteStream } from 'node:fs';
import { access, open, realpath, rename, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { getSystemErrorMap } from 'node:util';
import { InputError } from '../base/errors';
import { doneWith } from '../base/received';
import { chunksOf } from '../base/streams';

/** Stands for standard input or output in place of a path. */
export const STANDARD = '-';

/** So much may wait for the disk while more is made, so that neither waits for the other. */
const WAITING_BYTES = 2 ** 25;

export interface OutputFile {
  readonly path: string;
  stream(): ReadableStream<Uint8Array>;
}

/** What must not outlast the process. */
export const partialFiles = new Set<string>();

/** For a process that is about to end. */
export function removePartialFiles(): void {
  for (const path of partialFiles) rmSync(path, { force: true, recursive: true });
}

/** Puts a system error into words, and passes any other on. */
export function failure(path: string, action: string): (error: NodeJS.ErrnoException) => never {
  return (error) => {
    const cause = getSystemErrorMap().get(error.errno ?? 0)?.[1];
    throw cause ? new InputError(`${path}: cannot be ${action}: ${cause}`) : error;
  };
}

export function statIfAny(path: string) {
  return stat(path).catch(() => undefined);
}

/** The same for every path to one file. NTFS has inode numbers that a `number` would round, and so confuse. */
export async function identityOf(path: string): Promise<string | undefined> {
  const found = await stat(path, { bigint: true }).catch(() => undefined);
  return found && `${found.dev} ${found.ino}`;
}

/** Refuses, before any work is done, an output that cannot be written or that would replace one of `inputs`. */
export async function checkOutput(path: string, inputs: readonly string[] = []): Promise<void> {
  if (path === STANDARD) return;
  const existing = await statIfAny(path);
  await access(existing ? path : dirname(path), constants.W_OK).catch(failure(path, 'written'));
  if (!existing) return;
  if (existing.isDirectory()) throw new InputError(`${path}: is a folder, not a file`);
  if ((await Promise.all(inputs.map(identityOf))).includes(await identityOf(path)))
    throw new InputError(`${path}: is also an input, which it would replace`);
}

async function* freedOnceWritten(stream: ReadableStream<Uint8Array>, sink: WriteStream) {
  const waiting: Uint8Array[] = [];
  let freed = 0;
  for await (const chunk of chunksOf(stream)) {
    waiting.push(chunk);
    yield chunk;
    while (waiting.length > 0 && freed + waiting[0].length <= sink.bytesWritten) {
      freed += waiting[0].length;
      doneWith(waiting.shift());
    }
  }
}

/** @param replaced The file that this one will take the place of. */
async function writeTo(path: string, file: OutputFile, replaced?: Stats): Promise<number> {
  const handle = await open(path, constants.O_WRONLY);
  try {
    if (replaced) await handle.chmod(replaced.mode);
    // Without the flush, a power cut after the move could leave neither file.
    const options = { highWaterMark: WAITING_BYTES, flush: replaced !== undefined };
    const sink = handle.createWriteStream(options);
    const chunks = freedOnceWritten(file.stream(), sink);
    // A pipeline that fails does not wait for its source to let go of what it holds.
    await pipeline(chunks, sink).finally(() => chunks.return(undefined));
    return sink.bytesWritten;
  } finally {
    await handle.close();
  }
}

/** It is made synchronously, so that no signal can come between making it and noting it. */
async function startPartialFile(path: string): Promise<void> {
  writeFileSync(path, '', { flag: 'wx' });
  partialFiles.add(path);
}

/** Writes each file beside its place, and moves them all there once every one is whole. Gives their sizes. */
export async function writeFiles(files: readonly OutputFile[]): Promise<number[]> {
  const moves: { from: string; to: string }[] = [];
  const sizes = [];
  try {
    for (const file of files) {
      const existing = await statIfAny(file.path);
      const failed = failure(file.path, 'written');
      if (existing && !existing.isFile()) {
        // A pipe or a device must stay what it is.
        sizes.push(await writeTo(file.path, file).catch(failed));
        continue;
      }
      const to = existing ? await realpath(file.path) : file.path;
      const from = join(dirname(to), `.voxleaf-${randomUUID()}.partial`);
      await startPartialFile(from).catch(failed);
      moves.push({ from, to });
      sizes.push(await writeTo(from, file, existing).catch(failed));
    }
    for (const { from, to } of moves) await rename(from, to).catch(failure(to, 'written'));
    return sizes;
  } finally {
    for (const { from } of moves) {
      await rm(from, { force: true });
      partialFiles.delete(from);
    }
  }
}
