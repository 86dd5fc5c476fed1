import { Extent } from '../geometry';

/** A shell whose holes need more than this share of its own area is a sheet. A box without a lid needs a fifth. */
const MAX_HOLE_SHARE = 0.25;
/** With more than this share of its area wound against the rest, a shell's winding says nothing. */
const MAX_MISWOUND_SHARE = 0.1;
/** A shell is looked for inside only this many of the largest. */
const ENCLOSURES_TRIED = 256;

/** A connected surface, with its cracks and holes closed. */
export class Shell {
  readonly extent = new Extent();
  area = 0;
  miswoundArea = 0;
  holeArea = 0;
  /** Negative if it faces inwards. */
  volume = 0;
  /** Set by `orientShells`. */
  isReversed = false;
  hasNoWinding = false;

  /** @param apex A vertex of the shell, from which its volume is measured. */
  constructor(readonly apex: number) {}

  get isSheet(): boolean {
    return this.holeArea > this.area * MAX_HOLE_SHARE || Math.abs(this.volume) <= this.area ** 1.5 * 1e-9;
  }

  get facesOutwards(): boolean {
    return this.volume > 0 !== this.isReversed;
  }
}

function encloses({ extent: outer }: Shell, { extent: inner }: Shell): boolean {
  for (let axis = 0; axis < 3; axis++)
    if (outer.min[axis] >= inner.min[axis] || inner.max[axis] >= outer.max[axis]) return false;
  return true;
}

/** The last of the first `count` shells that encloses this one. */
function lastAround(shell: Shell, shells: readonly Shell[], count: number): Shell | undefined {
  for (let index = count - 1; index >= 0; index--) if (encloses(shells[index], shell)) return shells[index];
  return undefined;
}

/**
 * Turns outermost shells outwards, so that overlapping parts add up. One within another keeps its winding relative to
 * that, which tells a cavity from a buried part; where winding says nothing, it is a cavity.
 */
export function orientShells(shells: readonly Shell[]): void {
  const bySize = shells.toSorted((a, b) => Math.abs(b.volume) - Math.abs(a.volume));
  bySize.forEach((shell, index) => {
    const around = lastAround(shell, bySize, Math.min(index, ENCLOSURES_TRIED));
    shell.hasNoWinding = shell.miswoundArea > shell.area * MAX_MISWOUND_SHARE || (around?.hasNoWinding ?? false);
    if (around) shell.isReversed = shell.hasNoWinding ? shell.volume > 0 === around.facesOutwards : around.isReversed;
    else shell.isReversed = shell.volume < 0 && index <= ENCLOSURES_TRIED;
  });
}
