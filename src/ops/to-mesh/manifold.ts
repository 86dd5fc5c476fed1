import { gathered } from '../../base/gathered';
import { nextCorner, triangleOf } from '../mesh/closure/stitch';
import { weldEqual } from '../mesh/closure/weld';

/** An edge is named by the corner, an index into the triangles, at which it starts. */
class Edges {
  /** The edge that runs back along each. */
  readonly partners: Int32Array;
  /** Pairs of edges with the same two ends. */
  readonly doubled: number[] = [];

  constructor(triangles: Uint32Array, vertexCount: number) {
    const starts = new Uint32Array(vertexCount + 2);
    for (let edge = 0; edge < triangles.length; edge++) starts[triangles[edge] + 2]++;
    for (let at = 2; at < starts.length; at++) starts[at] += starts[at - 1];
    const leaving = new Uint32Array(triangles.length);
    for (let edge = 0; edge < triangles.length; edge++) leaving[starts[triangles[edge] + 1]++] = edge;

    const partners = (this.partners = new Int32Array(triangles.length).fill(-1));
    for (let edge = 0; edge < triangles.length; edge++) {
      const from = triangles[edge];
      const to = triangles[nextCorner(edge)];
      // Searching at the end with fewer edges keeps the hub of a large fan cheap.
      if ((starts[from + 1] - starts[from] - starts[to + 1] + starts[to] || from - to) < 0) continue;
      for (let at = starts[to]; at < starts[to + 1]; at++) {
        const back = leaving[at];
        if (triangles[nextCorner(back)] !== from) continue;
        if (partners[back] < 0) {
          partners[(partners[edge] = back)] = edge;
          break;
        }
        this.doubled.push(edge, partners[back]);
      }
    }
  }

  swapPartners(a: number, b: number): void {
    const { partners } = this;
    [partners[a], partners[b]] = [partners[b], partners[a]];
    partners[partners[a]] = a;
    partners[partners[b]] = b;
  }
}

/** For each corner, the number of the ring of triangles around its vertex that it belongs to. */
function fansOf(edges: Edges): { fans: Int32Array; count: number } {
  const { partners, doubled } = edges;
  const fans = new Int32Array(partners.length).fill(-1);
  let count = 0;
  function number(first: number): void {
    for (let corner = first; fans[corner] !== count; corner = nextCorner(partners[corner])) fans[corner] = count;
    count++;
  }
  for (let corner = 0; corner < fans.length; corner++) if (fans[corner] < 0) number(corner);
  for (let at = 0; at < doubled.length; at += 2) {
    const [a, b] = [doubled[at], doubled[at + 1]];
    if (fans[a] !== fans[b] || fans[nextCorner(a)] !== fans[nextCorner(b)]) continue;
    // The ring at each end passes this edge twice, and joining its four triangles the other way cuts it in two.
    edges.swapPartners(a, b);
    number(a);
    number(nextCorner(a));
  }
  return { fans, count };
}

/** Moves each copy of a vertex by `step` towards its own neighbours, and then until no two vertices coincide. */
function moveApart(positions: Float32Array, triangles: Uint32Array, isCopy: Uint8Array, step: number): void {
  const pulls = new Float32Array(positions.length);
  for (let corner = 0; corner < triangles.length; corner++) {
    if (!isCopy[triangles[corner]]) continue;
    const [from, to] = [3 * triangles[corner], 3 * triangles[nextCorner(corner)]];
    for (let axis = 0; axis < 3; axis++) pulls[from + axis] += Math.sign(positions[to + axis] - positions[from + axis]);
  }
  for (let at = 0; at < positions.length; at++) positions[at] += step * Math.sign(pulls[at]);
  for (let round = 0, hasMoved = true; hasMoved; round++) {
    hasMoved = false;
    weldEqual(positions).forEach((first, vertex) => {
      if (first === vertex) return;
      positions[3 * vertex + ((vertex + round) % 3)] += step;
      hasMoved = true;
    });
  }
}

/**
 * Parts sheets that touch at a vertex or an edge, so that every edge has two triangles and every vertex one ring of
 * them, also for a reader that merges equal vertices. Vertices that no triangle uses are left out.
 *
 * @param triangles As many of their edges must run each way between any two vertices.
 * @param step A distance too small to matter that changes any coordinate in float32.
 * @returns With `sources`, the old vertex of each new one.
 */
export function madeManifold(positions: Float32Array, triangles: Uint32Array, step: number) {
  const edges = new Edges(triangles, positions.length / 3);
  const { fans, count } = fansOf(edges);
  const vertexOfFan = new Int32Array(count).fill(-1);
  const [sources, isCopy, isUsed] = [
    new Uint32Array(count),
    new Uint8Array(count),
    new Uint8Array(positions.length / 3),
  ];
  const result = new Uint32Array(triangles.length);
  let [vertices, length] = [0, 0];
  for (let first = 0; first < triangles.length; first += 3) {
    // Two triangles back to back enclose nothing.
    if (triangleOf(edges.partners[first]) === triangleOf(edges.partners[first + 1])) continue;
    for (let corner = first; corner < first + 3; corner++) {
      if (vertexOfFan[fans[corner]] < 0) {
        sources[vertices] = triangles[corner];
        isCopy[vertices] = isUsed[triangles[corner]];
        isUsed[triangles[corner]] = 1;
        vertexOfFan[fans[corner]] = vertices++;
      }
      result[length++] = vertexOfFan[fans[corner]];
    }
  }
  const mesh = {
    positions: gathered(positions, sources.subarray(0, vertices), 3),
    triangles: result.subarray(0, length),
    sources: sources.subarray(0, vertices),
  };
  if (isCopy.includes(1)) moveApart(mesh.positions, mesh.triangles, isCopy, step);
  return mesh;
}
