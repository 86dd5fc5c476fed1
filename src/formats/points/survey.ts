import { InputError } from '../../base/errors';
import { type Box, mapBox, unionOfBoxes, type Vec3 } from '../../base/vec3';
import {
  ATTRIBUTE_WORDS,
  type Coordinates,
  type PointBatch,
  type PointSource,
  type ReadOptions,
} from '../../model/points';

export interface Quantisation {
  readonly scale: Vec3;
  readonly offset: Vec3;
}

/** What a point file's header must state, and what decides how its records are stored. */
export interface PointSurvey {
  readonly count: number;
  /** In world units. */
  readonly bounds: Box | null;
  readonly isFloat32: boolean;
  /** Present when all coordinates are integers of this one scale and offset. */
  readonly quantisation?: Quantisation;
  /** What makes the colours span 0 to 65535. */
  readonly colorScale: number;
  readonly maxClass: number;
  readonly intensity: { readonly min: number; readonly max: number; readonly isWhole: boolean };
}

export const EMPTY_SURVEY: PointSurvey = {
  count: 0,
  bounds: null,
  isFloat32: true,
  colorScale: 1,
  maxClass: 0,
  intensity: { min: 0, max: 0, isWhole: true },
};

const AS_STORED: Quantisation = { scale: [1, 1, 1], offset: [0, 0, 0] };

export function quantisationOf(coordinates: Coordinates): Quantisation {
  return coordinates.format === 'i32' ? coordinates : AS_STORED;
}

/** The fields of a batch's records. A batch without attributes has zeros. */
export class Attributes {
  readonly #words: Uint32Array;
  readonly #floats: Float32Array;

  constructor({ attributes, records }: PointBatch) {
    this.#words = attributes ?? new Uint32Array(records * ATTRIBUTE_WORDS);
    this.#floats = new Float32Array(this.#words.buffer, this.#words.byteOffset, this.#words.length);
  }

  color(record: number, channel: number): number {
    return (this.#words[record * ATTRIBUTE_WORDS + (channel >> 1)] >>> (16 * (channel & 1))) & 0xffff;
  }

  classification(record: number): number {
    return this.#words[record * ATTRIBUTE_WORDS + 1] >>> 16;
  }

  intensity(record: number): number {
    return this.#floats[record * ATTRIBUTE_WORDS + 2];
  }
}

export function worldBounds({ storedBounds, coordinates }: PointBatch): Box | null {
  const { scale, offset } = quantisationOf(coordinates);
  const box = storedBounds && mapBox(storedBounds, (value, axis) => value * scale[axis] + offset[axis]);
  // A negative scale swaps the corners.
  return box && unionOfBoxes([box, { min: box.max, max: box.min }]);
}

function firstOrSecondHalf({ signal, onProgress }: ReadOptions, half: 0 | 1): ReadOptions {
  return { signal, onProgress: (share) => onProgress?.((half + share) / 2) };
}

/** The first of a writer's two passes over its source. */
export async function surveyPoints(source: PointSource, options: ReadOptions): Promise<PointSurvey> {
  const quantisations = new Map<string, Quantisation | undefined>();
  const intensity = { min: Infinity, max: -Infinity, isWhole: true };
  let [count, maxClass, isFloat32, isEightBit] = [0, 0, true, true];
  let bounds: Box | null = null;
  for await (const batch of source.batches(firstOrSecondHalf(options, 0))) {
    const { coordinates } = batch;
    const { scale, offset } = quantisationOf(coordinates);
    quantisations.set(
      `${coordinates.format} ${scale} ${offset}`,
      coordinates.format === 'i32' ? { scale, offset } : undefined,
    );
    count += batch.records - batch.skipped;
    bounds = unionOfBoxes([bounds, worldBounds(batch)]);
    isFloat32 &&= coordinates.format === 'f32';
    isEightBit &&= batch.mayBeEightBitColor === true;
    const attributes = new Attributes(batch);
    for (let record = 0; batch.attributes && record < batch.records; record++) {
      const value = attributes.intensity(record);
      if (Number.isNaN(coordinates.xyz[3 * record])) continue;
      maxClass = Math.max(maxClass, attributes.classification(record));
      if (!Number.isFinite(value)) continue;
      intensity.min = Math.min(intensity.min, value);
      intensity.max = Math.max(intensity.max, value);
      intensity.isWhole &&= Number.isInteger(value);
    }
  }
  if (maxClass > 255)
    throw new InputError(`${source.info.name}: has class ${maxClass}, and exports hold classes up to 255`);
  const quantisation = quantisations.size === 1 ? [...quantisations.values()][0] : undefined;
  return { count, bounds, isFloat32, quantisation, colorScale: isEightBit ? 257 : 1, maxClass, intensity };
}

/** Writes the record of point `record` at `at`. */
export type RecordWriter = (view: DataView, at: number, record: number) => void;

/** The second pass: a record for each point that is not skipped. */
export async function* pointRecords(
  source: PointSource,
  survey: PointSurvey,
  recordBytes: number,
  writerOf: (batch: PointBatch) => RecordWriter,
  options: ReadOptions,
): AsyncGenerator<Uint8Array> {
  let count = 0;
  for await (const batch of source.batches(firstOrSecondHalf(options, 1))) {
    const { xyz } = batch.coordinates;
    const write = writerOf(batch);
    const view = new DataView(new ArrayBuffer(batch.records * recordBytes));
    let kept = 0;
    for (let record = 0; record < batch.records; record++) {
      if (!Number.isNaN(xyz[3 * record])) write(view, recordBytes * kept++, record);
    }
    count += kept;
    if (kept) yield new Uint8Array(view.buffer, 0, kept * recordBytes);
  }
  if (count !== survey.count) throw new InputError(`${source.info.name}: changed while it was being exported`);
}
