import { InputError } from '../../base/errors';
import { quote } from '../../base/naming';
import { findRoles } from '../decode/fields';
import { namesCoordinates, type SampledTable } from '../table/columns';
import type { Samples } from '../table/guess';
import { type Sample, type SampleRow, usualWidth } from './dialect';
import { RowScanner } from './scanner';

/** The table within a free-form text. */
export interface TextTable extends SampledTable {
  readonly headerRow?: SampleRow;
  /** The rows that `samples` come from. */
  readonly data: readonly SampleRow[];
  /** Where the points start, given the positions of x, y and z. Absent if the text has a header and no points. */
  firstRow(axes: readonly number[]): SampleRow | undefined;
}

const withoutTrailingBlanks = (fields: readonly string[]) => fields.slice(0, fields.findLastIndex(Boolean) + 1);
const filledWidth = (data: readonly SampleRow[]) =>
  usualWidth(data.map((row) => ({ ...row, fields: withoutTrailingBlanks(row.fields) }))).width;

/** A header may be a comment, as CloudCompare and NumPy write it, and may have a separator of its own. */
function namesIn(row: SampleRow, { dialect }: Sample): string[] | undefined {
  if (row.numbers >= 3 && row.values[0] !== undefined && row.fields[0] !== '') return undefined;
  const text = row.isComment
    ? row.text.replace(/^(#+|\/\/|%|!)\s*((columns|fields|format)\s*[:=]\s*)?/i, '')
    : row.text;
  const splits = [dialect.separator, ';', ',', '\t', ' '].map((separator) => {
    if (separator === dialect.separator && !row.isComment && separator !== ' ') return [...row.fields];
    // Units stay with their names, as in `X (m) Y (m)`.
    const scanner = new RowScanner(new TextEncoder().encode(`${text.replace(/ (?=[([])/g, '')}\n`), {
      ...dialect,
      separator,
    });
    return scanner.nextRow() ? scanner.fields(1024) : [];
  });
  return splits.find(namesCoordinates);
}

function samplesOf(rows: readonly SampleRow[], width: number): Samples {
  return Array.from({ length: width }, (_, column) => {
    const values = rows.map((row) => row.values[column]);
    const numeric = rows.filter((row) => row.fields[column] && row.values[column] !== undefined).length;
    return 2 * numeric < rows.length ? null : values.filter((value): value is number => Number.isFinite(value));
  });
}

function tableOf(data: readonly SampleRow[], width: number) {
  return { data, rows: data.map(({ fields }) => fields), samples: samplesOf(data, width) };
}

function underHeader(sample: Sample, headerRow: SampleRow, names: string[]): TextTable | undefined {
  const body = sample.rows.filter((row) => row.line > headerRow.line);
  const data = sample.data.filter((row) => row.line > headerRow.line);
  const width = filledWidth(data);
  const surplus = data.length > 0 ? width - withoutTrailingBlanks(names).length : 0;
  // A title or a comment that only mentions x and y.
  const isProse = headerRow.isComment || sample.dialect.separator === ' ';
  if (isProse && surplus < 0 && (headerRow.isComment || names.length > usualWidth(data).width)) {
    if (findRoles(names.map((name, position) => ({ name, position }))).x?.position !== 0) return undefined;
  }
  // R leaves its column of row names out of the header.
  const shift = surplus === 1 && data.every((row) => row.text.startsWith('"')) && !names.includes('') ? 1 : 0;
  if (surplus > shift && sample.dialect.separator === ',' && width >= 5) {
    throw new InputError(
      `line ${data[0].line} has ${width} values under ${width - surplus} column names; ` +
        'if its numbers hold commas, save it with semicolons between the columns',
    );
  }
  const named = [...Array<string>(shift).fill(''), ...withoutTrailingBlanks(names)];
  const header = Array.from({ length: Math.max(named.length, width) }, (_, column) => named[column] ?? '');
  // Rows of units or of dashes may follow the names.
  const firstRow = body.find((row) => (row.isComment ? row.numbers >= 3 : /\d/.test(row.text)));
  return { ...tableOf(data, header.length), header, headerRow, firstRow: () => firstRow };
}

/** pandas heads an unnamed table with its column numbers, after an empty cell if it writes its index too. */
function pandasHeader([{ fields }, ...rest]: readonly SampleRow[], { dialect }: Sample): string[] | undefined {
  const index = fields[0] === '' ? 1 : 0;
  if (!fields.slice(index).every((field, column) => field === `${column}`)) return undefined;
  const isFloat = (row: SampleRow) => row.fields.slice(0, 3).filter((field) => field.includes('.')).length >= 2;
  if (!index && !(dialect.separator === ',' && rest.length > 1 && rest.every(isFloat))) return undefined;
  return fields.map((field) => (field ? '' : 'index'));
}

function withoutKnownNames(sample: Sample): TextTable {
  const { rows } = sample;
  if (sample.data.length === 0) {
    const row = rows.find((each) => each.numbers > 1) ?? rows.find((each) => !each.isComment);
    const example = row ? `; line ${row.line} is ${quote(row.text)}` : '';
    throw new InputError(`does not begin with rows of at least three numbers (x, y, z)${example}`);
  }
  const numbering = pandasHeader(sample.data, sample);
  const data = sample.data.slice(numbering ? 1 : 0);
  const [{ width }, filled] = [usualWidth(data), filledWidth(data)];
  const headerRow = numbering ? sample.data[0] : rows.findLast((row) => row.line < data[0].line && !row.isComment);
  const hasNames = headerRow?.fields.length === width && headerRow.numbers === 0;
  return {
    ...tableOf(data, filled),
    header: (numbering ?? (hasNames ? headerRow.fields : undefined))?.slice(0, filled),
    headerRow: headerRow?.numbers === 0 ? headerRow : undefined,
    // A damaged first row counts as data, so that it is reported and not taken for a title.
    firstRow: (axes) =>
      rows.find((row) => {
        if (row.isComment && (axes.includes(0) || row.fields.length !== width)) return false;
        const coordinates = axes.filter((axis) => row.fields[axis] && row.values[axis] !== undefined);
        return !(numbering && row === headerRow) && coordinates.length >= (row.fields.length === width ? 2 : 3);
      }),
  };
}

export function findTable(sample: Sample): TextTable {
  // Titles may hold numbers too, so the header is looked for until rows of numbers follow one another.
  const { width } = usualWidth(sample.data);
  const isPoint = (row: SampleRow) =>
    row.fields.length === width && row.values.filter((value) => value === undefined).length <= width - 3;
  const end = sample.rows.findIndex(
    (row) => !row.isComment && row.numbers >= 3 && isPoint(row) && !namesIn(row, sample),
  );
  for (const row of sample.rows
    .slice(0, end < 0 ? undefined : end)
    .slice(-64)
    .reverse()) {
    const names = namesIn(row, sample);
    const found = names && underHeader(sample, row, names);
    if (found) return found;
  }
  return withoutKnownNames(sample);
}
