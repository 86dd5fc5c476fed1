import { areaOf, type Geometry, volumeOf } from '../geometry';
import { Rims } from './holes';
import { orientShells, Shell } from './shells';
import { nextCorner, stitch, type Stitching, triangleOf } from './stitch';
import { singleSided } from './twins';

/**
 * A mesh made ready for telling inside from outside. No vertex moves: triangles are turned over, and added across
 * cracks and holes, until every edge is cancelled by one that runs the other way.
 */
export interface Closure {
  /** The closed surfaces, and then the sheets, which have no inside. Absent if the mesh's own triangles are that. */
  readonly triangles?: Uint32Array;
  readonly closedCount: number;
  /** The closed triangles from this one on were added. */
  readonly firstAdded: number;
  /** The share of the mesh's area that is in sheets. */
  readonly sheetShare: number;
  readonly volume: number;
  /** How many surfaces are not joined to each other. */
  readonly parts: number;
}

/** 1 for each triangle that is wound against most of the area of its patch. */
function miswound({ patches }: Stitching, areas: Float64Array): Uint8Array {
  const agreement = new Float64Array(areas.length);
  areas.forEach((area, triangle) => (agreement[patches.rootOf(triangle)] += patches.flipOf(triangle) ? -area : area));
  return new Uint8Array(areas.length).map(
    (_, triangle) => patches.flipOf(triangle) ^ Number(agreement[patches.rootOf(triangle)] < 0),
  );
}

/** Added triangles, each with a triangle of the mesh that it adjoins. A cracked mesh has more of them than its own. */
class Fillers {
  count = 0;
  #words = new Uint32Array(1024);

  push(a: number, b: number, c: number, beside: number): void {
    const at = 4 * this.count++;
    if (at === this.#words.length) {
      const larger = new Uint32Array(2 * at);
      larger.set(this.#words);
      this.#words = larger;
    }
    this.#words[at] = a;
    this.#words[at + 1] = b;
    this.#words[at + 2] = c;
    this.#words[at + 3] = beside;
  }

  forEach(visit: (a: number, b: number, c: number, beside: number) => void, first = 0): void {
    const words = this.#words;
    for (let at = 4 * first; at < 4 * this.count; at += 4)
      visit(words[at], words[at + 1], words[at + 2], words[at + 3]);
  }
}

/** Triangles across cracks, and from `firstCap` on across holes. Joins the patches that they link. */
function fillers({ positions, triangles }: Geometry, stitching: Stitching, flips: Uint8Array) {
  const { patches, exact, welded, seams, loose } = stitching;
  const added = new Fillers();
  const endsOf = (corner: number) => {
    const ends = [exact[triangles[corner]], exact[triangles[nextCorner(corner)]]];
    return flips[triangleOf(corner)] ? ends.reverse() : ends;
  };
  const bridge = (a: number, b: number, c: number, corner: number) => {
    if (a !== b && b !== c && c !== a) added.push(a, b, c, triangleOf(corner));
  };
  for (const corner of seams) {
    const [from, to] = endsOf(corner);
    bridge(to, from, welded[from], corner);
    bridge(to, welded[from], welded[to], corner);
  }
  const rims = new Rims(positions);
  const triangleAt = new Int32Array(welded.length).fill(-1);
  for (const corner of loose) {
    const [from, to] = endsOf(corner).map((vertex) => welded[vertex]);
    rims.add(from, to);
    for (const vertex of [from, to]) {
      if (triangleAt[vertex] < 0) triangleAt[vertex] = triangleOf(corner);
      patches.join(triangleAt[vertex], triangleOf(corner));
    }
  }
  const firstCap = added.count;
  rims.fill((a, b, c) => added.push(a, b, c, triangleAt[b]));
  return { added, firstCap };
}

/** A face that is there twice leaves its edges without one partner, so most meshes need no search for such. */
function stitchedOnce(given: Geometry, diagonal: number): [Geometry, Stitching] {
  const stitching = stitch(given, diagonal);
  const triangles = stitching.isCrowded ? singleSided(given.triangles, stitching.exact) : given.triangles;
  const geometry = { ...given, triangles };
  return [geometry, triangles === given.triangles ? stitching : stitch(geometry, diagonal)];
}

export function closeMesh(given: Geometry, diagonal: number): Closure {
  const [geometry, stitching] = stitchedOnce(given, diagonal);
  const { positions, triangles } = geometry;
  const count = triangles.length / 3;
  const areas = new Float64Array(count).map((_, index) =>
    areaOf(positions, triangles[index * 3], triangles[index * 3 + 1], triangles[index * 3 + 2]),
  );
  const flips = miswound(stitching, areas);
  const { added, firstCap } = fillers(geometry, stitching, flips);

  const shells: Shell[] = [];
  const shellNumbers = new Uint32Array(count);
  areas.forEach((area, triangle) => {
    // A root is the first triangle of its set.
    const root = stitching.patches.rootOf(triangle);
    shellNumbers[triangle] = root < triangle ? shellNumbers[root] : shells.push(new Shell(triangles[root * 3])) - 1;
    shells[shellNumbers[triangle]].area += area;
    shells[shellNumbers[triangle]].miswoundArea += area * flips[triangle];
  });
  function eachTriangle(visit: (shell: Shell, a: number, b: number, c: number, isAdded: boolean) => void): void {
    flips.forEach((flip, triangle) => {
      const at = triangle * 3;
      visit(shells[shellNumbers[triangle]], triangles[at], triangles[at + 1 + flip], triangles[at + 2 - flip], false);
    });
    added.forEach((a, b, c, beside) => visit(shells[shellNumbers[beside]], a, b, c, true));
  }
  added.forEach((a, b, c, beside) => (shells[shellNumbers[beside]].holeArea += areaOf(positions, a, b, c)), firstCap);
  eachTriangle((shell, a, b, c) => {
    shell.volume += volumeOf(positions, shell.apex, a, b, c);
    shell.extent.include(positions, a);
    shell.extent.include(positions, b);
    shell.extent.include(positions, c);
  });
  const closed = new Set(shells.filter((shell) => !shell.isSheet));
  orientShells([...closed]);

  const ordered = new Uint32Array(triangles.length + added.count * 3);
  let length = 0;
  const append = ({ isReversed }: Shell, a: number, b: number, c: number) => {
    ordered[length++] = a;
    ordered[length++] = isReversed ? c : b;
    ordered[length++] = isReversed ? b : c;
  };
  eachTriangle((shell, a, b, c) => closed.has(shell) && append(shell, a, b, c));
  const closedCount = length / 3;
  // A triangle that has collapsed is no sheet.
  eachTriangle((shell, a, b, c, isAdded) => !isAdded && !closed.has(shell) && shell.area > 0 && append(shell, a, b, c));

  const isUnchanged =
    length === given.triangles.length && given.triangles.every((vertex, corner) => vertex === ordered[corner]);
  const total = (measure: (shell: Shell) => number) => shells.reduce((sum, shell) => sum + measure(shell), 0);
  return {
    triangles: isUnchanged ? undefined : ordered.subarray(0, length),
    closedCount,
    parts: shells.filter(({ area }) => area > 0).length,
    firstAdded: shellNumbers.reduce((sum, shell) => sum + Number(closed.has(shells[shell])), 0),
    sheetShare:
      closed.size === 0 ? 1 : total((shell) => (closed.has(shell) ? 0 : shell.area)) / total(({ area }) => area),
    volume: total((shell) => (closed.has(shell) ? Math.abs(shell.volume) * (shell.facesOutwards ? 1 : -1) : 0)),
  };
}
