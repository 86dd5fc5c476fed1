import type { Vec3 } from '../base/vec3';
import type { PointColumn } from './point-attribute';
import { ATTRIBUTE_WORDS, type Coordinates, type PointBatch } from './points';

export const ROLES = ['x', 'y', 'z', 'red', 'green', 'blue', 'intensity', 'classification'] as const;
export type Role = (typeof ROLES)[number];
export type ByRole<T> = Partial<Record<Role, T>>;

/** Few enough records for all their columns to stay in the processor's cache. */
export const STRIP_RECORDS = 2048;
/** Decoded columns of up to `STRIP_RECORDS` records. Columns that the source lacks stay zero. */
export type Strip = Record<Role, Float64Array>;

export function createStrip(): Strip {
  return Object.fromEntries(ROLES.map((role) => [role, new Float64Array(STRIP_RECORDS)])) as Strip;
}

export type Storage =
  { readonly format: 'f32' | 'f64' } | { readonly format: 'i32'; readonly scale: Vec3; readonly offset: Vec3 };

/**
 * The stored values of black and full brightness. `integer` is 0 to 255 or 0 to 65535: only the whole file tells.
 * `open` may also be 0 to 1, which each strip settles for itself.
 */
export type ColorRange = readonly [number, number] | 'integer' | 'open';

export interface BatchShape {
  readonly storage: Storage;
  readonly hasAttributes: boolean;
  readonly colorRange?: ColorRange;
  /** An entry for each attribute that was asked for. A decoder's own layout says in it where the values lie. */
  readonly extras?: readonly unknown[];
}

const brighter = (max: number, value: number) => (value > max ? value : max);

/** For colours whose type does not give their range: a sample tells 0 to 1 from the integer ranges. */
export function guessColorRange(sample: readonly number[]): ColorRange {
  const brightest = sample.reduce(brighter, 0);
  return brightest === 0 ? 'open' : brightest < 2 ? [0, 1] : 'integer';
}

/** Measures the bounds, and marks each record that has a non-finite coordinate as skipped. */
export function batchOf(coordinates: Coordinates): PointBatch {
  const { xyz } = coordinates;
  // V8 keeps these in registers only if they are not declared by destructuring.
  let minX = Infinity;
  let minY = Infinity;
  let minZ = Infinity;
  let maxX = -Infinity;
  let maxY = -Infinity;
  let maxZ = -Infinity;
  let skipped = 0;
  for (let i = 0; i < xyz.length; i += 3) {
    const x = xyz[i];
    const y = xyz[i + 1];
    const z = xyz[i + 2];
    if (x >= minX && x <= maxX && y >= minY && y <= maxY && z >= minZ && z <= maxZ) continue;
    if (Number.isFinite(x) && Number.isFinite(y) && Number.isFinite(z)) {
      if (x < minX) minX = x;
      if (x > maxX) maxX = x;
      if (y < minY) minY = y;
      if (y > maxY) maxY = y;
      if (z < minZ) minZ = z;
      if (z > maxZ) maxZ = z;
    } else {
      xyz[i] = NaN;
      skipped++;
    }
  }
  const records = xyz.length / 3;
  const storedBounds = skipped < records ? ({ min: [minX, minY, minZ], max: [maxX, maxY, maxZ] } as const) : null;
  return { coordinates, records, skipped, storedBounds };
}

export function coordinatesIn(buffer: ArrayBufferLike, storage: Storage, records: number): Coordinates {
  if (storage.format === 'i32') return { ...storage, xyz: new Int32Array(buffer, 0, records * 3) };
  if (storage.format === 'f32') return { format: 'f32', xyz: new Float32Array(buffer, 0, records * 3) };
  return { format: 'f64', xyz: new Float64Array(buffer, 0, records * 3) };
}

/** As in shaders/tree/channels/uncolored.wgsl, which the readers' workers cannot import. */
export const UNCOLORED = [0xc8d3, 0xc82f, 0xc895];

function toUint16(value: number): number {
  return value > 0 ? (value < 65535 ? (value + 0.5) | 0 : 65535) : 0;
}

/** Gives the union of the colours' bits, and whether a record has none. */
function packColors({ red, green, blue }: Strip, count: number, range: ColorRange, halves: Uint16Array) {
  if (range === 'open')
    range = guessColorRange([red, green, blue].map((part) => part.subarray(0, count).reduce(brighter, 0)));
  const black = typeof range === 'string' ? 0 : +range[0];
  const gain = typeof range === 'string' ? 1 : 65535 / (range[1] - black);
  let bits = 0;
  let hasGaps = false;
  for (let i = 0, at = 0; i < count; i++, at += 2 * ATTRIBUTE_WORDS) {
    if (Number.isNaN(red[i] + green[i] + blue[i])) {
      halves.set(UNCOLORED, at);
      hasGaps = true;
      continue;
    }
    bits |= halves[at] = toUint16((red[i] - black) * gain);
    bits |= halves[at + 1] = toUint16((green[i] - black) * gain);
    bits |= halves[at + 2] = toUint16((blue[i] - black) * gain);
  }
  return { bits, hasGaps };
}

/** Makes black the records that have no colour, for a file that cannot say so. */
export function blackenUncolored(attributes: Uint32Array): void {
  const halves = new Uint16Array(attributes.buffer, attributes.byteOffset, 2 * attributes.length);
  for (let at = 0; at < halves.length; at += 2 * ATTRIBUTE_WORDS)
    if (UNCOLORED.every((half, part) => halves[at + part] === half)) halves.fill(0, at, at + UNCOLORED.length);
}

