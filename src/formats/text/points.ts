import type { ByteSource } from '../../base/bytes';
import { InputError } from '../../base/errors';
import { quote } from '../../base/naming';
import { vec3 } from '../../base/vec3';
import type { ByRole } from '../../model/point-batch';
import { byteText } from '../bytes/read';
import { attributeTable } from '../decode/attributes';
import { attributesOf, hasAttributes, mapRoles, plainName } from '../decode/fields';
import { DEGREES_NOTICE, looksLikeDegrees } from '../points/degrees';
import type { PointFile } from '../points/pipeline';
import { resolveColumns, type TableColumns, type TableField } from '../table/columns';
import { sampledColorRange } from '../table/guess';
import type { ColumnNames } from '../../model/table';
import { type Sample, sampleText, usualWidth } from './dialect';
import { findTable, type TextTable } from './header';
import { LineCursor, startOfText } from './lines';
import { type RowExtra, rowJobs, type RowLayout } from './rows';
import { summaryRows } from './summary';

const SAMPLE_BYTES = 2 ** 18;
const SEPARATOR_NAMES: Record<string, string> = {
  ' ': 'spaces',
  '\t': 'tabs',
  ',': 'commas',
  ';': 'semicolons',
  '|': 'bars',
};
const COLOR_PARTS = ['red', 'green', 'blue'] as const;

function noticesFor({ dialect, data }: Sample, { samples }: TextTable, { roles, notices }: TableColumns): string[] {
  const values = [roles.x, roles.y, roles.z].map((field) => samples[field?.position ?? 0] ?? []);
  const bounds = { min: vec3((axis) => Math.min(...values[axis])), max: vec3((axis) => Math.max(...values[axis])) };
  const inDegrees = /^lo?n/.test(plainName(roles.x?.name ?? '')) || looksLikeDegrees(bounds);
  const all = [...notices, ...(inDegrees ? [DEGREES_NOTICE] : [])];
  const commas = data.flatMap(({ fields }) => fields.filter((field) => /\d,\d/.test(field)));
  if (
    dialect.decimalMark === ',' &&
    dialect.separator !== ';' &&
    commas.every((field) => /^-?[1-9]\d{0,2},\d{3}$/.test(field))
  ) {
    all.push(`The commas in numbers such as ${commas[0]} were read as decimal commas, not as thousands marks.`);
  }
  return all;
}

type TypedField = TableField & RowExtra & { readonly type: 'text' | 'f64' | 'u8' };

/** A column that has any text is read as labels, unless its role needs numbers. A colour in RRGGBB becomes three fields. */
function typedFields({ data }: TextTable, { fields, roles, hexColor }: TableColumns) {
  const { classification, ...numeric } = roles;
  const typed = fields.flatMap((field): TypedField[] => {
    if (field === hexColor) return COLOR_PARTS.map((part) => ({ ...field, name: part, part, type: 'u8' }));
    const hasText = data.some((row) => row.fields[field.position] && row.values[field.position] === undefined);
    return [{ ...field, type: hasText && !Object.values(numeric).includes(field) ? 'text' : 'f64' }];
  });
  const typedRoles: ByRole<TypedField> = {
    ...mapRoles(roles, ({ position }) => typed[typed.findIndex((field) => field.position === position)]),
    ...Object.fromEntries(typed.flatMap((field) => (field.part ? [[field.part, field]] : []))),
  };
  return { roles: typedRoles, ...attributeTable(typed, typedRoles) };
}

const countIn = (line = '') => (/^\d+$/.test(line) ? Number(line) : undefined);

/** Passes the next row if it is a count of points. */
async function takeCount(cursor: LineCursor): Promise<number | undefined> {
  const count = countIn(byteText((await cursor.clone().next(1)).bytes).trim());
  if (count !== undefined) await cursor.next(1);
  return count;
}

/** XYZ, CSV, TXT and PTS: a point a row, with or without titles and a header. */
export async function openText(source: ByteSource, name: string, given?: ColumnNames): Promise<PointFile> {
  const start = await startOfText(source);
  const head = await start.clone().next(Infinity, SAMPLE_BYTES);
  if (head.bytes.includes(0))
    throw new InputError('holds zero bytes, so it is binary, or UTF-16 without a byte-order mark');
  const sample = sampleText(head);
  const { dialect } = sample;
  const isPts = name.endsWith('.pts');
  const separated = `separated by ${SEPARATOR_NAMES[dialect.separator]}${dialect.decimalMark === ',' ? ', with decimal commas' : ''}`;
  const kind = isPts ? ({ format: 'PTS', up: 'z' } as const) : { format: `Text, ${separated}` };
  const declared = countIn(sample.rows.find((row) => !row.isComment)?.text);
  if (declared === 0 && sample.data.length === 0)
    return { info: { ...kind, ...attributesOf({}), notices: [] }, jobs: () => [] };

  const table = findTable(sample);
  const convention = isPts ? 'pts' : /\.xyz(i|n|rgb)$/.test(name) ? 'xyz' : undefined;
  const found = resolveColumns({ ...table, convention }, given);
  const { roles, attributes, pick } = typedFields(table, found);
  const columns = mapRoles(roles, ({ position }) => position);
  const axes = [columns.x, columns.y, columns.z].map((column) => column ?? 0);
  const { width } = usualWidth(sample.data);
  const layout: RowLayout = {
    storage: { format: 'f64' },
    hasAttributes: hasAttributes(columns),
    colorRange: found.hexColor ? [0, 255] : sampledColorRange(table.samples, columns),
    packedColor: found.hexColor && 'hex',
    dialect,
    columns,
    labels: roles.classification?.type === 'text' ? roles.classification.position : undefined,
    loose: {
      header: table.headerRow?.text,
      countLines: declared !== undefined,
      maxFields: dialect.separator === ',' && width < 256 ? Math.max(table.samples.length, width) : undefined,
      marked: axes.includes(0) ? undefined : { width, axes },
    },
  };

  // Where the sample shows no point, the rest of the file still has to bear that out.
  const isWhole = head.rows <= sample.rows.length && start.offset + head.bytes.length >= source.size;
  const from = table.firstRow(axes) ?? (isWhole ? undefined : sample.rows.at(-1));
  const offset = from ? start.offset + from.start : source.size;
  const summary = await summaryRows(source, offset, dialect, axes);
  const body: ByteSource = { size: summary[0]?.start ?? source.size, read: (at, length) => source.read(at, length) };
  const notices = [
    ...noticesFor(sample, table, found),
    ...summary.map(({ text }) => `The row ${quote(text)} sums up the table, and is no point.`),
  ];
  return {
    info: { ...kind, ...attributesOf(columns), attributes, notices },
    table: found.preview,
    async *jobs(wanted) {
      const cursor = new LineCursor(body, offset, from?.line);
      const reading = { ...layout, extras: pick(wanted) };
      // A PTS scan must have the rows that it counts. Rows beyond the counts are read all the same.
      for (let rows = isPts ? declared : undefined; rows !== undefined; rows = await takeCount(cursor))
        yield* rowJobs(cursor, reading, rows);
      yield* rowJobs(cursor, reading);
    },
  };
}
