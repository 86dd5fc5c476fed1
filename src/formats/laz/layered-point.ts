import type { Coder } from './coder';
import { IntegerCoder } from './integers';
import { codeByte } from './items';
import { ModelFamily, SymbolModel } from './models';
import { PositionCoder, returnKinds } from './position';
import { TimeCoder } from './time';

const AT = { z: 8, intensity: 12, returns: 14, flags: 15, class: 16, userData: 17, angle: 18, source: 20, time: 22 };
const CHANGED = { returns: 4, angle: 8, time: 16, source: 32, channel: 64 } as const;
/** How the return number moves, in the two lowest bits of the changes. */
const RETURN = { same: 0, next: 1, previous: 2, other: 3 } as const;
const CHANNEL_BITS = 0x30;
const KINDS = returnKinds(`
  0123453445555555 1013333333333333 2124444444433333 3345444444444444
  4344544444444444 5344454444444444 3344445444444444 4344444544444444
  4344444454444444 5344444445444444 5344444444544444 5334444444455444
  5334444444455544 5334444444445554 5334444444444555 5334444444444455`);

/** The bits of each record that a layer holds. A layer in which they never change may be left out. */
export interface LayerSpan {
  readonly offset: number;
  readonly bytes: number;
  readonly mask?: number;
  readonly isRequired?: boolean;
}

/** The layers of the first 30 bytes, in the file's order. The first also has the returns and the scanner channel. */
export const POINT_LAYERS: readonly LayerSpan[] = [
  { offset: 0, bytes: 8, isRequired: true },
  { offset: AT.z, bytes: 4, isRequired: true },
  { offset: AT.class, bytes: 1 },
  { offset: AT.flags, bytes: 1, mask: ~CHANNEL_BITS },
  { offset: AT.intensity, bytes: 2 },
  { offset: AT.angle, bytes: 2 },
  { offset: AT.userData, bytes: 1 },
  { offset: AT.source, bytes: 2 },
  { offset: AT.time, bytes: 8 },
];

export const channelAt = (records: DataView, at: number) => (records.getUint8(at + AT.flags) & CHANNEL_BITS) >> 4;

const packFlags = (byte: number) => ((byte >> 2) & 0x30) | (byte & 15);
const unpackFlags = (flags: number) => ((flags & 0x30) << 2) | (flags & 15);

type Layers = readonly (Coder | undefined)[];

/** What is known of the points of one scanner channel. */
class ChannelCoder {
  readonly turns: SymbolModel;
  #timeChanged = 0;
  readonly #changes: ModelFamily;
  readonly #returnCounts: ModelFamily;
  readonly #returnNumbers: ModelFamily;
  readonly #returnSteps: SymbolModel;
  readonly #position: PositionCoder;
  readonly #classes: ModelFamily;
  readonly #flags: ModelFamily;
  readonly #userData: ModelFamily;
  readonly #intensities = new Uint16Array(8);
  readonly #intensity?: IntegerCoder;
  readonly #angle?: IntegerCoder;
  readonly #source?: IntegerCoder;
  readonly #time?: TimeCoder;
  readonly #classLayer?: Coder;
  readonly #flagLayer?: Coder;
  readonly #userLayer?: Coder;

