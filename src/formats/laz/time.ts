import { type Coder, codeRaw, damagedPoints } from './coder';
import { highAfter, IntegerCoder, smallDifference } from './integers';
import type { ItemCoder } from './items';
import { SymbolModel } from './models';

/** A step is coded as a multiple of the usual one, from -10 to 500. The negative ones follow the positive ones. */
const [MOST, LEAST] = [500, -10];
const SAME = MOST - LEAST + 1;
/** A time far from all four series. The three codes after it turn to another series. */
const NEW_SERIES = SAME + 1;
/** After so many steps that no multiple suits, the latest becomes the usual one. */
const MAX_ODD_STEPS = 3;

function contextOf(multiple: number): number {
  if (multiple > 0) return multiple === 1 ? 1 : multiple < 10 ? 2 : multiple < MOST ? 3 : 4;
  return multiple === 0 ? 7 : multiple > LEAST ? 5 : 6;
}

/** GPS times, as 64-bit integers in up to four interleaved series. */
export class TimeCoder implements ItemCoder {
  readonly #lows = new Int32Array(4);
  readonly #highs = new Int32Array(4);
  readonly #usualSteps = new Int32Array(4);
  readonly #oddSteps = new Int32Array(4);
  #series = 0;
  #newest = 0;
  /** The point formats from 6 on tell elsewhere that a time is the same, and have no code for it here. */
  readonly #missing: number;
  readonly #codes: SymbolModel;
  readonly #firstCodes: SymbolModel;
  readonly #steps: IntegerCoder;

  constructor(
    private readonly records: DataView,
    private readonly coder: Coder,
    first: number,
    hasSame: boolean,
  ) {
    this.#missing = hasSame ? 0 : 1;
    this.#codes = new SymbolModel(NEW_SERIES + 4 - this.#missing, coder.isReading);
    this.#firstCodes = new SymbolModel(6 - this.#missing, coder.isReading);
    this.#steps = new IntegerCoder(coder, 32, 9);
    this.#lows[0] = records.getInt32(first, true);
    this.#highs[0] = records.getInt32(first + 4, true);
  }

  code(at: number): void {
    let code = this.#codeKind(at);
    for (let turns = 0; code > NEW_SERIES; turns++) {
      if (turns === 3) throw damagedPoints();
      this.#series = (this.#series + code - NEW_SERIES) & 3;
      code = this.#codeKind(at);
    }
    if (code === NEW_SERIES) this.#startSeries(at);
    else if (code !== SAME) this.#codeStep(at, code > MOST ? MOST - code : code);
    this.records.setInt32(at, this.#lows[this.#series], true);
    this.records.setInt32(at + 4, this.#highs[this.#series], true);
  }

  #kindOf(at: number): number {
    for (let turn = 0; turn < 4; turn++) {
      const series = (this.#series + turn) & 3;
      const step = smallDifference(this.records, at, this.#lows[series], this.#highs[series]);
      if (step === undefined) continue;
      if (turn > 0) return NEW_SERIES + turn;
      if (step === 0 && !this.#missing) return SAME;
      const ratio = Math.fround(Math.fround(step) / Math.fround(this.#usualSteps[series] || 1));
      return ratio > -0.5 ? Math.min(ratio + 0.5, MOST) | 0 : MOST - (Math.max(ratio - 0.5, LEAST) | 0);
    }
    return NEW_SERIES;
  }

  #codeKind(at: number): number {
    const { coder } = this;
    const missing = this.#missing;
    const kind = coder.isReading ? 0 : this.#kindOf(at);
    if (this.#usualSteps[this.#series] !== 0) {
      const code = coder.symbol(this.#codes, kind < SAME ? kind : kind - missing);
      return code < SAME ? code : code + missing;
    }
    // A series with no usual step has a short list: the same, any step, a new series, and the three turns.
    const short = kind < SAME ? 1 : kind === SAME ? 0 : kind - NEW_SERIES + 2;
    const code = coder.symbol(this.#firstCodes, short - missing) + missing;
    return code === 1 ? 1 : code === 0 ? SAME : code + NEW_SERIES - 2;
  }

  #codeStep(at: number, multiple: number): void {
    const series = this.#series;
    const low = this.#lows[series];
    const usual = this.#usualSteps[series];
    const actual = (this.records.getInt32(at, true) - low) | 0;
    const step = this.#steps.code(Math.imul(multiple, usual), actual, usual === 0 ? 0 : contextOf(multiple));
    const isOdd = multiple === 0 || multiple === MOST || multiple === LEAST;
    if (usual === 0 || (isOdd && ++this.#oddSteps[series] > MAX_ODD_STEPS)) {
      this.#usualSteps[series] = step;
      this.#oddSteps[series] = 0;
    } else if (multiple === 1) this.#oddSteps[series] = 0;
    this.#highs[series] = highAfter(low, this.#highs[series], step);
    this.#lows[series] = low + step;
  }

  #startSeries(at: number): void {
    const high = this.#steps.code(this.#highs[this.#series], this.records.getInt32(at + 4, true), 8);
    const series = (this.#series = this.#newest = (this.#newest + 1) & 3);
    this.#highs[series] = high;
    this.#lows[series] = codeRaw(this.coder, 32, this.records.getInt32(at, true));
    this.#usualSteps[series] = this.#oddSteps[series] = 0;
  }
}
