import { batchOf, coordinatesIn } from '../../model/point-batch';
import { ATTRIBUTE_WORDS, type PointBatch } from '../../model/points';

function wordsOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint32Array {
  return new Uint32Array(buffer, byteOffset, byteLength / 4);
}

function gather(words: Uint32Array, width: number, indices: Uint32Array): Uint32Array {
  const gathered = new Uint32Array(indices.length * width);
  for (let i = 0; i < indices.length; i++) {
    for (let word = 0; word < width; word++) gathered[i * width + word] = words[indices[i] * width + word];
  }
  return gathered;
}

/** A new batch of these records. */
export function selectRecords(
  {
    coordinates,
    attributes,
    mayBeEightBitColor,
  }: Pick<PointBatch, 'coordinates' | 'attributes' | 'mayBeEightBitColor'>,
  indices: Uint32Array,
): PointBatch {
  const { xyz } = coordinates;
  const { buffer } = gather(wordsOf(xyz), (3 * xyz.BYTES_PER_ELEMENT) / 4, indices);
  return {
    ...batchOf(coordinatesIn(buffer, coordinates, indices.length)),
    attributes: attributes && gather(attributes, ATTRIBUTE_WORDS, indices),
    mayBeEightBitColor,
  };
}
