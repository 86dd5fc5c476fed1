import { InputError } from '../../base/errors';
import { quote } from '../../base/naming';

/** Both ends belong to it. */
export type Range = readonly [low: number, high: number];

/** Which values of an attribute are meant. */
export interface Condition {
  readonly attribute: string;
  readonly ranges: readonly Range[];
  /** The values as they were written, for an attribute of text. */
  readonly words: readonly string[];
  /** The ranges leave out their finite ends. */
  readonly isStrict?: boolean;
}

const numberIn = (text: string, blank = NaN) => (text.trim() === '' ? blank : Number(text));

/** Reads `class=2,6`, `label=car,tree`, `intensity=100..200`, `z=..30` or `opacity>0`. */
export function parseCondition(text: string): Condition {
  const [, name = '', relation, rest = ''] = /^(.*?)\s*([<>]=?|==?)\s*(.*)$/s.exec(text.trim()) ?? [];
  const misuse = () =>
    new InputError(
      `${quote(text)} is no condition such as return_number=1, intensity=100..200, label=car,tree or z<30.`,
    );
  if (!name || !rest) throw misuse();
  if (!relation.startsWith('=')) {
    const limit = numberIn(rest);
    if (Number.isNaN(limit)) throw misuse();
    const range: Range = relation.startsWith('<') ? [-Infinity, limit] : [limit, Infinity];
    return { attribute: name, ranges: [range], words: [], isStrict: relation.length === 1 };
  }
  const words = rest.split(',').map((word) => word.trim());
  const ranges = words.map((word): Range => {
    const [, low, high] = /^(.*?)\.\.(.*)$/s.exec(word) ?? [];
    return low === undefined ? [numberIn(word), numberIn(word)] : [numberIn(low, -Infinity), numberIn(high, Infinity)];
  });
  if (words.includes('') || ranges.some(([low, high]) => low > high)) throw misuse();
  return { attribute: name, ranges: ranges.filter((range) => !range.some(Number.isNaN)), words };
}

/** Whether a label of text is meant. One that spells a number may also lie in a range. */
export function meansLabel({ words, ranges, isStrict }: Condition, label: string): boolean {
  const value = numberIn(label);
  const isIn = ([low, high]: Range) => (isStrict ? value > low && value < high : value >= low && value <= high);
  return words.includes(label) || ranges.some(isIn);
}

/** The float64 next to `value`, towards an infinity. */
function nextTo(value: number, direction: 1 | -1): number {
  if (!Number.isFinite(value)) return value;
  if (value === 0) return direction * Number.MIN_VALUE;
  const bits = new BigInt64Array(Float64Array.of(value).buffer);
  bits[0] += BigInt(Math.sign(value) * direction);
  return new Float64Array(bits.buffer)[0];
}

/** Ascending and apart. A typed 0.1 means the float32 that a file of float32 holds for it. */
export function closedRanges(
  { ranges, isStrict }: Pick<Condition, 'ranges' | 'isStrict'>,
  isFloat32: boolean,
): Range[] {
  const end = (value: number, inwards: 1 | -1) => {
    const stored = isFloat32 ? Math.fround(value) : value;
    return isStrict ? nextTo(stored, inwards) : stored;
  };
  const merged: [number, number][] = [];
  for (const [low, high] of ranges.toSorted((a, b) => a[0] - b[0] || 0)) {
    const last = merged.at(-1);
    if (last && end(low, 1) <= last[1]) last[1] = Math.max(last[1], end(high, -1));
    else merged.push([end(low, 1), end(high, -1)]);
  }
  return merged;
}
