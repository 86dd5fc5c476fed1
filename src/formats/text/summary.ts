import type { ByteSource } from '../../base/bytes';
import { readUpTo } from '../bytes/read';
import { rowsIn, type SampleRow } from './dialect';
import { withLineBreak } from './lines';
import type { Dialect } from './scanner';

const TAIL_BYTES = 2 ** 14;
const SUMMARY_WORD =
  /^((grand|sub)[ -]?)?(totals?|totale|sums?|summe|suma|somme|gesamt(summe)?|average|avg|mean|median|mittelwert|min(imum)?|max(imum)?|count|std(ev)?)[:.]?$/i;

/** Whether the row's x, y and z are the sums of all the rows before it. */
function addsUp(row: SampleRow, before: readonly SampleRow[], axes: readonly number[]): boolean {
  const isSum = (axis: number) => {
    const sum = before.reduce((total, { values }) => total + (values[axis] ?? NaN), 0);
    return Math.abs(sum - (row.values[axis] ?? NaN)) <= 1e-6 * Math.abs(sum);
  };
  return before.length >= 3 && axes.every(isSum);
}

/** The rows under a spreadsheet's table that sum it up. Their `start` counts from the start of the source. */
export async function summaryRows(
  source: ByteSource,
  tableStart: number,
  dialect: Dialect,
  axes: readonly number[],
): Promise<SampleRow[]> {
  if (axes.includes(0)) return [];
  const from = Math.max(tableStart, source.size - TAIL_BYTES);
  const bytes = withLineBreak(await readUpTo(source, from, TAIL_BYTES));
  const tail = rowsIn({ bytes, firstLine: 1, rows: Infinity }, dialect, Infinity);
  const rows = tail.slice(from > tableStart ? 1 : 0).filter(({ isComment }) => !isComment);
  const isSummary = (row: SampleRow, index: number) =>
    row.fields.slice(0, Math.min(...axes)).some((label) => SUMMARY_WORD.test(label)) ||
    (from === tableStart && !/\d/.test(row.fields[0]) && addsUp(row, rows.slice(0, index), axes));
  const lastPoint = rows.findLastIndex((row, index) => !isSummary(row, index));
  // A table of nothing else has these words as its labels.
  return lastPoint < 0 ? [] : rows.slice(lastPoint + 1).map((row) => ({ ...row, start: from + row.start }));
}
