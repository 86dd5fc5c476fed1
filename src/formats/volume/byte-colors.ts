import { COLOR_LEVELS } from '../../base/srgb';
import { type LeafChannel, type LeafValues, mapRows, type Rows } from '../../model/leaf-grid';
import { recast } from './words';

/** No two levels of a colour lie within one step. */
const STEPS = 2 ** 13;

/** Three or four numbers a voxel as RGBA8, unless `toByte` has no byte for one of them. */
function packed(channel: LeafChannel, toByte: (value: number) => number): Rows<Uint32Array> | undefined {
  const { components } = channel;
  const { values, rest } = mapRows(channel, (numbers: LeafValues) => {
    const bytes = new Uint8Array((numbers.length / components) * 4).fill(255);
    for (let from = 0, to = 0; from < numbers.length; to += 4) {
      for (let component = 0; component < components; component++) {
        const byte = toByte(numbers[from++]);
        if (byte < 0) return undefined;
        bytes[to + component] = byte;
      }
    }
    return recast(Uint32Array, bytes);
  });
  return values && rest && { values, rest };
}

/** The channel as RGBA8, if it is bytes, or floats that each stand for a byte, as those of Voxleaf's exports do. */
export function byteColors(channel: LeafChannel, space: keyof typeof COLOR_LEVELS): Rows<Uint32Array> | undefined {
  const { components, stored, values } = channel;
  if (components !== 3 && components !== 4) return undefined;
  if (stored === 'uint8') return packed(channel, (byte) => byte);
  if (components !== 3 || stored || !(values instanceof Float32Array)) return undefined;
  const [levels, table] = [COLOR_LEVELS[space], new Uint8Array(STEPS + 1)];
  levels.forEach((level, byte) => (table[(level * STEPS) | 0] = byte));
  return packed(channel, (value) => {
    const byte = table[(value * STEPS) | 0];
    return levels[byte] === value ? byte : -1;
  });
}
