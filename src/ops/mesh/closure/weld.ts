import { firstEqual, mixHash } from '../../../base/first-equal';
import { squaredDistance } from '../geometry';

/** For each vertex, the first at the same position. */
export function weldEqual(positions: Float32Array | Float64Array): Uint32Array {
  const width = positions.BYTES_PER_ELEMENT / 4;
  const words = new Int32Array(positions.buffer, positions.byteOffset, positions.length * width);
  const hashOf = (vertex: number) => {
    let hash = 0;
    for (let at = vertex * 3; at < vertex * 3 + 3; at++) {
      // Minus zero equals zero.
      if (positions[at] === 0) hash = mixHash(hash, 1);
      else for (let word = at * width; word < (at + 1) * width; word++) hash = mixHash(hash, words[word]);
    }
    return hash;
  };
  return firstEqual(positions.length / 3, hashOf, (a, b) => squaredDistance(positions, a, b) === 0);
}

/** For each vertex, itself or, if it is one of the candidates, an earlier one within the tolerance. */
export function weldNear(positions: Float64Array, candidates: Uint32Array, tolerance: number): Uint32Array {
  const targets = new Uint32Array(positions.length / 3).map((_, vertex) => vertex);
  const mask = 2 ** Math.ceil(Math.log2(candidates.length + 1)) - 1;
  // Chains of the vertices that stay. Those are a tolerance apart, so a cell holds few.
  const heads = new Int32Array(mask + 1).fill(-1);
  const next = new Int32Array(targets.length);
  const cellOf = (vertex: number, axis: number, offset: number) =>
    Math.floor((positions[vertex * 3 + axis] - positions[candidates[0] * 3 + axis] + offset) / (4 * tolerance));
  const slotOf = (x: number, y: number, z: number) => mixHash(mixHash(mixHash(0, x), y), z) & mask;

  function nearTo(vertex: number): number {
    for (let x = cellOf(vertex, 0, -tolerance); x <= cellOf(vertex, 0, tolerance); x++) {
      for (let y = cellOf(vertex, 1, -tolerance); y <= cellOf(vertex, 1, tolerance); y++) {
        for (let z = cellOf(vertex, 2, -tolerance); z <= cellOf(vertex, 2, tolerance); z++) {
          for (let other = heads[slotOf(x, y, z)]; other >= 0; other = next[other]) {
            if (squaredDistance(positions, vertex, other) <= tolerance * tolerance) return other;
          }
        }
      }
    }
    const slot = slotOf(cellOf(vertex, 0, 0), cellOf(vertex, 1, 0), cellOf(vertex, 2, 0));
    next[vertex] = heads[slot];
    return (heads[slot] = vertex);
  }

  if (tolerance > 0) for (const vertex of candidates) targets[vertex] = nearTo(vertex);
  return targets;
}
