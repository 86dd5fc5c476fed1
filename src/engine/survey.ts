import { InputError } from '../base/errors';
import { type Box, unionOfBoxes } from '../base/vec3';
import type { OpenedInput } from '../formats/definition';
import { readMesh } from '../formats/mesh/read';
import { PACKED_COLUMNS, valuesIn } from '../formats/points/encode';
import { meshVertices } from '../model/mesh';
import type { PointInfo, PointSource, ReadOptions } from '../model/points';
import { boundsOfChunk } from '../ops/points/cloud';
import { encodingOf } from '../ops/points/load';

/** What a file of points or a mesh holds, as plain data. */
export interface PointsReport extends Omit<PointInfo, 'name' | 'records'> {
  /** Or vertices. */
  readonly points: number;
  readonly skipped: number;
  readonly triangles?: number;
  readonly bounds: Box | null;
  /** How many points each class has. */
  readonly classes: Readonly<Record<string, number>>;
}

async function countPoints(source: PointSource, options: ReadOptions): Promise<PointsReport> {
  const { name, records, ...info } = source.info;
  const classes = new Map<string | number, number>();
  // Only its own column has a class that is negative, large or text.
  const wide = info.attributes?.filter(({ role, type }) => role === 'classification' && type !== 'u8') ?? [];
  let [points, skipped] = [0, 0];
  let bounds: Box | null = null;
  for await (const batch of source.batches({ ...options, columns: wide.map((attribute) => attribute.name) })) {
    points += batch.records - batch.skipped;
    skipped += batch.skipped;
    bounds = unionOfBoxes([bounds, boundsOfChunk({ ...batch, ...encodingOf(batch.coordinates) })]);
    if (!info.hasClassification || !batch.attributes) continue;
    const { values, labels } = batch.columns?.at(0) ?? {
      values: valuesIn(batch.attributes, PACKED_COLUMNS.classification),
    };
    for (let record = 0; record < batch.records; record++) {
      const label = labels?.[values[record]] ?? values[record];
      if (!Number.isNaN(values[record] + batch.coordinates.xyz[3 * record]))
        classes.set(label, (classes.get(label) ?? 0) + 1);
    }
  }
  return { ...info, points, skipped, bounds, classes: Object.fromEntries(classes) };
}

/** Reads the whole file on the host, because headers often misstate their bounds. */
export async function surveyPointFile(opened: OpenedInput, options: ReadOptions = {}): Promise<PointsReport> {
  const mesh = opened.hasFaces ? await readMesh(opened, options) : undefined;
  const source = opened.points ?? (mesh && meshVertices(mesh));
  if (!source) throw new InputError(`${opened.name}: holds grids, not points`);
  const report = await countPoints(source, options);
  return mesh ? { ...report, triangles: mesh.triangles.length / 3, notices: mesh.notices } : report;
}
