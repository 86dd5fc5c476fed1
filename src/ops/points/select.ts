import { batchOf, coordinatesIn } from '../../model/point-batch';
import { ATTRIBUTE_WORDS, type PointBatch } from '../../model/points';

/** The rows at these indices, of an array with `width` items a row. */
export function gathered<Items extends Uint32Array | Float64Array>(
  items: Items,
  width: number,
  indices: Uint32Array,
): Items {
  const result = new (items.constructor as new (length: number) => Items)(indices.length * width);
  for (let i = 0; i < indices.length; i++) {
    for (let item = 0; item < width; item++) result[i * width + item] = items[indices[i] * width + item];
  }
  return result;
}

/** A new batch of these records. */
export function selectRecords(
  batch: Pick<PointBatch, 'coordinates' | 'attributes' | 'mayBeEightBitColor' | 'columns'>,
  indices: Uint32Array,
): PointBatch {
  const { coordinates, attributes, mayBeEightBitColor, columns } = batch;
  const { xyz } = coordinates;
  const words = new Uint32Array(xyz.buffer, xyz.byteOffset, xyz.byteLength / 4);
  const { buffer } = gathered(words, (3 * xyz.BYTES_PER_ELEMENT) / 4, indices);
  return {
    ...batchOf(coordinatesIn(buffer, coordinates, indices.length)),
    attributes: attributes && gathered(attributes, ATTRIBUTE_WORDS, indices),
    mayBeEightBitColor,
    columns: columns?.map(({ values, labels }) => ({ values: gathered(values, 1, indices), labels })),
  };
}
