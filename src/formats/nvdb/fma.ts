const scratch = new DataView(new ArrayBuffer(8));

/** What rounding took from `sum = a + b` (Knuth). */
function sumError(a: number, b: number, sum: number): number {
  const partOfB = sum - a;
  return a - (sum - partOfB) + (b - partOfB);
}

/** The upper 26 bits of the significand (Veltkamp). */
function upperHalf(value: number): number {
  const scaled = value * (2 ** 27 + 1);
  return scaled - (scaled - value);
}

/** What rounding took from `product = a * b` (Dekker). */
function productError(a: number, b: number, product: number): number {
  const aHigh = upperHalf(a);
  const bHigh = upperHalf(b);
  return aHigh * bHigh - product + aHigh * (b - bHigh) + (a - aHigh) * bHigh + (a - aHigh) * (b - bHigh);
}

/** An inexact sum goes to the neighbour with an odd last bit, so that a later rounding cannot mistake it for a tie. */
function sumRoundedToOdd(a: number, b: number): number {
  const sum = a + b;
  const error = sumError(a, b, sum);
  scratch.setFloat64(0, sum);
  if (error === 0 || scratch.getUint8(7) & 1) return sum;
  scratch.setBigUint64(0, scratch.getBigUint64(0) + (error > 0 === sum > 0 ? 1n : -1n));
  return scratch.getFloat64(0);
}

/** `a * b + c` rounded once, by Boldo and Melquiond's method. Exact while nothing overflows or underflows. */
export function fusedMultiplyAdd(a: number, b: number, c: number): number {
  const product = a * b;
  const sum = c + product;
  return sum + sumRoundedToOdd(sumError(c, product, sum), productError(a, b, product));
}
