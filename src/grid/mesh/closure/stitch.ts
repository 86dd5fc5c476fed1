import type { Geometry } from '../geometry';
import { firstEqual, mixHash, SignedSets } from './groups';
import { weldEqual, weldNear } from './weld';

/** Cracks up to these shares of the mesh's diagonal are closed, the narrow ones first. */
const CRACK_WIDTHS = [1e-6, 1e-3];

/** How triangles meet. An edge is named by the corner, an index into `triangles`, at which it starts. */
export interface Stitching {
  /** Triangles joined edge to edge, and whether each is wound like its root. */
  readonly patches: SignedSets;
  /** For each vertex, the one that stands for all at its position. */
  readonly exact: Uint32Array;
  /** Likewise, across cracks. */
  readonly welded: Uint32Array;
  /** The edges without exactly one partner at the same position. */
  readonly seams: Uint32Array;
  /** Those of them that found none across a crack either. */
  readonly loose: Uint32Array;
}

export function nextCorner(corner: number): number {
  return corner % 3 === 2 ? corner - 2 : corner + 1;
}

export function triangleOf(corner: number): number {
  return Math.floor(corner / 3);
}

/** Joins the triangles of edges that come in pairs. Returns the other edges, and the vertices of those left over. */
function pairEdges(triangles: Uint32Array, ids: Uint32Array, edges: Uint32Array, patches: SignedSets) {
  const starts = edges.map((corner) => ids[triangles[corner]]);
  const ends = edges.map((corner) => ids[triangles[nextCorner(corner)]]);
  const firsts = firstEqual(
    edges.length,
    (edge) => mixHash(mixHash(0, Math.min(starts[edge], ends[edge])), Math.max(starts[edge], ends[edge])),
    (a, b) => (starts[a] === ends[b] && ends[a] === starts[b]) || (starts[a] === starts[b] && ends[a] === ends[b]),
  );
  const counts = new Uint32Array(edges.length);
  for (const first of firsts) counts[first]++;
  const isPaired = new Uint8Array(edges.length);
  const isOnRim = new Uint8Array(ids.length);
  firsts.forEach((first, edge) => {
    if (starts[edge] === ends[edge]) return;
    if (counts[first] % 2 === 1) isOnRim[starts[edge]] = isOnRim[ends[edge]] = 1;
    if (counts[first] !== 2 || first === edge) return;
    const disagree = starts[edge] === starts[first];
    isPaired[first] = Number(patches.join(triangleOf(edges[first]), triangleOf(edges[edge]), disagree));
  });
  return {
    loose: edges.filter((_, edge) => !isPaired[firsts[edge]]),
    rim: ids.map((_, vertex) => vertex).filter((vertex) => isOnRim[vertex]),
  };
}

/** Leaves out triangles with two corners at one position, whose edges cancel. */
function properEdges(triangles: Uint32Array, ids: Uint32Array): Uint32Array {
  const edges = new Uint32Array(triangles.length);
  let count = 0;
  for (let at = 0; at < triangles.length; at += 3) {
    const a = ids[triangles[at]];
    const b = ids[triangles[at + 1]];
    const c = ids[triangles[at + 2]];
    if (a !== b && b !== c && c !== a) for (let corner = at; corner < at + 3; corner++) edges[count++] = corner;
  }
  return edges.subarray(0, count);
}

export function stitch({ positions, triangles }: Geometry, diagonal: number): Stitching {
  const patches = new SignedSets(triangles.length / 3);
  const exact = weldEqual(positions);
  let paired = pairEdges(triangles, exact, properEdges(triangles, exact), patches);
  const seams = paired.loose;
  let welded = exact;
  for (const width of CRACK_WIDTHS) {
    if (paired.rim.length === 0) break;
    const targets = weldNear(positions, paired.rim, width * diagonal);
    welded = welded.map((vertex) => targets[vertex]);
    paired = pairEdges(triangles, welded, paired.loose, patches);
  }
  return { patches, exact, welded, seams, loose: paired.loose };
}
