import { type Coder, codeRaw } from './coder';
import { BitModel, ModelFamily } from './models';

/** How many of a miss's highest bits have a model. The rest are noise. */
const MODELLED_BITS = 8;

/** Codes integers by how far they miss a prediction: first the width of the miss in bits, then the miss. */
export class IntegerCoder {
  /** Of the latest miss. It tells how rough the data is here, which is a context for the next field. */
  width = 0;
  readonly #spareBits: number;
  readonly #widths: ModelFamily;
  readonly #highBits: ModelFamily;
  readonly #zeroOrOne = new BitModel();

  constructor(
    private readonly coder: Coder,
    bits: 16 | 32,
    contexts = 1,
  ) {
    this.#spareBits = 32 - bits;
    this.#widths = new ModelFamily(contexts, bits + 1, coder.isReading);
    this.#highBits = new ModelFamily(32, 1 << MODELLED_BITS, coder.isReading);
  }

  /** The result is right in its low `bits` bits. */
  code(predicted: number, actual: number, context: number): number {
    const { coder } = this;
    const miss = ((actual - predicted) << this.#spareBits) >> this.#spareBits;
    // A width of k holds the misses from 1 - 2^k to 2^k that no smaller one does.
    const below = (miss - 1) | 0;
    const width = coder.symbol(this.#widths.at(context), 32 - Math.clz32(below ^ ((miss | below) >> 31)));
    this.width = width;
    if (width === 0) return (predicted + coder.bit(this.#zeroOrOne, miss)) | 0;
    if (width === 32) return predicted ^ (1 << 31);
    const noise = Math.max(width - MODELLED_BITS, 0);
    const symbols = 1 << (width - noise);
    let code = coder.symbol(this.#highBits.at(width, symbols), (below >>> noise) & (symbols - 1));
    if (noise > 0) code = (code << noise) | codeRaw(coder, noise, below);
    const sign = (code >> (width - 1)) - 1;
    return (predicted + (code | (sign << width)) + 1) | 0;
  }
}

/** The difference of two 64-bit integers in a buffer, if it fits 32 signed bits. */
export function smallDifference(view: DataView, at: number, low: number, high: number): number | undefined {
  const difference = (view.getInt32(at, true) - low) | 0;
  return highAfter(low, high, difference) === view.getInt32(at + 4, true) ? difference : undefined;
}

/** The high word of a 64-bit integer to which a signed 32-bit one is added. */
export function highAfter(low: number, high: number, difference: number): number {
  return (high + (difference >> 31) + ((low + difference) >>> 0 < low >>> 0 ? 1 : 0)) | 0;
}
