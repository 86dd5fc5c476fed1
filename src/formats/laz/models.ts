/** The adaptive probabilities of LAZ's arithmetic coder. Writer and reader must adapt them in exactly the same steps. */

export const BIT_PRECISION = 13;
export const SYMBOL_PRECISION = 15;

export class BitModel {
  /** Out of 2^13. */
  zeroShare = 1 << (BIT_PRECISION - 1);
  #zeros = 1;
  #total = 2;
  #cycle = 4;
  #untilUpdate = 4;

  record(bit: number): void {
    this.#zeros += 1 - bit;
    if (--this.#untilUpdate === 0) this.#update();
  }

  #update(): void {
    if ((this.#total += this.#cycle) > 1 << BIT_PRECISION) {
      this.#zeros = (this.#zeros + 1) >> 1;
      this.#total = Math.max((this.#total + 1) >> 1, this.#zeros + 1);
    }
    this.zeroShare = Math.imul(this.#zeros, 2 ** 31 / this.#total) >>> (31 - BIT_PRECISION);
    this.#untilUpdate = this.#cycle = Math.min((5 * this.#cycle) >> 2, 64);
  }
}

export class SymbolModel {
  /**
   * Three lists in one array. From 0: where each symbol's share of 2^15 starts, and 2^15. From `countsAt`: how often each
   * was seen. From `indexAt`, for reading: the first symbol in each run of `2^indexShift` shares.
   */
  declare readonly table: Uint16Array;
  declare readonly countsAt: number;
  declare readonly indexAt: number;
  declare readonly indexShift: number;
  declare untilUpdate: number;
  declare private cycle: number;
  declare private total: number;

  // Fields that are declared and first set here keep a fixed type in the engine, which the coder's speed rests on.
  constructor(symbols: number, isReading: boolean) {
    const indexBits = Math.min(34 - Math.clz32(symbols - 1), 8);
    this.countsAt = symbols + 1;
    this.indexAt = 2 * symbols + 1;
    this.indexShift = SYMBOL_PRECISION - indexBits;
    this.table = new Uint16Array(this.indexAt + (isReading ? 1 << indexBits : 0)).fill(1, this.countsAt, this.indexAt);
    this.table[symbols] = 1 << SYMBOL_PRECISION;
    this.untilUpdate = this.cycle = (symbols + 6) >> 1;
    this.total = symbols;
    this.distribute();
  }

  update(): void {
    const { table, countsAt, indexAt } = this;
    if ((this.total += this.cycle) > 1 << SYMBOL_PRECISION) {
      let total = 0;
      for (let at = countsAt; at < indexAt; at++) total += table[at] = (table[at] + 1) >> 1;
      this.total = total;
    }
    this.distribute();
    this.untilUpdate = this.cycle = Math.min((5 * this.cycle) >> 2, (countsAt + 5) << 3);
  }

  private distribute(): void {
    const { table, countsAt, indexAt, indexShift } = this;
    const scale = (2 ** 31 / this.total) | 0;
    for (let symbol = 0, sum = 0; symbol < countsAt - 1; sum += table[countsAt + symbol++]) {
      table[symbol] = Math.imul(scale, sum) >>> (31 - SYMBOL_PRECISION);
    }
    for (let run = 0, symbol = 0; indexAt + run < table.length; run++) {
      while (table[symbol + 1] <= run << indexShift) symbol++;
      table[indexAt + run] = symbol;
    }
  }
}

/** One model for each context, made when it is first used. */
export class ModelFamily {
  readonly #models: (SymbolModel | null)[];

  constructor(
    contexts: number,
    private readonly symbols: number,
    private readonly isReading: boolean,
  ) {
    this.#models = Array.from({ length: contexts }, () => null);
  }

  at(context: number, symbols = this.symbols): SymbolModel {
    return (this.#models[context] ??= new SymbolModel(symbols, this.isReading));
  }
}
