const POWERS_OF_TEN = Float64Array.from({ length: 23 }, (_, exponent) => Number(`1e${exponent}`));
/** Below this, a float64 takes one more decimal digit exactly. */
const ROOM_FOR_A_DIGIT = 9e14;
const [PLUS, MINUS, DIGIT_0, DIGIT_9, LETTER_E] = [43, 45, 48, 57, 101];

/** The rounding error of `a * b`, exactly, by Dekker's splitting. */
function productError(a: number, b: number): number {
  const aHigh = a * 134217729 - (a * 134217729 - a);
  const bHigh = b * 134217729 - (b * 134217729 - b);
  return aHigh * bHigh - a * b + aHigh * (b - bHigh) + (a - aHigh) * bHigh + (a - aHigh) * (b - bHigh);
}

/**
 * `(head * shift + tail) / divisor`, correctly rounded, in double-double arithmetic: the 17 to 19 digits that Python
 * and NumPy print do not fit a float64. NaN where the result is too near a tie to be sure of.
 */
function divideLong(head: number, shift: number, tail: number, divisor: number): number {
  const high = head * shift;
  const quotient = high / divisor;
  const remainder = high - quotient * divisor - productError(quotient, divisor) + (productError(head, shift) + tail);
  const correction = remainder / divisor;
  const result = quotient + correction * (1 + 2 ** -30);
  return result === quotient + correction * (1 - 2 ** -30) ? result : NaN;
}

/** `scanNumber` for any count of digits, and exponents. */
function scanLongNumber(bytes: Uint8Array, at: number, decimalMark: number, out: Float64Array, index: number): number {
  const negative = bytes[at] === MINUS;
  if (negative || bytes[at] === PLUS) at++;
  const start = at;
  let head = 0;
  let tail = 0;
  let tailDigits = 0;
  let mark = -1;
  for (; ; at++) {
    const digit = bytes[at] - DIGIT_0;
    if (digit >= 0 && digit <= 9) {
      if (head < ROOM_FOR_A_DIGIT) head = head * 10 + digit;
      else {
        tail = tail * 10 + digit;
        tailDigits++;
      }
    } else if (bytes[at] === decimalMark && mark < 0) mark = at;
    else break;
  }
  if (at - start === (mark < 0 ? 0 : 1)) return -1;

  let exponent = mark < 0 ? 0 : mark + 1 - at;
  if ((bytes[at] | 32) === LETTER_E) {
    const sign = bytes[++at] === MINUS ? -1 : 1;
    if (sign < 0 || bytes[at] === PLUS) at++;
    const first = at;
    let power = 0;
    for (; bytes[at] >= DIGIT_0 && bytes[at] <= DIGIT_9; at++) power = power * 10 + bytes[at] - DIGIT_0;
    if (at === first) return -1;
    exponent += sign * power;
  }
  if (tail === 0) exponent += tailDigits;
  if (exponent < -22 || exponent > 22) return -1;

  let value: number;
  if (tail === 0) value = exponent < 0 ? head / POWERS_OF_TEN[-exponent] : head * POWERS_OF_TEN[exponent];
  else if (exponent > 0 || tailDigits > 8) return -1;
  else value = divideLong(head, POWERS_OF_TEN[tailDigits], tail, POWERS_OF_TEN[-exponent]);
  if (Number.isNaN(value)) return -1;
  out[index] = negative ? -value : value;
  return at;
}

/**
 * Reads a plain decimal number at `start` into `out[index]`, exactly as `Number` would, and returns where it ends.
 * Returns -1 for all else, which `parseUnusual` may still read.
 */
export function scanNumber(
  bytes: Uint8Array,
  start: number,
  decimalMark: number,
  out: Float64Array,
  index: number,
): number {
  const first = start + Number(bytes[start] === MINUS);
  let at = first;
  let whole = 0;
  let fraction = 0;
  let decimals = 0;
  let byte = bytes[at];
  for (; byte >= DIGIT_0 && byte <= DIGIT_9; byte = bytes[++at]) whole = (Math.imul(whole, 10) + byte - DIGIT_0) | 0;
  const digits = at - first;
  if (byte === decimalMark) {
    for (byte = bytes[++at]; byte >= DIGIT_0 && byte <= DIGIT_9; byte = bytes[++at])
      fraction = (Math.imul(fraction, 10) + byte - DIGIT_0) | 0;
    decimals = at - first - digits - 1;
  }
  // Each part must fit an int32, and both together a float64.
  if (digits === 0 || digits > 9 || decimals > 9 || digits + decimals > 15 || (byte | 32) === LETTER_E)
    return scanLongNumber(bytes, start, decimalMark, out, index);
  const value = (whole * POWERS_OF_TEN[decimals] + fraction) / POWERS_OF_TEN[decimals];
  out[index] = first > start ? -value : value;
  return at;
}

/** What a spreadsheet saves for a formula that failed, such as `#VALUE!`, `#DIV/0!` or `#N/A`. */
export const CELL_ERROR = /#(N\/A|NV|[A-Z/0]{3,9}[!?])/;
const MISSING = new RegExp(
  `^([+-]?(nan(\\(\\w*\\))?|inf|infinity|1[.,]#(qnan|snan|ind|inf)\\d*)|n/?a|null|none|${CELL_ERROR.source}|)$`,
  'i',
);
const GROUPED = {
  '.': /^[+-]?[1-9]\d{0,2}([,'’\s]\d{3})+(\.\d*)?$/,
  ',': /^[+-]?[1-9]\d{0,2}([.'’\s]\d{3})+(,\d*)?$/,
};
export type DecimalMark = keyof typeof GROUPED;

export interface NumberStyle {
  readonly decimalMark: DecimalMark;
  /** The text has thousands marks, so that `1,234` beside decimal points is a whole number. */
  readonly grouped?: boolean;
}

/** True only where they cannot be mistaken for the other decimal mark. */
export function hasThousandsMarks(field: string, decimalMark: DecimalMark): boolean {
  return GROUPED[decimalMark].test(field) && !/^[+-]?\d+[.,]\d+$/.test(field);
}

/** Any spelling of a number. A missing or non-finite value is NaN, and text that is no number is undefined. */
export function parseUnusual(field: string, { decimalMark, grouped }: NumberStyle): number | undefined {
  let text = field.trim().replace('−', '-');
  if (MISSING.test(text)) return NaN;
  if (grouped ? GROUPED[decimalMark].test(text) : hasThousandsMarks(text, decimalMark)) {
    text = text.replace(decimalMark === '.' ? /[^\d.+-]/g : /[^\d,+-]/g, '');
  } else if (decimalMark === ',' && text.includes('.')) return undefined;
  // Fortran writes the exponent of a double with a D.
  text = text.replace(decimalMark, '.').replace(/d/i, 'e');
  return /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(text) ? Number(text) : undefined;
}
