import { batchOf } from '../../src/model/point-batch';

/** A source of these coordinates in batches of `batchRecords`. `extra(first, count)` adds fields to each batch. */
export function batchedSource(coordinates, batchRecords = Infinity, { info = {}, extra = () => ({}) } = {}) {
  const records = coordinates.xyz.length / 3;
  return {
    info: { name: 'test', format: 'Array', notices: [], ...info },
    async *batches({ onProgress } = {}) {
      for (let first = 0; first < records; first += batchRecords) {
        const end = Math.min(first + batchRecords, records);
        yield {
          ...batchOf({ ...coordinates, xyz: coordinates.xyz.slice(first * 3, end * 3) }),
          ...extra(first, end - first),
        };
        onProgress?.(end / records);
      }
    },
  };
}

/** The world position of each record. */
export function worldPoints({ xyz, scale, offset }) {
  return Array.from({ length: xyz.length / 3 }, (_, record) =>
    [0, 1, 2].map((axis) => (scale ? xyz[record * 3 + axis] * scale[axis] + offset[axis] : xyz[record * 3 + axis])),
  );
}

export const doubles = (points) => ({ format: 'f64', xyz: Float64Array.from(points.flat()) });
export const singles = (points) => ({ format: 'f32', xyz: Float32Array.from(points.flat()) });

export function onSphere(random, count, radius = 1, centre = [0, 0, 0]) {
  return Array.from({ length: count }, () => {
    const [z, angle] = [2 * random() - 1, 2 * Math.PI * random()];
    const across = Math.sqrt(1 - z * z);
    return [across * Math.cos(angle), across * Math.sin(angle), z].map((value, axis) => value * radius + centre[axis]);
  });
}

/** Every byte of an image, which is then disposed. */
export async function bytesOf(made) {
  using image = await made;
  return Buffer.from(await image.read(0, image.size));
}
