import { expect } from 'vitest';
import { InputError } from '../../src/base/errors';
import { openInput } from '../../src/engine/open';

/** Reads a whole source into plain arrays: world positions, with null for a skipped record, and attributes as stored. */
export async function collect(source, options?) {
  const cloud = { info: source.info, points: [], colors: [], intensities: [], classes: [], skipped: 0, batches: [] };
  for await (const batch of source.batches(options)) {
    const { xyz, scale = [1, 1, 1], offset = [0, 0, 0] } = batch.coordinates;
    const words = batch.attributes;
    const floats = words && new Float32Array(words.buffer, words.byteOffset, words.length);
    for (let i = 0; i < batch.records * 3; i += 3) {
      cloud.points.push(
        Number.isNaN(xyz[i]) ? null : [0, 1, 2].map((axis) => xyz[i + axis] * scale[axis] + offset[axis]),
      );
      if (!words) continue;
      cloud.colors.push([words[i] & 65535, words[i] >>> 16, words[i + 1] & 65535]);
      cloud.classes.push(words[i + 1] >>> 16);
      cloud.intensities.push(floats[i + 2]);
    }
    cloud.skipped += batch.skipped;
    cloud.batches.push(batch);
  }
  return { ...cloud, eightBit: cloud.batches.every((batch) => batch.mayBeEightBitColor) };
}

export const file = (name, ...parts) => ({ name, bytes: Buffer.concat(parts.map((part) => Buffer.from(part))) });
export const read = async (input, options?) => collect((await openInput(input)).points, options);

const WRITERS = {
  i8: 'Int8',
  u8: 'Uint8',
  i16: 'Int16',
  u16: 'Uint16',
  i32: 'Int32',
  u32: 'Uint32',
  i64: 'BigInt64',
  u64: 'BigUint64',
  f32: 'Float32',
  f64: 'Float64',
};

/** `pack('f32 u8', [[1.5, 2], ...])`: the rows as binary records. */
export function pack(types, rows, little = true) {
  const fields = types.split(' ');
  const size = (type) => type.slice(1) / 8;
  const view = new DataView(new ArrayBuffer(rows.length * fields.reduce((sum, type) => sum + size(type), 0)));
  let at = 0;
  for (const row of rows) {
    fields.forEach((type, i) => {
      view[`set${WRITERS[type]}`](at, /^[iu]64/.test(type) ? BigInt(row[i]) : row[i], little);
      at += size(type);
    });
  }
  return Buffer.from(view.buffer);
}

/** Coordinates that float32 and short decimals both hold exactly. */
export const POINTS = [
  [1.5, -2.25, 3],
  [-40.5, 50.125, 0.75],
  [7, 8, -9.5],
];
export const COLORS = [
  [255, 0, 10],
  [1, 128, 2],
  [30, 40, 250],
];
export const widened = (colors) => colors.map((color) => color.map((value) => value * 257));
export const near = (rows, digits = 9) => rows.map((row) => row?.map((value) => expect.closeTo(value, digits)) ?? null);

/** Expects an `InputError` of one line that starts with the file's name and holds the cause. */
export async function expectRefusal(input, cause) {
  const error = await read(input).catch((reason) => reason);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(new RegExp(`^${input.name}: .+$`));
  expect(error.message).toMatch(cause);
}
