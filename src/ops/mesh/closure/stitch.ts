import { firstEqual, mixHash } from '../../../base/first-equal';
import type { Geometry } from '../geometry';
import { SignedSets } from './groups';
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
  /** Some edge has four triangles or more. */
  readonly isCrowded: boolean;
}

export function nextCorner(corner: number): number {
  return corner % 3 === 2 ? corner - 2 : corner + 1;
}

export function triangleOf(corner: number): number {
  return Math.floor(corner / 3);
}

/** Edges between vertices with nearby numbers get nearby hashes, which keeps the table's busy part in the cache. */
function hashEdge(low: number, high: number): number {
  return (mixHash(mixHash(0, low >>> 4), high >>> 4) + 3 * (low & 15) + (high & 15)) | 0;
}

/** Joins the triangles of edges that come in pairs. Returns the other edges, and the vertices of those left over. */
function pairEdges(triangles: Uint32Array, ids: Uint32Array, edges: Uint32Array, patches: SignedSets) {
  const [lows, highs] = [new Uint32Array(edges.length), new Uint32Array(edges.length)];
  const rises = new Uint8Array(edges.length);
  for (let edge = 0; edge < edges.length; edge++) {
    const start = ids[triangles[edges[edge]]];
    const end = ids[triangles[nextCorner(edges[edge])]];
    lows[edge] = Math.min(start, end);
    highs[edge] = Math.max(start, end);
    rises[edge] = Number(start < end);
  }
  const firsts = firstEqual(
    edges.length,
    (edge) => hashEdge(lows[edge], highs[edge]),
    (a, b) => lows[a] === lows[b] && highs[a] === highs[b],
  );
  const counts = new Uint32Array(edges.length);
  for (let edge = 0; edge < edges.length; edge++) counts[firsts[edge]]++;
  const isPaired = new Uint8Array(edges.length);
  const isOnRim = new Uint8Array(ids.length);
  for (let edge = 0; edge < edges.length; edge++) {
    const first = firsts[edge];
    if (lows[edge] === highs[edge]) continue;
    if (counts[first] % 2 === 1) isOnRim[lows[edge]] = isOnRim[highs[edge]] = 1;
    if (counts[first] !== 2 || first === edge) continue;
    const disagree = rises[edge] === rises[first];
    isPaired[first] = Number(patches.join(triangleOf(edges[first]), triangleOf(edges[edge]), disagree));
  }
  return {
    isCrowded: counts.some((count) => count > 3),
    loose: indicesWhere(edges.length, (edge) => !isPaired[firsts[edge]]).map((edge) => edges[edge]),
    rim: indicesWhere(ids.length, (vertex) => isOnRim[vertex] === 1),
  };
}

/** A typed array's own `filter` is many times slower. */
function indicesWhere(count: number, isWanted: (index: number) => boolean): Uint32Array {
  const indices = new Uint32Array(count);
  let length = 0;
  for (let index = 0; index < count; index++) if (isWanted(index)) indices[length++] = index;
  return indices.subarray(0, length);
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
  const { loose: seams, isCrowded } = paired;
  let welded = exact;
  for (const width of CRACK_WIDTHS) {
    if (paired.rim.length === 0) break;
    const targets = weldNear(positions, paired.rim, width * diagonal);
    welded = welded.map((vertex) => targets[vertex]);
    paired = pairEdges(triangles, welded, paired.loose, patches);
  }
  return { patches, exact, welded, seams, loose: paired.loose, isCrowded };
}
