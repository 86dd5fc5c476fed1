import { byteText } from '../bytes/read';
import type { LineBlock } from './lines';
import { hasThousandsMarks, parseUnusual } from './number';
import { type Dialect, RowScanner } from './scanner';

const SAMPLE_ROWS = 400;
const MAX_SAMPLED_FIELDS = 256;
/** In order of preference where several read the sample equally well. */
const DIALECTS = [';', '\t', '|', ',', ' '].flatMap((separator): Dialect[] => [
  { separator, decimalMark: '.' },
  { separator, decimalMark: ',' },
]);

export interface SampleRow {
  /** Where the row starts in the block. */
  readonly start: number;
  readonly line: number;
  readonly text: string;
  readonly isComment: boolean;
  readonly fields: readonly string[];
  /** NaN for a missing value, and undefined for text. */
  readonly values: readonly (number | undefined)[];
  /** How many of the fields are numbers, `nan` included. */
  readonly numbers: number;
}

export interface Sample {
  readonly dialect: Dialect;
  readonly rows: readonly SampleRow[];
  /** The rows that could be points. */
  readonly data: readonly SampleRow[];
}

/** The first `most` rows, and the comments among them. */
export function rowsIn(block: LineBlock, dialect: Dialect, most: number): SampleRow[] {
  const scanner = new RowScanner(block.bytes, dialect, block.firstLine);
  const rows: SampleRow[] = [];
  for (let counted = 0; counted < most && scanner.nextRow();) {
    const isComment = scanner.isCommentOrEmpty();
    const fields = isComment ? scanner.markedFields(MAX_SAMPLED_FIELDS) : scanner.fields(MAX_SAMPLED_FIELDS);
    const values = fields.map((field) => parseUnusual(field, dialect));
    const numbers = values.filter((value, column) => value !== undefined && fields[column] !== '').length;
    rows.push({
      start: scanner.lineStart,
      line: scanner.line,
      text: scanner.lineText(),
      isComment,
      fields,
      values,
      numbers,
    });
    if (!isComment || numbers >= 3) counted++;
  }
  return rows;
}

function sampleAs(block: LineBlock, dialect: Dialect): Sample {
  const all = rowsIn(block, dialect, SAMPLE_ROWS);
  const plain = all.filter((row) => row.numbers >= 3 && !row.isComment);
  const { width } = usualWidth(plain.length > 0 ? plain : all.filter((row) => row.numbers >= 3));
  // A name or a colour may start as a comment does. Where the rows start with numbers, it is a comment.
  const startsWithText = plain.every((row) => row.values[0] === undefined);
  const isData = (row: SampleRow) => startsWithText && row.numbers >= 3 && row.fields.length === width;
  const rows = all.map((row) => (isData(row) ? { ...row, isComment: false } : row));
  return { dialect, rows, data: rows.filter((row) => row.numbers >= 3 && !row.isComment) };
}

/** The most frequent number of fields, and how many rows have it. */
export function usualWidth(rows: readonly SampleRow[]): { width: number; rows: number } {
  const counts = new Map<number, number>();
  for (const { fields } of rows) counts.set(fields.length, (counts.get(fields.length) ?? 0) + 1);
  const [width, most] = [...counts].reduce((best, entry) => (entry[1] >= best[1] ? entry : best), [0, 0]);
  return { width, rows: most };
}

function merits({ dialect: { separator, decimalMark }, rows, data }: Sample, text: string): number[] {
  const numbers = (among: readonly SampleRow[]) => among.reduce((sum, row) => sum + row.numbers, 0);
  // The sampled rows may all be whole numbers.
  const showsMark = decimalMark !== separator && new RegExp(`\\d[${decimalMark}]\\d`).test(text);
  return [data.length, numbers(data), usualWidth(data).rows, numbers(rows), Number(showsMark)];
}

/** Reads the start of a text in the dialect that finds the most points in it. */
export function sampleText(block: LineBlock): Sample {
  const text = byteText(block.bytes);
  const candidates = DIALECTS.filter(({ separator }) => separator === ' ' || text.includes(separator))
    .filter(({ decimalMark }) => decimalMark === '.' || text.includes(decimalMark))
    .map((dialect) => {
      const sample = sampleAs(block, dialect);
      const grouped = sample.rows.some(({ fields }) =>
        fields.some((field) => hasThousandsMarks(field, dialect.decimalMark)),
      );
      return grouped ? sampleAs(block, { ...dialect, grouped }) : sample;
    });
  return candidates.reduce((best, sample) => {
    const bestMerits = merits(best, text);
    const lead = merits(sample, text)
      .map((merit, rank) => merit - bestMerits[rank])
      .find((difference) => difference !== 0);
    return (lead ?? 0) > 0 ? sample : best;
  });
}
