import { type Box, unionOfBoxes, vec3, ZERO } from '../../base/vec3';
import type { FieldValue } from '../../gpu/shader';
import { inNodes, volumeOf } from '../../tree/root-entries';

/** A bin's key holds this many bits of each coordinate. */
const KEY_BITS = 10;
const SMALLEST_BIN_BITS = 5;
/** The key and the box's number together fill a float64 exactly. */
export const MAX_BOXES = 2 ** (53 - 3 * KEY_BITS);

export interface Bins {
  /** Pairs of a bin's key and the number of a box that reaches it, sorted by both. */
  readonly entries: Uint32Array;
  /** The `Binning` of shaders/ops/edit/strokes.wgsl. */
  readonly binning: Readonly<Record<'firstBin' | 'lastBin' | 'bits' | 'count', FieldValue>>;
  /** The most boxes in any one bin. */
  readonly fullest: number;
}

/** Sorts boxes of voxels into cubic bins, so that a leaf meets only those nearby, and in their order. */
export function binBoxes(boxes: readonly Box[]): Bins {
  const bounds = unionOfBoxes(boxes) ?? { min: ZERO, max: ZERO };
  const countAt = (bits: number) => boxes.reduce((total, box) => total + volumeOf(inNodes(box, bits)), 0);
  const hasKeys = ({ min, max }: Box) => max.every((last, axis) => last - min[axis] < 2 ** KEY_BITS);
  let bits = SMALLEST_BIN_BITS;
  while (!hasKeys(inNodes(bounds, bits)) || countAt(bits) > 1024 + 16 * boxes.length) bits++;

  const { min: firstBin, max: lastBin } = inNodes(bounds, bits);
  const sortable = new Float64Array(countAt(bits));
  let count = 0;
  boxes.forEach((box, index) => {
    const { min, max } = inNodes(box, bits);
    const [first, last] = [min, max].map((bin) => vec3((axis) => bin[axis] - firstBin[axis]));
    for (let x = first[0]; x <= last[0]; x++) {
      for (let y = first[1]; y <= last[1]; y++) {
        for (let z = first[2]; z <= last[2]; z++) {
          sortable[count++] = ((((x << KEY_BITS) | y) << KEY_BITS) | z) * MAX_BOXES + index;
        }
      }
    }
  });
  const entries = new Uint32Array(count * 2);
  let [binStart, fullest] = [0, 0];
  sortable.sort().forEach((entry, index) => {
    entries[index * 2] = entry / MAX_BOXES;
    entries[index * 2 + 1] = entry - entries[index * 2] * MAX_BOXES;
    if (entries[index * 2] !== entries[binStart * 2]) binStart = index;
    fullest = Math.max(fullest, index + 1 - binStart);
  });
  return { entries, fullest, binning: { firstBin, lastBin, bits, count } };
}
