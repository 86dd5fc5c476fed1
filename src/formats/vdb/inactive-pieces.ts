import { lowestBit } from '../../base/bits';
import type { LeafChannel, LeafGrid, LeafLayer, LeafValues } from '../../model/leaf-grid';
import { LEAF_WORDS } from '../nvdb/structs';

/** In place of a row: the negated background. */
const INSIDE = -1;

interface MergedLeaf {
  readonly origin: Int32Array;
  /** By slot, the row of `rest` that each grid has there. Row 0 is its background. */
  readonly rows: (Int32Array | undefined)[];
}

function leavesBySpan(grids: readonly LeafGrid[], leading: number): Map<LeafLayer['span'], Map<string, MergedLeaf>> {
  const spans = new Map<LeafLayer['span'], Map<string, MergedLeaf>>();
  for (const [index, { inactive = [], inside = [] }] of grids.entries()) {
    let row = leading;
    for (const layer of [...inactive, ...inside]) {
      const leaves = spans.get(layer.span) ?? new Map<string, MergedLeaf>();
      spans.set(layer.span, leaves);
      for (let at = 0; at < layer.origins.length / 3; at++) {
        const origin = layer.origins.subarray(3 * at, 3 * at + 3);
        const leaf = leaves.get(origin.join()) ?? { origin, rows: [] };
        leaves.set(origin.join(), leaf);
        for (let word = 0; word < LEAF_WORDS; word++) {
          for (let bits = layer.masks[at * LEAF_WORDS + word]; bits !== 0; bits &= bits - 1)
            (leaf.rows[32 * word + lowestBit(bits)] ??= new Int32Array(grids.length))[index] = inside.includes(layer)
              ? INSIDE
              : row++;
        }
      }
    }
  }
  return spans;
}

/**
 * Grids of one tree list only the inactive values that are not their own background. This gives the layers that any lists,
 * and each grid's channel with a row for all their entries.
 * @param leading The rows of `rest` before the inactive ones.
 */
export function mergedInactive(grids: readonly LeafGrid[], leading: number) {
  const entries: Int32Array[] = [];
  const inactive = Array.from(leavesBySpan(grids, leading), ([span, leaves]): LeafLayer => {
    const [origins, masks] = [new Int32Array(3 * leaves.size), new Uint32Array(LEAF_WORDS * leaves.size)];
    for (const [at, { origin, rows }] of [...leaves.values()].entries()) {
      origins.set(origin, 3 * at);
      for (const [slot, entry] of rows.entries()) {
        if (!entry) continue;
        masks[at * LEAF_WORDS + (slot >> 5)] |= 1 << (slot & 31);
        entries.push(entry);
      }
    }
    return { span, origins, masks };
  });
  const channels = grids.map(({ channels: [channel] }, index): LeafChannel => {
    /** @param negated Only single floats have an inside, so it is asked for the last number of a row. */
    function completed<Values extends LeafValues>(
      rest: Values,
      width: number,
      negated: (last: number) => number,
    ): Values {
      const result = new (rest.constructor as new (length: number) => Values)((leading + entries.length) * width);
      result.set(rest.subarray(0, leading * width));
      entries.forEach(({ [index]: row }, at) => {
        const [from, to] = [Math.max(row, 0) * width, (leading + at) * width];
        result.set(rest.subarray(from, from + width), to);
        if (row === INSIDE) result[to + width - 1] = negated(rest[width - 1]);
      });
      return result;
    }
    const { components, exact } = channel;
    const rest = completed(channel.rest, components, (value) => -value);
    return {
      ...channel,
      rest,
      exact: exact && { ...exact, rest: completed(exact.rest, 2 * components, (word) => word ^ (1 << 31)) },
    };
  });
  return { inactive, channels };
}
