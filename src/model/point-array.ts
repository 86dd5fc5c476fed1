import { InputError } from '../base/errors';
import { ZERO } from '../base/vec3';
import { batchOf } from './point-batch';
import type { Coordinates, PointSource } from './points';

const BATCH_VALUES = 3 * 2 ** 20;

function coordinatesOf(xyz: Float32Array | Float64Array | Int32Array): Coordinates {
  if (xyz instanceof Int32Array) return { format: 'i32', xyz, scale: [1, 1, 1], offset: ZERO };
  return xyz instanceof Float32Array ? { format: 'f32', xyz } : { format: 'f64', xyz };
}

/** Points from interleaved x, y, z. The array is read, never changed, each time that the source is. */
export function pointsFromArray(xyz: Float32Array | Float64Array | Int32Array, name = 'points'): PointSource {
  if (xyz.length % 3 !== 0) throw new InputError(`${name}: ${xyz.length} numbers are not whole x, y, z triples`);
  const attributes = { hasColor: false, hasIntensity: false, hasClassification: false };
  return {
    info: { name, format: 'Array', records: xyz.length / 3, ...attributes, notices: [] },
    async *batches({ signal, onProgress } = {}) {
      for (let start = 0; start < xyz.length; start += BATCH_VALUES) {
        signal?.throwIfAborted();
        yield batchOf(coordinatesOf(xyz.slice(start, start + BATCH_VALUES)));
        onProgress?.(Math.min(1, (start + BATCH_VALUES) / xyz.length));
      }
    },
  };
}
