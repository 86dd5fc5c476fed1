import type { Coder } from './coder';
import { IntegerCoder } from './integers';
import { codeByte, type ItemCoder } from './items';
import { ModelFamily, SymbolModel } from './models';
import { PositionCoder, returnKinds } from './position';

const AT = { intensity: 12, returns: 14, class: 15, angle: 16, userData: 17, source: 18 } as const;
const CHANGED = { source: 1, userData: 2, angle: 4, class: 8, intensity: 16, returns: 32 } as const;
const KINDS = returnKinds('fedcba98 e0136aa9 d1247bba c3458ccb b6789ddc aabcdeed 9abcdefe 89abcdef');

/** The first 20 bytes of the point formats 0 to 5. */
export class LegacyPointCoder implements ItemCoder {
  readonly #position: PositionCoder;
  readonly #changes: SymbolModel;
  readonly #returns: ModelFamily;
  readonly #classes: ModelFamily;
  readonly #angles: ModelFamily;
  readonly #userData: ModelFamily;
  readonly #intensity: IntegerCoder;
  readonly #source: IntegerCoder;
  readonly #intensities = new Uint16Array(16);

  constructor(
    private readonly records: DataView,
    private readonly coder: Coder,
  ) {
    const { isReading } = coder;
    this.#position = new PositionCoder(records, coder, coder, 0);
    this.#changes = new SymbolModel(64, isReading);
    this.#returns = new ModelFamily(256, 256, isReading);
    this.#classes = new ModelFamily(256, 256, isReading);
    this.#angles = new ModelFamily(2, 256, isReading);
    this.#userData = new ModelFamily(256, 256, isReading);
    this.#intensity = new IntegerCoder(coder, 16, 4);
    this.#source = new IntegerCoder(coder, 16);
  }

  code(at: number, last: number): void {
    const { records, coder } = this;
    const changed = coder.symbol(this.#changes, coder.isReading ? 0 : this.#changesOf(at, last));
    if (coder.isReading) {
      records.setUint16(at + AT.returns, records.getUint16(last + AT.returns, true), true);
      records.setInt32(at + AT.angle, records.getInt32(last + AT.angle, true), true);
    }
    if (changed & CHANGED.returns) this.#codeAfter(this.#returns, at + AT.returns, last + AT.returns);
    const returns = records.getUint8(at + AT.returns);
    const kind = KINDS[returns & 63];
    if (changed & CHANGED.intensity) {
      const actual = records.getUint16(at + AT.intensity, true);
      this.#intensities[kind] = this.#intensity.code(this.#intensities[kind], actual, Math.min(kind, 3));
    }
    records.setUint16(at + AT.intensity, this.#intensities[kind], true);
    if (changed & CHANGED.class) this.#codeAfter(this.#classes, at + AT.class, last + AT.class);
    if (changed & CHANGED.angle) {
      const scanDirection = (returns >> 6) & 1;
      codeByte(records, coder, this.#angles.at(scanDirection), at + AT.angle, records.getUint8(last + AT.angle));
    }
    if (changed & CHANGED.userData) this.#codeAfter(this.#userData, at + AT.userData, last + AT.userData);
    if (changed & CHANGED.source) {
      const before = records.getUint16(last + AT.source, true);
      records.setUint16(at + AT.source, this.#source.code(before, records.getUint16(at + AT.source, true), 0), true);
    }
    this.#position.code(at, last, kind, returns & 7, (returns >> 3) & 7);
  }

  /** Codes a byte with the model of the value that it follows. */
  #codeAfter(models: ModelFamily, at: number, last: number): void {
    codeByte(this.records, this.coder, models.at(this.records.getUint8(last)), at, 0);
  }

  #changesOf(at: number, last: number): number {
    const { records } = this;
    const returnsAndClass = records.getUint16(at + AT.returns, true);
    const first = returnsAndClass ^ records.getUint16(last + AT.returns, true);
    const rest = records.getInt32(at + AT.angle, true) ^ records.getInt32(last + AT.angle, true);
    const isAsBright = records.getUint16(at + AT.intensity, true) === this.#intensities[KINDS[returnsAndClass & 63]];
    return (
      (first & 0xff ? CHANGED.returns : 0) |
      (isAsBright ? 0 : CHANGED.intensity) |
      (first & 0xff00 ? CHANGED.class : 0) |
      (rest & 0xff ? CHANGED.angle : 0) |
      (rest & 0xff00 ? CHANGED.userData : 0) |
      (rest >>> 16 ? CHANGED.source : 0)
    );
  }
}
