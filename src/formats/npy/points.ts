import type { ByteSource } from '../../base/bytes';
import { InputError } from '../../base/errors';
import { quote } from '../../base/naming';
import { requireRange } from '../bytes/read';
import { attributeTable } from '../decode/attributes';
import { attributesOf, mapRoles, requireRoles, shapeOf } from '../decode/fields';
import { SCALAR_BYTES, scalarType } from '../decode/scalars';
import type { FixedField } from '../points/fixed-fields';
import type { PointFile } from '../points/pipeline';
import { type NamedColumn, planarJobs, recordJobs, recordsAt, samplePlanes } from '../points/records';
import { PREVIEW_ROWS, resolveColumns } from '../table/columns';
import type { ColumnNames } from '../../model/table';
import { numbersIn, readArrayHeader, USUAL_COLUMNS } from './header';

/** A wider array is hardly a list of points. */
const MAX_COLUMNS = 64;
/** Fields of three values, and the names of those values. */
const VECTORS = [
  { name: /^(xyz|pos|positions?|points?|coords?|coordinates|vertex|vertices)$/i, parts: ['x', 'y', 'z'] },
  { name: /^(rgba?|colou?rs?)$/i, parts: ['red', 'green', 'blue', 'alpha'] },
  { name: /^normals?$/i, parts: ['nx', 'ny', 'nz'] },
];

interface Table {
  readonly records: number;
  /** The size of a record, or undefined where the file holds column after column. */
  readonly stride?: number;
  /** Offsets count from the start of the data. */
  readonly columns: NamedColumn[];
  readonly bytes: number;
}

const productOf = (numbers: readonly number[]) => numbers.reduce((product, number) => product * number, 1);

function parseType(description: string) {
  const [, order, letter, digits] = /^([<>|=]?)([a-zA-Z])(\d+)(\[\w+\])?$/.exec(description) ?? [];
  if (!letter) throw new InputError(`holds NumPy values of type ${quote(description)}, not numbers`);
  const type = /[iuf]/.test(letter) ? scalarType(letter, Number(digits)) : undefined;
  return { type, bytes: Number(digits) * (letter === 'U' ? 4 : 1), bigEndian: order === '>' };
}

function structuredTable(description: string, shape: number[]): Table {
  if (/,\s*\[/.test(description)) throw new InputError('holds nested NumPy records; save flat fields named x, y and z');
  const columns: Omit<FixedField, 'stride'>[] = [];
  let stride = 0;
  for (const [, name, format, dimensions] of description.matchAll(
    /['"]([^'"]*)['"]\)?,\s*'([<>|=][^']*)'(?:,\s*\(([\d, L]*)\))?\)/g,
  )) {
    const { type, bytes, bigEndian } = parseType(format);
    const count = productOf(numbersIn(dimensions));
    const known = count === 3 || count === 4 ? VECTORS.find((vector) => vector.name.test(name))?.parts : undefined;
    const isList = count <= MAX_COLUMNS && numbersIn(dimensions).length <= 1;
    const parts = Array.from(
      { length: isList ? count : 0 },
      (_, i) => known?.[i] ?? (count > 1 ? `${name}_${i}` : name),
    );
    if (type)
      columns.push(
        ...parts.map((part, i) => ({
          name: part,
          type,
          offset: stride + i * bytes,
          bigEndian,
          partOf: count > 1 && !known ? name : undefined,
        })),
      );
    stride += bytes * count;
  }
  const records = productOf(shape);
  return { records, stride, columns: columns.map((column) => ({ ...column, stride })), bytes: records * stride };
}

function plainTable(description: string, shape: number[], fortranOrder: boolean): Table {
  const { type, bigEndian } = parseType(description);
  if (!type) throw new InputError(`holds NumPy values of type ${quote(description)}, not real numbers`);
  const size = SCALAR_BYTES[type];
  // `np.array([])` has lost its columns.
  if (shape.length === 1 && shape[0] === 0) shape = [0, 3];
  const last = shape.at(-1) ?? 0;
  const transposed =
    shape.length === 2 && (shape[0] === 3 ? last < 3 || last > USUAL_COLUMNS : shape[0] > 3 && last > MAX_COLUMNS);
  const width = transposed ? shape[0] : last;
  if (width < 3 || width > MAX_COLUMNS || (shape.length === 1 && width !== 3)) {
    throw new InputError(
      `holds an array of shape (${shape.slice(0, 8).join(', ')}); points have the shape (N, 3), or further columns`,
    );
  }
  const records = productOf(shape) / width;
  const planar = transposed !== fortranOrder;
  const columns = Array.from({ length: width }, (_, i) => {
    return {
      name: `${i}`,
      type,
      offset: i * size * (planar ? records : 1),
      stride: planar ? size : size * width,
      bigEndian,
    };
  });
  return { records, stride: planar ? undefined : size * width, columns, bytes: records * width * size };
}

async function readHeader(source: ByteSource) {
  const { plain, structured = '', shape, fortranOrder, dataStart } = await readArrayHeader(source);
  const table = plain === undefined ? structuredTable(structured, shape) : plainTable(plain, shape, fortranOrder);
  return { table, dataStart, hasNames: plain === undefined };
}

export async function openNpy(source: ByteSource, _name: string, given?: ColumnNames): Promise<PointFile> {
  const { table, dataStart, hasNames } = await readHeader(source);
  const { records, stride } = table;
  requireRange(source, dataStart, table.bytes, `its ${records} points`);
  const data: ByteSource = { size: table.bytes, read: (offset, length) => source.read(dataStart + offset, length) };
  const sample = (columns: NamedColumn[]) => samplePlanes(data, columns, records);
  if (hasNames && table.columns.length < 3) requireRoles(table.columns);

  const values = await Promise.all(table.columns.map((column) => sample([column])));
  const shown = (value: number, at: number) => `${table.columns[at].type === 'f32' ? +value.toPrecision(7) : value}`;
  const found = resolveColumns(
    {
      header: hasNames ? table.columns.map(({ name }) => name) : undefined,
      rows: values[0].slice(0, PREVIEW_ROWS).map((_, row) => values.map((column, at) => shown(column[row], at))),
      samples: values.map((column) => column.filter(Number.isFinite)),
    },
    given,
  );
  const fields = found.fields.map(({ name, position }) => ({ ...table.columns[position], name }));
  const columns = mapRoles(found.roles, (field) => fields[found.fields.indexOf(field)]);
  const { attributes, pick } = attributeTable(fields, columns);
  const shape = await shapeOf(columns, sample);
  return {
    info: { format: 'NumPy array', records, ...attributesOf(columns), attributes, notices: found.notices },
    table: found.preview,
    jobs(wanted) {
      const layout = { ...shape, columns, extras: pick(wanted) };
      return stride ? recordJobs(recordsAt(data, 0, records, stride), layout) : planarJobs(data, records, layout);
    },
  };
}
