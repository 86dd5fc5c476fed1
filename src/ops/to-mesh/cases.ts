import { DOUBLED_SHIFT } from '../../../shaders/ops/to-mesh/corners.wgsl';
import { AXES } from '../../base/vec3';

/** Corners of a cube are `x * 4 + y * 2 + z`. */
const bitOf = (axis: number) => 4 >> (axis % 3);

/** The corners of each face, anticlockwise from outside. */
const FACES = AXES.flatMap((axis) => {
  const [u, v] = [bitOf(axis + 1), bitOf(axis + 2)];
  return [[0, v, u + v, u], [0, u, u + v, v].map((corner) => corner + bitOf(axis))];
});

/** Edges are `axis * 4`, plus 1 and 2 for their offsets along the two axes that follow it. */
function edgeBetween(a: number, b: number): number {
  const axis = AXES.findIndex((along) => bitOf(along) === (a ^ b));
  return axis * 4 + (a & bitOf(axis + 1) ? 1 : 0) + (a & bitOf(axis + 2) ? 2 : 0);
}

function middleOf(edge: number): number[] {
  return AXES.map((axis) => [0.5, edge & 1, (edge >> 1) & 1][(axis - (edge >> 2) + 3) % 3]);
}

/**
 * The rings of edges in which the surface meets the cube's faces. Each run of outside corners on a face is cut off by
 * itself, which depends on that face alone, so the cubes on its two sides agree.
 */
function ringsOf(inside: number): number[][] {
  const next = new Map<number, number>();
  for (const face of FACES) {
    const isInside = (at: number) => ((inside >> face[at % 4]) & 1) === 1;
    const edgeAfter = (at: number) => edgeBetween(face[at % 4], face[(at + 1) % 4]);
    for (let start = 0; start < 4; start++) {
      if (!isInside(start) || isInside(start + 1)) continue;
      let end = start + 1;
      while (!isInside(end + 1)) end++;
      next.set(edgeAfter(end), edgeAfter(start));
    }
  }
  const rings = [];
  for (const [first] of next) {
    const ring = [];
    for (let edge: number | undefined = first; edge !== undefined; edge = next.get(edge)) {
      if (ring.length > 0 && edge === first) break;
      ring.push(edge);
    }
    for (const edge of ring) next.delete(edge);
    rings.push(ring);
  }
  return rings;
}

/** A chord may not lie in a face, where the next cube could have it too and give it four triangles. */
function chordLength(a: number, b: number): number {
  const [from, to] = [middleOf(a), middleOf(b)];
  if (from.some((value, axis) => value !== 0.5 && value === to[axis])) return Infinity;
  return Math.hypot(...from.map((value, axis) => value - to[axis]));
}

/** The triangles with the shortest chords. */
function filled(ring: number[]): { corners: number[]; length: number } {
  let best = { corners: [] as number[], length: ring.length < 3 ? 0 : Infinity };
  for (let tip = 1; tip < ring.length - 1; tip++) {
    const sides = [ring.slice(0, tip + 1), ring.slice(tip)];
    const chords = sides.map((side) => (side.length > 2 ? chordLength(side[0], side[side.length - 1]) : 0));
    if (chords.includes(Infinity)) continue;
    const [before, after] = sides.map(filled);
    const length = chords[0] + chords[1] + before.length + after.length;
    if (length >= best.length - 1e-9) continue;
    best = { corners: [...before.corners, ring[0], ring[tip], ring[ring.length - 1], ...after.corners], length };
  }
  return best;
}

/** Marching cubes that always give a closed manifold, as `cases` of shaders/ops/to-mesh/cubes.wgsl. */
export const CASES = new Uint32Array(2 * 256);
for (let inside = 0; inside < 256; inside++) {
  const corners = ringsOf(inside).flatMap((ring) => filled(ring).corners);
  corners.forEach((edge, at) => (CASES[2 * inside + (at >> 3)] |= edge << (4 * (at & 7))));
  CASES[2 * inside + 1] |= (corners.length / 3) << 28;
}

/** Each ring is a fan of faces around the cube's middle. The longest is first, because it may lean to no side. */
function fansOf(rings: readonly number[][]): number {
  return rings
    .toSorted((a, b) => b.length - a.length)
    .flatMap((ring, fan) => ring.map((edge) => fan << (2 * edge)))
    .reduce((a, b) => a | b, 0);
}

/** `fanCases` of shaders/ops/to-mesh/corners.wgsl. Rings cut off outside corners, so those of the opposite case part inside ones. */
export const FAN_CASES = new Uint32Array(2 * 256);
for (let inside = 0; inside < 256; inside++) {
  const apart = ringsOf(255 - inside);
  const isDoubled = (face: number[]) =>
    apart.some((ring) => face.every((corner, at) => ring.includes(edgeBetween(corner, face[(at + 1) % 4]))));
  FAN_CASES[2 * inside] = fansOf(apart) | ((FACES.findIndex(isDoubled) + 1) << DOUBLED_SHIFT);
  FAN_CASES[2 * inside + 1] = fansOf(ringsOf(inside));
}
