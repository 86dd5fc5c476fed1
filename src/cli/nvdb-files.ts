import { mkdir, rmdir } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError } from '../base/errors';
import { quote } from '../base/naming';
import { openNvdbFile } from '../engine/grid-files';
import type { ContainerOptions } from '../formats/nvdb/container';
import { merge, split } from '../formats/nvdb/merge';
import type { NvdbFile } from '../formats/nvdb/open';
import { validateFile } from '../formats/nvdb/validate';
import { checkOutput, failure, STANDARD, writeFiles } from './output';
import { checkStandardOutput, reportWritten, withStandardInput, writeOutput } from './standard-streams';
import { type Terminal, UsageError } from './terminal';

interface CopyOptions extends Pick<ContainerOptions, 'magic' | 'checksum' | 'codec'> {
  readonly output: string;
}

async function checkFile(terminal: Terminal, path: string, json: boolean): Promise<void> {
  const file = await openNvdbFile(path);
  const onProgress = (fraction: number) => terminal.progress({ task: `Checking ${path}`, fraction });
  const grids = await validateFile(file, { onProgress });
  if (json) terminal.printJson({ file: file.name, ok: grids.every(({ ok }) => ok), grids });
  for (const [index, { name, checks }] of json ? [] : grids.entries()) {
    const lines = checks.map((check) => `  ${check.ok ? 'ok    ' : 'FAILED'} ${check.name.padEnd(16)}${check.detail}`);
    terminal.print(`${file.name}, grid ${index}, "${name}"`, ...lines);
  }
  for (const { name, checks } of grids) {
    const fault = checks.find(({ ok }) => !ok);
    if (fault) throw new InputError(`${file.name}: grid ${quote(name)} is not valid: ${fault.name}: ${fault.detail}`);
  }
}

/** Goes on past a bad file, so that each gets its line. */
export async function checkFiles(terminal: Terminal, given: readonly string[], { json = false }): Promise<void> {
  using inputs = await withStandardInput(terminal, given);
  const faults: unknown[] = [];
  for (const path of inputs.paths) await checkFile(terminal, path, json).catch((error: unknown) => faults.push(error));
  if (faults.length > 0) throw new AggregateError(faults);
}

export async function mergeFiles(
  terminal: Terminal,
  paths: readonly string[],
  { output, ...options }: CopyOptions,
): Promise<void> {
  if (output !== STANDARD && !/\.nvdb$/i.test(output)) throw new UsageError(`${output}: must end in .nvdb`);
  checkStandardOutput(terminal, output);
  await checkOutput(output, paths);
  using inputs = await withStandardInput(terminal, paths);
  const files: NvdbFile[] = [];
  for (const path of inputs.paths) files.push(await openNvdbFile(path));
  const onProgress = (fraction: number) => terminal.progress({ task: `Writing ${output}`, fraction });
  const stream = () => merge(files, { ...options, onProgress });
  reportWritten(terminal, output, await writeOutput(terminal, { path: output, stream }));
}

export async function splitFile(terminal: Terminal, path: string, { output, ...options }: CopyOptions): Promise<void> {
  using inputs = await withStandardInput(terminal, [path]);
  const parts = split(await openNvdbFile(inputs.paths[0]), options).map(({ fileName, stream }) => ({
    path: join(output, fileName),
    stream,
  }));
  const made = await mkdir(output, { recursive: true }).catch(failure(output, 'made a folder'));
  try {
    for (const part of parts) await checkOutput(part.path, [path]);
    const sizes = await writeFiles(parts);
    parts.forEach((part, index) => reportWritten(terminal, part.path, sizes[index]));
  } catch (error) {
    // Only while it is empty: another command may have begun to use it.
    if (made) await rmdir(output).catch(() => undefined);
    throw error;
  }
}
