import { InputError } from '../base/errors';
import { type Box, unionOfBoxes } from '../base/vec3';
import type { OpenedInput } from '../formats/definition';
import { readMesh } from '../formats/mesh/read';
import { Attributes, worldBounds } from '../formats/points/survey';
import { meshVertices } from '../model/mesh';
import type { PointInfo, PointSource, ReadOptions } from '../model/points';

/** What a file of points or a mesh holds, as plain data. */
export interface PointsReport extends Omit<PointInfo, 'name' | 'records'> {
  /** Or vertices. */
  readonly points: number;
  readonly skipped: number;
  readonly triangles?: number;
  readonly bounds: Box | null;
  /** How many points each class has. */
  readonly classes: Readonly<Record<number, number>>;
}

async function countPoints(source: PointSource, options: ReadOptions): Promise<PointsReport> {
  const { name, records, ...info } = source.info;
  const classes: Record<number, number> = {};
  let [points, skipped] = [0, 0];
  let bounds: Box | null = null;
  for await (const batch of source.batches(options)) {
    points += batch.records - batch.skipped;
    skipped += batch.skipped;
    bounds = unionOfBoxes([bounds, worldBounds(batch)]);
    if (!info.hasClassification) continue;
    const attributes = new Attributes(batch);
    for (let record = 0; record < batch.records; record++) {
      const label = attributes.classification(record);
      if (!Number.isNaN(batch.coordinates.xyz[3 * record])) classes[label] = (classes[label] ?? 0) + 1;
    }
  }
  return { ...info, points, skipped, bounds, classes };
}

/** Reads the whole file on the host, because headers often misstate their bounds. */
export async function surveyPointFile(opened: OpenedInput, options: ReadOptions = {}): Promise<PointsReport> {
  const mesh = opened.hasFaces ? await readMesh(opened, options) : undefined;
  const source = opened.points ?? (mesh && meshVertices(mesh));
  if (!source) throw new InputError(`${opened.name}: holds grids, not points`);
  const report = await countPoints(source, options);
  return mesh ? { ...report, triangles: mesh.triangles.length / 3, notices: mesh.notices } : report;
}