/** Returns whether they all fit. */
function packClasses({ classification }: Strip, count: number, halves: Uint16Array): boolean {
  let fit = true;
  for (let i = 0; i < count; i++) {
    const label = classification[i];
    if ((halves[2 * ATTRIBUTE_WORDS * i + 3] = toUint16(label)) !== label) fit = false;
  }
  return fit;
}

/** Returns whether every record has one. */
function packIntensities({ intensity }: Strip, count: number, floats: Float32Array): boolean {
  let isWhole = true;
  for (let i = 0; i < count; i++) {
    const fits = Math.abs(intensity[i]) < 3.4e38;
    floats[ATTRIBUTE_WORDS * i + 2] = fits ? intensity[i] : NaN;
    if (!fits) isWhole = false;
  }
  return isWhole;
}

function interleave({ x, y, z }: Strip, count: number, xyz: Coordinates['xyz']): void {
  for (let i = 0, at = 0; i < count; i++, at += 3) {
    xyz[at] = x[i];
    xyz[at + 1] = y[i];
    xyz[at + 2] = z[i];
  }
}

/** Gathers one attribute of a batch. */
export class ColumnBuilder {
  /** The decoder fills it along with the batch's strip. */
  readonly strip = new Float64Array(STRIP_RECORDS);
  readonly #values: Float64Array;
  readonly #labels = new Map<string, number>();

  constructor(capacity: number) {
    this.#values = new Float64Array(capacity);
  }

  /** The value that stands for this text. */
  label(text: string): number {
    if (!this.#labels.has(text)) this.#labels.set(text, this.#labels.size);
    return this.#labels.get(text) ?? NaN;
  }

  flush(first: number, count: number): void {
    this.#values.set(this.strip.subarray(0, count), first);
  }

  finish(records: number): PointColumn {
    const values = this.#values.subarray(0, records);
    return this.#labels.size > 0 ? { values, labels: [...this.#labels.keys()] } : { values };
  }
}

/** Packs the strips that a decoder fills into one batch. */
export class BatchBuilder {
  readonly strip = createStrip();
  /** One for each of the shape's `extras`. */
  readonly extras: readonly ColumnBuilder[];
  readonly #hidden: number[] = [];
  readonly #shape: BatchShape;
  readonly #roles: ByRole<unknown>;
  readonly #coordinates: Coordinates;
  readonly #attributes?: Uint32Array;
  #records = 0;
  #colorBits = 0;
  #hasWideClasses = false;
  #hasGaps = false;

  /** @param roles Has an entry for each column of the strip that the decoder fills. */
  constructor(shape: BatchShape, roles: ByRole<unknown>, capacity: number) {
    this.#shape = shape;
    this.#roles = roles;
    this.extras = (shape.extras ?? []).map(() => new ColumnBuilder(capacity));
    const buffer = new ArrayBuffer(capacity * (shape.storage.format === 'f64' ? 24 : 12));
    this.#coordinates = coordinatesIn(buffer, shape.storage, capacity);
    if (shape.hasAttributes) this.#attributes = new Uint32Array(capacity * ATTRIBUTE_WORDS);
  }

  /** Where the next coordinates go. */
  get xyz(): Coordinates['xyz'] {
    return this.#coordinates.xyz.subarray(this.#records * 3);
  }

  /** Marks a record of the strip that is being filled as withheld or invisible. Call it in ascending order. */
  hide(index: number): void {
    this.#hidden.push(this.#records + index);
  }

  /** Appends the first `count` records of `strip`. */
  flush(count: number): void {
    interleave(this.strip, count, this.xyz);
    this.flushAttributes(count);
  }

  /** The same, for a decoder that has written the coordinates to `xyz` itself. */
  flushAttributes(count: number): void {
    const { strip } = this;
    const { red, classification, intensity } = this.#roles;
    const { colorRange = 'integer' } = this.#shape;
    const start = this.#records * ATTRIBUTE_WORDS * 4;
    for (const extra of this.extras) extra.flush(this.#records, count);
    this.#records += count;
    if (!this.#attributes) return;
    const halves = new Uint16Array(this.#attributes.buffer, start);
    if (red !== undefined) {
      const { bits, hasGaps } = packColors(strip, count, colorRange, halves);
      this.#colorBits |= bits;
      this.#hasGaps ||= hasGaps;
    }
    if (classification !== undefined && !packClasses(strip, count, halves)) this.#hasWideClasses = true;
    if (intensity !== undefined && !packIntensities(strip, count, new Float32Array(halves.buffer, start)))
      this.#hasGaps = true;
  }

  finish(): PointBatch {
    const batch = {
      ...batchOf(coordinatesIn(this.#coordinates.xyz.buffer, this.#shape.storage, this.#records)),
      ...(this.extras.length > 0 && { columns: this.extras.map((extra) => extra.finish(this.#records)) }),
      ...(this.#hidden.length > 0 && { hidden: Uint32Array.from(this.#hidden) }),
    };
    if (!this.#attributes) return batch;
    return {
      ...batch,
      attributes: this.#attributes.subarray(0, this.#records * ATTRIBUTE_WORDS),
      mayBeEightBitColor: typeof this.#shape.colorRange === 'string' && this.#colorBits < 256,
      ...(this.#hasWideClasses && { hasWideClasses: true }),
      ...(this.#hasGaps && { hasGaps: true }),
    };
  }
}
