import { InputError } from '../../base/errors';
import { quote } from '../../base/naming';
import type { ByRole } from '../../model/point-batch';
import { findRoles, mapRoles, plainName, requireRoles } from '../decode/fields';
import { guessColumns, type Samples } from '../decode/guess';
import { DEGREES_NOTICE } from '../points/degrees';
import { type Sample, type SampleRow, usualWidth } from './dialect';
import { RowScanner } from './scanner';

/** Which columns of a free-form text hold what, and where its points start. */
export interface TextColumns {
  readonly columns: ByRole<number>;
  readonly header?: SampleRow;
  /** Absent if the text has a header and no points. */
  readonly firstRow?: SampleRow;
  readonly samples: Samples;
  readonly notices: string[];
}

const named = (names: readonly string[]) => names.map((name, position) => ({ name, position }));
const withoutTrailingBlanks = (fields: readonly string[]) => fields.slice(0, fields.findLastIndex(Boolean) + 1);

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
  return splits.find((names) => {
    const { x, y, z } = findRoles(named(names));
    return [x, y, z].filter(Boolean).length >= 2;
  });
}

function samplesOf(rows: readonly SampleRow[], width: number): Samples {
  return Array.from({ length: width }, (_, column) => {
    const values = rows.map((row) => row.values[column]);
    const numeric = rows.filter((row) => row.fields[column] && row.values[column] !== undefined).length;
    return 2 * numeric < rows.length ? null : values.filter((value): value is number => Number.isFinite(value));
  });
}

function fromHeader(sample: Sample, header: SampleRow, names: string[]): TextColumns | undefined {
  const body = sample.rows.filter((row) => row.line > header.line && !row.isComment);
  const data = sample.data.filter((row) => row.line > header.line);
  const width = usualWidth(data.map((row) => ({ ...row, fields: withoutTrailingBlanks(row.fields) }))).width;
  const surplus = data.length > 0 ? width - withoutTrailingBlanks(names).length : 0;
  // A title or a comment that only mentions x and y.
  const isProse = header.isComment || sample.dialect.separator === ' ';
  if (isProse && surplus < 0 && (header.isComment || names.length > usualWidth(data).width)) {
    if (findRoles(named(names)).x?.position !== 0) return undefined;
  }
  // R leaves its column of row names out of the header.
  const shift = surplus === 1 && data.every((row) => row.text.startsWith('"')) && !names.includes('') ? 1 : 0;
  if (surplus > shift && sample.dialect.separator === ',' && width >= 5) {
    throw new InputError(
      `line ${data[0].line} has ${width} values under ${width - surplus} column names; ` +
        'if its numbers hold commas, save it with semicolons between the columns',
    );
  }
  const roles = requireRoles(named(names));
  const inDegrees = /^lo?n/.test(plainName(roles.x?.name ?? ''));
  return {
    columns: mapRoles(roles, ({ position }) => position + shift),
    header,
    // Rows of units or of dashes may follow the names.
    firstRow: body.find((row) => /\d/.test(row.text)),
    samples: samplesOf(data, names.length + shift),
    notices: inDegrees ? [DEGREES_NOTICE] : [],
  };
}

/** Surveyors and pandas put a running number first. */
function isRunningNumber(samples: Samples): boolean {
  const [numbers, ...rest] = samples;
  if (
    !numbers ||
    numbers.length < 3 ||
    !numbers.every((value, i) => Number.isInteger(value) && (i === 0 || value === numbers[i - 1] + 1))
  )
    return false;
  return rest.length >= 3 && rest.slice(0, 3).every((values) => values && !values.every(Number.isInteger));
}

function fromValues({ rows, data }: Sample): TextColumns {
  if (data.length === 0) {
    const row = rows.find((each) => each.numbers > 1) ?? rows.find((each) => !each.isComment);
    const example = row ? `; line ${row.line} is ${quote(row.text)}` : '';
    throw new InputError(`does not begin with rows of at least three numbers (x, y, z)${example}`);
  }
  // pandas heads an unnamed table with its column numbers.
  const isNumbering = data[0].fields.every((field, column) => field === (column ? `${column - 1}` : ''));
  const points = data.slice(isNumbering ? 1 : 0);
  const { width } = usualWidth(points);
  const samples = samplesOf(points, width);
  const numbered = isNumbering || isRunningNumber(samples);
  const first = samples.findIndex(
    (_, at) => at >= Number(numbered) && samples[at] && samples[at + 1] && samples[at + 2],
  );
  if (first < 0)
    throw new InputError(
      `line ${data[0].line} has no three numbers side by side; name the x, y and z columns in a header`,
    );

  // A damaged first row counts as data, so that it is reported and not taken for a title.
  const firstRow = rows.find((row) => {
    const coordinates = [0, 1, 2].filter((axis) => row.fields[first + axis] && row.values[first + axis] !== undefined);
    return !(isNumbering && row === data[0]) && coordinates.length >= (row.fields.length === width ? 2 : 3);
  });
  const header = rows.findLast((row) => row.line < (firstRow?.line ?? 0) && !row.isComment);
  const notices =
    first > 0 || (header?.fields.length === width && header.numbers === 0)
      ? [`The columns have no known names, so x, y and z were taken from columns ${first + 1} to ${first + 3}.`]
      : [];
  return { columns: guessColumns(samples, first), header, firstRow, samples, notices };
}

export function findColumns(sample: Sample): TextColumns {
  // Titles may hold numbers too, so the header is looked for until rows of numbers follow one another.
  const { width } = usualWidth(sample.data);
  const isPoint = (row?: SampleRow) =>
    row !== undefined &&
    row.fields.length === width &&
    row.values.filter((value) => value === undefined).length <= width - 3;
  const end = sample.rows.findIndex((row) => row.numbers >= 3 && isPoint(row) && !namesIn(row, sample));
  for (const row of sample.rows
    .slice(0, end < 0 ? undefined : end)
    .slice(-64)
    .reverse()) {
    const names = namesIn(row, sample);
    const found = names && fromHeader(sample, row, names);
    if (found) return found;
  }
  return fromValues(sample);
}
