import type { ByteSource } from '../../base/bytes';
import { InputError } from '../../base/errors';
import { quote } from '../../base/naming';
import { vec3 } from '../../base/vec3';
import type { ByRole } from '../../model/point-batch';
import { attributesOf } from '../decode/fields';
import type { Pose } from '../decode/pose';
import type { PointFile } from '../points/pipeline';
import { type LineCursor, startOfText } from './lines';
import { rowJobs, type RowLayout } from './rows';
import { PLAIN, RowScanner } from './scanner';

/** Columns, rows, the scanner's position and three axes, then the matrix that places the scan. */
const HEADER_WIDTHS = [1, 1, 3, 3, 3, 3, 4, 4, 4, 4];

async function readRows(cursor: LineCursor, count: number) {
  const rows = [];
  while (rows.length < count && !cursor.atEnd) {
    const { bytes, firstLine } = await cursor.next(count - rows.length);
    for (const scanner = new RowScanner(bytes, PLAIN, firstLine); scanner.nextRow();) {
      const values = scanner.fields(16).map((field) => scanner.parse(field) ?? NaN);
      rows.push({ line: scanner.line, text: scanner.lineText(), values });
    }
  }
  return rows;
}

async function readScanHeader(cursor: LineCursor): Promise<{ records: number; pose: Pose } | undefined> {
  const rows = await readRows(cursor, HEADER_WIDTHS.length);
  if (rows.length === 0) return undefined;
  const wrong = rows.find(
    ({ values }, row) =>
      values.length !== HEADER_WIDTHS[row] ||
      !values.every(row < 2 ? (value) => value >>> 0 === value : Number.isFinite),
  );
  if (wrong) throw new InputError(`line ${wrong.line} does not fit the header of a PTX scan: ${quote(wrong.text)}`);
  if (rows.length < HEADER_WIDTHS.length)
    throw new InputError(`is cut short in the header of the scan at line ${rows[0].line}`);
  const [u, v, w, origin] = rows.slice(6).map(({ values }) => vec3((axis) => values[axis]));
  return { records: rows[0].values[0] * rows[1].values[0], pose: { axes: [u, v, w], origin } };
}

/** Some writers give a missing return no colour, and a scan may begin with much sky. */
async function showsColor(cursor: LineCursor): Promise<boolean> {
  for (let round = 0; round < 100 && !cursor.atEnd; round++) {
    const rows = await readRows(cursor, 2000);
    if (rows.some(({ values }) => values.length >= 7)) return true;
    if (rows.some(({ values: [x, y, z] }) => x || y || z)) break;
  }
  return false;
}

export async function openPtx(source: ByteSource): Promise<PointFile> {
  const start = await startOfText(source);
  const probe = start.clone();
  await readScanHeader(probe);
  const hasColor = await showsColor(probe);
  const columns: ByRole<number> = { x: 0, y: 1, z: 2, intensity: 3, ...(hasColor && { red: 4, green: 5, blue: 6 }) };
  const layout: RowLayout = {
    storage: { format: 'f64' },
    hasAttributes: true,
    colorRange: [0, 255],
    dialect: PLAIN,
    columns,
    loose: {},
  };
  return {
    info: { format: 'PTX', ...attributesOf(columns), up: 'z', notices: [] },
    async *jobs() {
      const cursor = start.clone();
      for (let scan = await readScanHeader(cursor); scan; scan = await readScanHeader(cursor)) {
        yield* rowJobs(cursor, { ...layout, pose: scan.pose }, scan.records);
      }
    },
  };
}
