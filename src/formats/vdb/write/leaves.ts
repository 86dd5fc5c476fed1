import { vec3 } from '../../../base/vec3';
import { LEAF_WORDS } from '../../nvdb/structs';
import { LEAF_MASK_BYTES } from '../read/format';
import { type Fills, type HostSlots, NodeValues } from './node-values';
import { type PackTask, packRecords } from './pack';
import { holdsBits, RecordWriter, wordBytesOf } from './records';
import type { VdbType } from './types';

/** Consecutive leaves, with all that is needed to write them apart from the rest. */
export interface LeafBatch {
  /** The words of their active values. */
  readonly bytes: Uint32Array;
  readonly type: VdbType;
  readonly fills: Fills;
  /** Of these leaves alone. */
  readonly slots: HostSlots;
  /** Where each one's values begin, and then where the last one's end. */
  readonly rows: Uint32Array;
  /** Three numbers for each leaf of bits. */
  readonly origins: Int32Array;
  readonly codec: PackTask['codec'] | 'none';
}

export async function encodeLeaves(batch: LeafBatch): Promise<Uint8Array> {
  const { bytes: values, type, fills, slots, rows, origins, codec } = batch;
  const encoder = new NodeValues(fills, slots);
  const [count, masks] = [rows.length - 1, slots.inside || holdsBits(type) ? 2 : 1];
  const out = new RecordWriter(type, count * (masks * LEAF_MASK_BYTES + 1) + values.length * wordBytesOf(type));
  const bits = type.scalar === 'bool' ? values : undefined;
  for (let leaf = 0; leaf < count; leaf++) {
    const [first, row] = [leaf * LEAF_WORDS, rows[leaf]];
    if (holdsBits(type)) {
      const origin = vec3((axis) => origins[3 * leaf + axis]);
      encoder.bitLeaf(out, first, origin, bits, row);
    } else {
      encoder.values(out, first, LEAF_WORDS, values, row, rows[leaf + 1] - row);
    }
  }
  return codec === 'none' ? out.finish().bytes : packRecords({ ...out.finish(), codec });
}
