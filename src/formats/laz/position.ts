import type { Coder } from './coder';
import { IntegerCoder } from './integers';

const MEDIAN_WORDS = 8;
/** After the five values of a median: whether the next one takes the place of the lowest, or else the highest. */
const DROPS_LOWEST = 5;

/** Without a branch, which noisy data would make the processor guess wrong. */
const lesser = (a: number, b: number) => a ^ ((a ^ b) & (0 - +(b < a)));
const greater = (a: number, b: number) => a ^ ((a ^ b) & (0 - +(b > a)));

/** LAZ's running estimate of a median: five values in order, of which each new one pushes out an outer one. */
function addToMedian(values: Int32Array, start: number, value: number): void {
  const dropsLowest = values[start + DROPS_LOWEST];
  const middle = values[start + 2];
  const kept = start + dropsLowest;
  const first = values[kept];
  const second = values[kept + 1];
  const third = values[kept + 2];
  const fourth = values[kept + 3];
  values[start] = lesser(first, value);
  values[start + 1] = greater(first, lesser(second, value));
  values[start + 2] = greater(second, lesser(third, value));
  values[start + 3] = greater(third, lesser(fourth, value));
  values[start + 4] = greater(fourth, value);
  values[start + DROPS_LOWEST] = +(value > middle) | (+(value === middle) & ~dropsLowest);
}

/** x and y follow the median of recent steps among like returns. z follows the last return of the same depth. */
export class PositionCoder {
  readonly #x: IntegerCoder;
  readonly #y: IntegerCoder;
  readonly #z: IntegerCoder | undefined;
  readonly #steps = new Int32Array(16 * 2 * MEDIAN_WORDS);
  readonly #heights = new Int32Array(8);

  constructor(
    private readonly records: DataView,
    plane: Coder,
    height: Coder | undefined,
    firstHeight: number,
  ) {
    this.#x = new IntegerCoder(plane, 32, 2);
    this.#y = new IntegerCoder(plane, 32, 22);
    this.#z = height && new IntegerCoder(height, 32, 20);
    this.#heights.fill(firstHeight);
  }

  /** @param kind One of 16 kinds of return, each with its own medians. */
  code(at: number, last: number, kind: number, returnNumber: number, returns: number): void {
    const single = returns === 1 ? 1 : 0;
    const medians = kind * 2 * MEDIAN_WORDS;
    this.#step(this.#x, at, last, medians, single);
    this.#step(this.#y, at + 4, last + 4, medians + MEDIAN_WORDS, single + Math.min(this.#x.width & ~1, 20));
    if (!this.#z) return;
    const depth = Math.min(Math.abs(returns - returnNumber), 7);
    const context = single + Math.min(((this.#x.width + this.#y.width) >> 1) & ~1, 18);
    const z = this.#z.code(this.#heights[depth], this.records.getInt32(at + 8, true), context);
    this.records.setInt32(at + 8, (this.#heights[depth] = z), true);
  }

  #step(axis: IntegerCoder, at: number, last: number, median: number, context: number): void {
    const { records } = this;
    const from = records.getInt32(last, true);
    const step = axis.code(this.#steps[median + 2], (records.getInt32(at, true) - from) | 0, context);
    records.setInt32(at, (from + step) | 0, true);
    addToMedian(this.#steps, median, step);
  }
}

/** A table of the specification, with a row for each number of returns and a hexadecimal digit for each return. */
export function returnKinds(rows: string): Uint8Array {
  return Uint8Array.from(rows.replace(/\s/g, ''), (digit) => parseInt(digit, 16));
}