  constructor(
    private readonly records: DataView,
    private readonly main: Coder,
    [, z, classes, flags, intensity, angle, userData, source, time]: Layers,
    public last: number,
  ) {
    const { isReading } = main;
    this.turns = new SymbolModel(3, isReading);
    this.#changes = new ModelFamily(8, 128, isReading);
    this.#returnCounts = new ModelFamily(16, 16, isReading);
    this.#returnNumbers = new ModelFamily(16, 16, isReading);
    this.#returnSteps = new SymbolModel(13, isReading);
    this.#position = new PositionCoder(records, main, z, records.getInt32(last + AT.z, true));
    this.#classes = new ModelFamily(64, 256, isReading);
    this.#flags = new ModelFamily(64, 64, isReading);
    this.#userData = new ModelFamily(64, 256, isReading);
    this.#intensities.fill(records.getUint16(last + AT.intensity, true));
    this.#intensity = intensity && new IntegerCoder(intensity, 16, 4);
    this.#angle = angle && new IntegerCoder(angle, 16, 2);
    this.#source = source && new IntegerCoder(source, 16);
    this.#time = time && new TimeCoder(records, time, last + AT.time, false);
    [this.#classLayer, this.#flagLayer, this.#userLayer] = [classes, flags, userData];
  }

  /** The model for what changes after this channel's last point. */
  get changes(): SymbolModel {
    const returns = this.records.getUint8(this.last + AT.returns);
    const number = returns & 15;
    return this.#changes.at((number === 1 ? 1 : 0) | (number >= returns >> 4 ? 2 : 0) | (this.#timeChanged << 2));
  }

  code(at: number, changed: number, channel: number): void {
    const { records, last } = this;
    const timeChanged = changed & CHANGED.time ? 1 : 0;
    const returns = this.#codeReturns(at, changed);
    const number = returns & 15;
    const firstAndLast = (number === 1 ? 2 : 0) | (number >= returns >> 4 ? 1 : 0);
    this.#position.code(at, last, (KINDS[returns] << 1) | timeChanged, number, returns >> 4);
    this.#codeBytes(at, channel, firstAndLast === 3 ? 1 : 0);
    if (this.#intensity) {
      const kind = (firstAndLast << 1) | timeChanged;
      const actual = records.getUint16(at + AT.intensity, true);
      this.#intensities[kind] = this.#intensity.code(this.#intensities[kind], actual, firstAndLast);
      records.setUint16(at + AT.intensity, this.#intensities[kind], true);
    }
    if (this.#angle) this.#codeWord(this.#angle, at, AT.angle, changed & CHANGED.angle, timeChanged);
    if (this.#source) this.#codeWord(this.#source, at, AT.source, changed & CHANGED.source, 0);
    if (timeChanged) this.#time?.code(at + AT.time);
    else {
      records.setInt32(at + AT.time, records.getInt32(last + AT.time, true), true);
      records.setInt32(at + AT.time + 4, records.getInt32(last + AT.time + 4, true), true);
    }
    this.last = at;
    this.#timeChanged = timeChanged;
  }

  #codeReturns(at: number, changed: number): number {
    const { records, main } = this;
    const actual = records.getUint8(at + AT.returns);
    const before = records.getUint8(this.last + AT.returns);
    let count = before >> 4;
    let number = before & 15;
    if (changed & CHANGED.returns) count = main.symbol(this.#returnCounts.at(count), actual >> 4);
    const move = changed & 3;
    if (move !== RETURN.other) number += move === RETURN.previous ? -1 : move;
    else if (changed & CHANGED.time) number = main.symbol(this.#returnNumbers.at(number), actual & 15);
    else number += 2 + main.symbol(this.#returnSteps, (actual - number - 2) & 15);
    const returns = (count << 4) | (number & 15);
    records.setUint8(at + AT.returns, returns);
    return returns;
  }

  #codeBytes(at: number, channel: number, isOnlyReturn: number): void {
    const { records, last } = this;
    if (this.#classLayer) {
      const context = ((records.getUint8(last + AT.class) & 31) << 1) | isOnlyReturn;
      codeByte(records, this.#classLayer, this.#classes.at(context), at + AT.class, 0);
    }
    let flags = packFlags(records.getUint8(last + AT.flags));
    if (this.#flagLayer)
      flags = this.#flagLayer.symbol(this.#flags.at(flags), packFlags(records.getUint8(at + AT.flags)));
    records.setUint8(at + AT.flags, unpackFlags(flags) | (channel << 4));
    if (this.#userLayer) {
      const context = records.getUint8(last + AT.userData) >> 2;
      codeByte(records, this.#userLayer, this.#userData.at(context), at + AT.userData, 0);
    }
  }

  #codeWord(words: IntegerCoder, at: number, field: number, changed: number, context: number): void {
    const { records } = this;
    const before = records.getUint16(this.last + field, true);
    const word = changed ? words.code(before, records.getUint16(at + field, true), context) : before;
    records.setUint16(at + field, word, true);
  }
}

function changesOf(records: DataView, at: number, last: number): number {
  const returns = records.getUint8(at + AT.returns);
  const before = records.getUint8(last + AT.returns);
  const step = (returns - before) & 15;
  const words = records.getInt32(at + AT.angle, true) ^ records.getInt32(last + AT.angle, true);
  const time =
    (records.getInt32(at + AT.time, true) ^ records.getInt32(last + AT.time, true)) |
    (records.getInt32(at + AT.time + 4, true) ^ records.getInt32(last + AT.time + 4, true));
  return (
    (step <= RETURN.next ? step : step === 15 ? RETURN.previous : RETURN.other) |
    ((returns ^ before) >> 4 ? CHANGED.returns : 0) |
    (words & 0xffff ? CHANGED.angle : 0) |
    (words >>> 16 ? CHANGED.source : 0) |
    (time ? CHANGED.time : 0)
  );
}

/** The first 30 bytes of the point formats from 6 on, for all records but the first. */
export function codeLayeredPoints(records: DataView, stride: number, main: Coder, layers: Layers): void {
  const channels: (ChannelCoder | undefined)[] = [undefined, undefined, undefined, undefined];
  let channel = channelAt(records, 0);
  let current = (channels[channel] = new ChannelCoder(records, main, layers, 0));
  for (let at = stride, end = records.byteLength; at < end; at += stride) {
    const actual = channelAt(records, at);
    const turn = actual === channel ? 0 : CHANGED.channel;
    const changes = main.isReading ? 0 : turn | changesOf(records, at, (channels[actual] ?? current).last);
    const changed = main.symbol(current.changes, changes);
    if (changed & CHANGED.channel) {
      channel = (channel + 1 + main.symbol(current.turns, (actual - channel - 1) & 3)) & 3;
      current = channels[channel] ??= new ChannelCoder(records, main, layers, current.last);
    }
    current.code(at, changed, channel);
  }
}
