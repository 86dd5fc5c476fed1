import type { ByteSource } from '../../base/bytes';
import { InputError } from '../../base/errors';
import { vec3 } from '../../base/vec3';
import { byteText } from '../bytes/read';
import { attributesOf, hasAttributes } from '../decode/fields';
import { sampledColorRange } from '../decode/guess';
import { DEGREES_NOTICE, looksLikeDegrees } from '../points/degrees';
import type { PointFile } from '../points/pipeline';
import { findColumns, type TextColumns } from './columns';
import { type Sample, sampleText, usualWidth } from './dialect';
import { LineCursor, startOfText } from './lines';
import { rowJobs, type RowLayout } from './rows';

const SAMPLE_BYTES = 2 ** 18;
const SEPARATOR_NAMES: Record<string, string> = {
  ' ': 'spaces',
  '\t': 'tabs',
  ',': 'commas',
  ';': 'semicolons',
  '|': 'bars',
};

function noticesFor({ dialect, data }: Sample, { columns, samples, notices }: TextColumns): string[] {
  const axes = [columns.x, columns.y, columns.z].map((column) => column ?? 0);
  const values = axes.map((column) => samples[column] ?? []);
  const bounds = { min: vec3((axis) => Math.min(...values[axis])), max: vec3((axis) => Math.max(...values[axis])) };
  const all = new Set([...notices, ...(looksLikeDegrees(bounds) ? [DEGREES_NOTICE] : [])]);
  const commas = data.flatMap(({ fields }) => fields.filter((field) => /\d,\d/.test(field)));
  if (
    dialect.decimalMark === ',' &&
    dialect.separator !== ';' &&
    commas.every((field) => /^-?[1-9]\d{0,2},\d{3}$/.test(field))
  ) {
    all.add(`The commas in numbers such as ${commas[0]} were read as decimal commas, not as thousands marks.`);
  }
  return [...all];
}

const countIn = (line = '') => (/^\d+$/.test(line) ? Number(line) : undefined);

/** Passes the next row if it is a count of points. */
async function takeCount(cursor: LineCursor): Promise<number | undefined> {
  const count = countIn(byteText((await cursor.clone().next(1)).bytes).trim());
  if (count !== undefined) await cursor.next(1);
  return count;
}

/** XYZ, CSV, TXT and PTS: a point a row, with or without titles and a header. */
export async function openText(source: ByteSource, name: string): Promise<PointFile> {
  const start = await startOfText(source);
  const head = await start.clone().next(Infinity, SAMPLE_BYTES);
  if (head.bytes.includes(0))
    throw new InputError('holds zero bytes, so it is binary, or UTF-16 without a byte-order mark');
  const sample = sampleText(head);
  const isPts = name.endsWith('.pts');
  const countLine = sample.rows.find((row) => !row.isComment);
  const declared = countIn(countLine?.text);
  const isEmpty = declared === 0 && sample.data.length === 0;
  const found: TextColumns = isEmpty ? { columns: {}, samples: [], notices: [] } : findColumns(sample);
  const { columns, header, firstRow, samples } = found;
  const { dialect } = sample;

  const layout: RowLayout = {
    storage: { format: 'f64' },
    hasAttributes: hasAttributes(columns),
    colorRange: sampledColorRange(samples, columns),
    dialect,
    columns,
    loose: {
      header: header?.text,
      countLines: declared !== undefined,
      maxFields:
        dialect.separator === ',' && samples.length < 256
          ? Math.max(samples.length, usualWidth(sample.data).width)
          : undefined,
    },
  };
  const format = `Text, separated by ${SEPARATOR_NAMES[dialect.separator]}${dialect.decimalMark === ',' ? ', with decimal commas' : ''}`;
  return {
    info: {
      format: isPts ? 'PTS' : format,
      ...attributesOf(columns),
      up: isPts ? 'z' : undefined,
      notices: noticesFor(sample, found),
    },
    async *jobs() {
      const last = sample.rows.at(-1);
      // Where the sample shows no point, the rest of the file still has to bear that out.
      const from =
        firstRow ??
        (head.rows > sample.rows.length || start.offset + head.bytes.length < source.size ? last : undefined);
      if (isEmpty) return;
      const cursor = new LineCursor(source, from ? start.offset + from.start : source.size, from?.line);
      // A PTS scan must have the rows that it counts. Rows beyond the counts are read all the same.
      for (let rows = isPts ? declared : undefined; rows !== undefined; rows = await takeCount(cursor))
        yield* rowJobs(cursor, layout, rows);
      yield* rowJobs(cursor, layout);
    },
  };
}
