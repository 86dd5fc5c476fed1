import { createWriteStream, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import '../base/disposable';
import { formatBytes } from '../base/format';
import { failure, type OutputFile, partialFiles, STANDARD, writeFiles } from './output';
import { type Terminal, UsageError } from './terminal';

/** The paths, with a copy of standard input in place of `-`. Most formats must be read out of order. */
export async function withStandardInput(
  { host }: Terminal,
  paths: readonly string[],
  { inputFormat }: { readonly inputFormat?: string } = {},
): Promise<{ readonly paths: readonly string[] } & Disposable> {
  const uses = paths.filter((path) => path === STANDARD).length;
  if (uses > 1) throw new UsageError('Standard input can be read only once.');
  if (uses === 0 && inputFormat) throw new UsageError('--input-format needs - as an input.');
  if (uses === 0) return { paths, [Symbol.dispose]() {} };
  if (!host.stdin || host.stdin.isTTY) throw new UsageError('- reads a file from a pipe, and there is none.');

  using stack = new DisposableStack();
  const folder = mkdtempSync(join(tmpdir(), 'voxleaf-'));
  partialFiles.add(folder);
  stack.defer(() => {
    rmSync(folder, { recursive: true, force: true });
    partialFiles.delete(folder);
  });
  const copy = join(folder, inputFormat ? `stdin.${inputFormat}` : 'stdin');
  await pipeline(host.stdin, createWriteStream(copy), { signal: host.signal }).catch(failure('Standard input', 'kept'));
  const kept = stack.move();
  return { paths: paths.map((path) => (path === STANDARD ? copy : path)), [Symbol.dispose]: () => kept.dispose() };
}

async function writeStandardOutput({ host }: Terminal, file: OutputFile): Promise<number> {
  let size = 0;
  for await (const chunk of file.stream()) {
    await new Promise((resolve, reject) =>
      host.stdout.write(chunk, (error) => (error ? reject : resolve)(error)),
    ).catch(failure('Standard output', 'written'));
    size += chunk.length;
  }
  return size;
}

/** Writes a file or standard output, and gives the size. */
export async function writeOutput(terminal: Terminal, file: OutputFile): Promise<number> {
  return file.path === STANDARD ? writeStandardOutput(terminal, file) : (await writeFiles([file]))[0];
}

/** Refuses to write a file to a person's screen. */
export function checkStandardOutput({ host }: Terminal, output: string): void {
  if (output === STANDARD && host.stdout.isTTY) throw new UsageError('-o - writes a file, so send it to a pipe.');
}

/** Says what was written, unless standard output holds the file itself. */
export function reportWritten(terminal: Terminal, output: string, size: number, lines: readonly string[] = []): void {
  if (output !== STANDARD) terminal.print(lines, `Wrote ${output}, ${formatBytes(size)}`);
  else for (const line of lines) terminal.warn(line);
}
