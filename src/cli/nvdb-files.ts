import { mkdir, rmdir } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError } from '../base/errors';
import { counted, formatBytes, formatCount } from '../base/format';
import { quote } from '../base/naming';
import type { Box } from '../base/vec3';
import type { ContainerOptions } from '../nvdb/container';
import { type FileReport, inspect } from '../nvdb/inspect';
import { merge, split } from '../nvdb/merge';
import type { NvdbFile } from '../nvdb/open';
import { validateFile } from '../nvdb/validate';
import { openNvdbFile } from '../project/grid-files';
import { checkOutput, failure, writeFiles } from './output';
import { type Terminal, UsageError } from './terminal';

interface CopyOptions extends Pick<ContainerOptions, 'magic' | 'checksum' | 'codec'> {
  readonly output: string;
}

function describe(grid: FileReport['grids'][number], index: number): string[] {
  const span = (box: Box | null) => (box ? `${box.min.join(', ')} to ${box.max.join(', ')}` : 'empty');
  const facts = {
    voxels: formatCount(grid.voxels),
    ...(grid.points !== undefined && { points: formatCount(grid.points) }),
    nodes: `${counted(grid.leaves, 'leaf', 'leaves')}, ${formatCount(grid.lowers)} lower, ${formatCount(grid.uppers)} upper`,
    ...(grid.activeTiles > 0 && { 'active tiles': formatCount(grid.activeTiles) }),
    'voxel size': grid.voxelSize.join(', '),
    origin: grid.origin.join(', '),
    'index bounds': span(grid.indexBounds),
    'world bounds': span(grid.worldBounds),
    format: `NanoVDB ${grid.version}, ${grid.magic} magic, checksum ${grid.checksum}, codec ${grid.codec}`,
    size: formatBytes(grid.bytes),
  };
  const row = (offset: string, size: string, padding: string, name: string) =>
    `  ${offset.padStart(15)}${size.padStart(16)}${padding.padStart(9)}  ${name}`;
  return [
    '',
    `Grid ${index}, "${grid.name}": ${grid.type}, class ${grid.class}`,
    ...Object.entries(facts).map(([label, value]) => `  ${label.padEnd(14)}${value}`),
    '',
    row('offset', 'bytes', 'padding', 'section'),
    ...grid.sections.map(({ offset, size, padding, name }) =>
      row(formatCount(offset), formatCount(size), formatCount(padding), name),
    ),
  ];
}

export async function inspectFile(terminal: Terminal, path: string, { json = false }): Promise<void> {
  const report = inspect(await openNvdbFile(path));
  if (json) return terminal.printJson(report);
  const { file, bytes, grids } = report;
  terminal.print(`${file}: ${counted(grids.length, 'grid')}, ${formatBytes(bytes)}`);
  grids.forEach((grid, index) => terminal.print(...describe(grid, index)));
}

export async function checkFile(terminal: Terminal, path: string, { json = false }): Promise<void> {
  const file = await openNvdbFile(path);
  const onProgress = (fraction: number) => terminal.progress({ task: `Checking ${path}`, fraction });
  const grids = await validateFile(file, { onProgress });
  if (json) terminal.printJson({ file: file.name, ok: grids.every(({ ok }) => ok), grids });
  for (const [index, { name, checks }] of json ? [] : grids.entries()) {
    const lines = checks.map((check) => `  ${check.ok ? 'ok    ' : 'FAILED'} ${check.name.padEnd(16)}${check.detail}`);
    terminal.print(`Grid ${index}, "${name}"`, ...lines);
  }
  for (const { name, checks } of grids) {
    const fault = checks.find(({ ok }) => !ok);
    if (fault) throw new InputError(`${file.name}: grid ${quote(name)} is not valid: ${fault.name}: ${fault.detail}`);
  }
}

export async function mergeFiles(
  terminal: Terminal,
  paths: readonly string[],
  { output, ...options }: CopyOptions,
): Promise<void> {
  if (!/\.nvdb$/i.test(output)) throw new UsageError(`${output}: must end in .nvdb`);
  await checkOutput(output, paths);
  const files: NvdbFile[] = [];
  for (const path of paths) files.push(await openNvdbFile(path));
  const onProgress = (fraction: number) => terminal.progress({ task: `Writing ${output}`, fraction });
  const [size] = await writeFiles([{ path: output, stream: () => merge(files, { ...options, onProgress }) }]);
  terminal.print(`Wrote ${output}, ${formatBytes(size)}`);
}

export async function splitFile(terminal: Terminal, path: string, { output, ...options }: CopyOptions): Promise<void> {
  const parts = split(await openNvdbFile(path), options).map(({ fileName, stream }) => ({
    path: join(output, fileName),
    stream,
  }));
  const made = await mkdir(output, { recursive: true }).catch(failure(output, 'made a folder'));
  try {
    for (const part of parts) await checkOutput(part.path, [path]);
    const sizes = await writeFiles(parts);
    parts.forEach((part, index) => terminal.print(`Wrote ${part.path}, ${formatBytes(sizes[index])}`));
  } catch (error) {
    // Only while it is empty: another command may have begun to use it.
    if (made) await rmdir(output).catch(() => undefined);
    throw error;
  }
}
