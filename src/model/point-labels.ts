import { CapacityError } from '../base/errors';
import { formatCount } from '../base/format';
import { quote } from '../base/naming';
import type { PointColumn } from './point-attribute';
import type { PointSource, ReadOptions } from './points';

const MAX_LABELS = 2 ** 20;

/** What all the values of a column are like. Missing ones do not count. */
export interface ColumnRange {
  readonly min: number;
  readonly max: number;
  readonly isWhole: boolean;
}

export const NO_VALUES: ColumnRange = { min: Infinity, max: -Infinity, isWhole: true };

export function widenedRange(range: ColumnRange, values: ArrayLike<number>): ColumnRange {
  let { min, max, isWhole } = range;
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    if (value < min) min = value;
    if (value > max) max = value;
    if (value - Math.floor(value) > 0) isWhole = false;
  }
  return { min, max, isWhole };
}

/** Whether float64 tells all the whole numbers of the range apart. */
export const isExact = ({ min, max }: Pick<ColumnRange, 'min' | 'max'>) =>
  Math.max(-min, max) <= Number.MAX_SAFE_INTEGER;

/** An attribute of one source. */
export interface SourceColumn {
  readonly source: Pick<PointSource, 'batches'>;
  readonly name: string;
}

/** A fold over a column, which reads each source's file only the first time. */
function remembered<Result>(start: () => Result, add: (result: Result, column: PointColumn, name: string) => Result) {
  const known = new WeakMap<object, Map<string, Result>>();
  return async ({ source, name }: SourceColumn, { signal }: ReadOptions): Promise<Result> => {
    let result = known.get(source)?.get(name);
    if (result) return result;
    result = start();
    for await (const { columns = [] } of source.batches({ signal, columns: [name] }))
      result = columns.reduce<Result>((sum, column) => add(sum, column, name), result);
    known.set(source, (known.get(source) ?? new Map()).set(name, result));
    return result;
  };
}

export const rangeOfColumn = remembered(
  () => NO_VALUES,
  (range, { values }) => widenedRange(range, values),
);

const distinctIn = remembered(
  () => new Set<string | number>(),
  (found, { values, labels }, name) => {
    for (const value of labels ?? values) if (!Number.isNaN(value)) found.add(value);
    if (found.size <= MAX_LABELS) return found;
    throw new CapacityError(`The attribute ${quote(name)} has more than ${formatCount(MAX_LABELS)} different labels.`);
  },
);

/** Numbers by their size, and then text by its code units, which no locale changes. */
function compareLabels(a: string, b: string): number {
  const [first, second] = [a, b].map((label) => (Number.isFinite(Number(label)) ? Number(label) : Infinity));
  return first - second || Number(a > b) - Number(a < b);
}

/** Every value that the columns have, as text and in order. */
export async function labelsOf(columns: readonly SourceColumn[], options: ReadOptions): Promise<string[]> {
  const labels = new Set<string>();
  for (const column of columns) for (const value of await distinctIn(column, options)) labels.add(String(value));
  return [...labels].sort(compareLabels);
}

/** Gives each value of a column as its position among `labels`, or as missing if it is none of them. */
export function numberedLabels(labels: readonly string[]): (column: PointColumn) => Float64Array {
  const positions = new Map(labels.map((label, position) => [label, position]));
  return (column) => {
    const own = column.labels?.map((label) => positions.get(label));
    return column.values.map((value) => (own ? own[value] : positions.get(String(value))) ?? NaN);
  };
}
