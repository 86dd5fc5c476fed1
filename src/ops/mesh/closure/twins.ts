import { firstEqual, mixHash } from '../../../base/first-equal';
import { SignedSets } from './groups';

/** Runs of triangles that were one polygon in the file, as far as a fan shows it. Each starts where the last ends. */
function polygonStarts(triangles: Uint32Array, mayJoin: (triangle: number) => boolean): number[] {
  const starts = [0];
  for (let at = 3; at <= triangles.length; at += 3) {
    const continues = triangles[at] === triangles[at - 3] && triangles[at + 1] === triangles[at - 1];
    if (!(continues && mayJoin(at / 3) && mayJoin(at / 3 - 1))) starts.push(at / 3);
  }
  return starts;
}

/** Of the faces that occur an even number of times with the same corners, marks the first half 1 and the rest 2. */
function markTwins(corners: Uint32Array, starts: readonly number[], marks: Uint8Array): void {
  const count = starts.length - 1;
  const sorted = new Uint32Array(starts[count] + 2 * count);
  const begin = (face: number) => starts[face] + 2 * face;
  const hashes = new Int32Array(count);
  for (let face = 0; face < count; face++) {
    const first = begin(face);
    const end = begin(face + 1);
    sorted[first] = corners[3 * starts[face]];
    sorted[first + 1] = corners[3 * starts[face] + 1];
    for (let at = first + 2; at < end; at++) sorted[at] = corners[3 * (at - 2 * face - 2) + 2];
    sorted.subarray(first, end).sort();
    for (let at = first; at < end; at++) hashes[face] = mixHash(hashes[face], sorted[at]);
  }
  function areEqual(a: number, b: number): boolean {
    const length = begin(a + 1) - begin(a);
    let at = 0;
    while (at < length && sorted[begin(a) + at] === sorted[begin(b) + at]) at++;
    return at === length && length === begin(b + 1) - begin(b);
  }
  const firsts = firstEqual(count, (face) => hashes[face], areEqual);
  const [copies, seen] = [new Uint32Array(count), new Uint32Array(count)];
  for (const first of firsts) copies[first]++;
  firsts.forEach((first, face) => {
    if (copies[first] % 2 === 0) marks.fill(2 * seen[first]++ < copies[first] ? 1 : 2, starts[face], starts[face + 1]);
  });
}

/**
 * One side of each part that has every face twice, as a model made double-sided has. Twins that meet a single face
 * stay: they are a wall between two solids. Gives the same array if there is nothing to leave out.
 *
 * @param exact For each vertex, the one that stands for all at its position.
 */
export function singleSided(triangles: Uint32Array, exact: Uint32Array): Uint32Array {
  const corners = triangles.map((vertex) => exact[vertex]);
  const marks = new Uint8Array(triangles.length / 3);
  markTwins(
    corners,
    polygonStarts(triangles, () => false),
    marks,
  );
  // The back of a polygon may have been cut along other diagonals.
  markTwins(
    corners,
    polygonStarts(triangles, (triangle) => marks[triangle] === 0),
    marks,
  );
  if (!marks.includes(2)) return triangles;
  const parts = new SignedSets(exact.length);
  for (let at = 0; at < corners.length; at++) parts.join(corners[at], corners[at - (at % 3)]);
  const partOf = (triangle: number) => parts.rootOf(corners[3 * triangle]);
  const twins = new Float64Array(exact.length);
  marks.forEach((mark, triangle) => (twins[partOf(triangle)] += mark === 0 ? -Infinity : 1));
  // A tetrahedron looks like the two sides of one quad.
  const isKept = marks.map((mark, triangle) => Number(mark < 2 || twins[partOf(triangle)] <= 4));
  return isKept.includes(0) ? triangles.filter((_, at) => isKept[Math.floor(at / 3)]) : triangles;
}
