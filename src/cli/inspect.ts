import { counted, formatBytes, formatCount } from '../base/format';
import type { Box } from '../base/vec3';
import { holdsGrids } from '../engine/grid-files';
import { openInput } from '../engine/open';
import type { PointsReport } from '../engine/survey';
import type { VolumeReport } from '../engine/survey-volumes';
import type { OpenedInput } from '../formats/definition';
import { nvdbFormat } from '../formats/nvdb/definition';
import { type FileReport, inspect } from '../formats/nvdb/inspect';
import { openNvdb } from '../formats/nvdb/open';
import type { ReadOptions } from '../model/points';
import { withStandardInput } from './standard-streams';
import type { Terminal } from './terminal';

interface Inspection {
  readonly report: object;
  readonly summary: string;
  readonly lines: readonly string[];
}

/** Facts without a value are left out. */
function factLines(facts: Record<string, string | false | undefined>): string[] {
  return Object.entries(facts).flatMap(([label, value]) => (value ? `  ${label.padEnd(14)}${value}` : []));
}

/** Fifteen digits hide the rounding of a product such as 3 * 0.1. */
const listed = (values: readonly number[]) => values.map((value) => Number(value.toPrecision(15))).join(', ');
const span = (box: Box | null) => (box ? `${listed(box.min)} to ${listed(box.max)}` : 'empty');

function gridLines(grid: FileReport['grids'][number], index: number): string[] {
  const row = (offset: string, size: string, padding: string, name: string) =>
    `  ${offset.padStart(15)}${size.padStart(16)}${padding.padStart(9)}  ${name}`;
  return [
    '',
    `Grid ${index}, "${grid.name}": ${grid.type}, class ${grid.class}`,
    ...factLines({
      voxels: formatCount(grid.voxels),
      points: grid.points !== undefined && formatCount(grid.points),
      nodes: `${counted(grid.leaves, 'leaf', 'leaves')}, ${formatCount(grid.lowers)} lower, ${formatCount(grid.uppers)} upper`,
      'active tiles': grid.activeTiles > 0 && formatCount(grid.activeTiles),
      'voxel size': grid.voxelSize.join(', '),
      origin: grid.origin.join(', '),
      'index bounds': span(grid.indexBounds),
      'world bounds': span(grid.worldBounds),
      format: `NanoVDB ${grid.version}, ${grid.magic} magic, checksum ${grid.checksum}, codec ${grid.codec}`,
      size: formatBytes(grid.bytes),
    }),
    '',
    row('offset', 'bytes', 'padding', 'section'),
    ...grid.sections.map(({ offset, size, padding, name }) =>
      row(formatCount(offset), formatCount(size), formatCount(padding), name),
    ),
  ];
}

function volumeLines(grid: VolumeReport, index: number): string[] {
  const facts = {
    voxels: formatCount(grid.voxels),
    leaves: formatCount(grid.leaves),
    'active tiles': grid.activeTiles > 0 && formatCount(grid.activeTiles),
    background: grid.background.map((value) => Number(value.toPrecision(7))).join(', '),
    'voxel size': grid.voxelSize.join(', '),
    origin: grid.origin.join(', '),
    matrix: grid.matrix && listed(grid.matrix),
  };
  const entries = Object.entries(grid.metadata).map(([key, value]) => `${key}: ${[value].flat().join(', ')}`);
  return [
    '',
    `Grid ${index}, "${grid.name}": ${grid.type}, class ${grid.class}`,
    ...factLines(facts),
    ...entries.flatMap((metadata) => factLines({ metadata })),
  ];
}

function pointLines({ crs, ...report }: PointsReport): string[] {
  const given = (...words: (string | false | undefined)[]) => [...new Set(words)].filter(Boolean).join(', ');
  const others = (report.attributes ?? []).flatMap(({ name, role, partOf }) => (role ? [] : (partOf ?? name)));
  const classes = Object.entries(report.classes).map(([label, points]) => `${label} (${formatCount(points)})`);
  return [
    ...factLines({
      points: formatCount(report.points),
      skipped: report.skipped > 0 && formatCount(report.skipped),
      triangles: report.triangles !== undefined && formatCount(report.triangles),
      bounds: span(report.bounds),
      attributes: given(report.hasColor && 'colour', report.hasIntensity && 'intensity', ...others),
      classes: classes.join(', '),
      'up axis': report.up,
      CRS: given(crs?.name, crs?.epsg !== undefined && `EPSG:${crs.epsg}`),
      units: given(crs?.horizontalUnit, crs?.verticalUnit),
    }),
    ...report.notices.flatMap((note) => factLines({ note })),
  ];
}

async function inspectionOf(opened: OpenedInput, reading: ReadOptions): Promise<Inspection> {
  if (opened.format === nvdbFormat) {
    const report = inspect(await openNvdb(opened.bytes, opened.name));
    return { report, summary: counted(report.grids.length, 'grid'), lines: report.grids.flatMap(gridLines) };
  }
  if (holdsGrids(opened)) {
    const grids = await (await import('../engine/survey-volumes')).surveyVolumes(opened, reading);
    return { report: { grids }, summary: counted(grids.length, 'grid'), lines: grids.flatMap(volumeLines) };
  }
  const report = await (await import('../engine/survey')).surveyPointFile(opened, reading);
  return { report, summary: report.format, lines: pointLines(report) };
}

export async function inspectFiles(
  terminal: Terminal,
  paths: readonly string[],
  {
    json,
    columns,
    ...options
  }: { readonly json?: boolean; readonly columns?: readonly string[]; readonly inputFormat?: string },
): Promise<void> {
  using inputs = await withStandardInput(terminal, paths, options);
  for (const [index, path] of inputs.paths.entries()) {
    const onProgress = (fraction: number) => terminal.progress({ task: `Reading ${path}`, fraction });
    const opened = await openInput(path, { onProgress, columns });
    const [file, bytes] = [opened.name, opened.bytes.size];
    const { report, summary, lines } = await inspectionOf(opened, { onProgress });
    if (json) terminal.printJson({ file, bytes, ...report });
    else terminal.print(...(index > 0 ? [''] : []), `${file}: ${summary}, ${formatBytes(bytes)}`, lines);
  }
}
