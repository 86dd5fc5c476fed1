import type { Vec3 } from '../../base/vec3';
import { LEAF_SPAN, LOWER_SLOTS, LOWER_SPAN, UPPER_SLOTS } from './structs';

/** A level of internal nodes in the 5-4-3 tree that OpenVDB and NanoVDB share. */
export interface BranchLevel {
  readonly name: 'upper' | 'lower';
  /** Bits of a slot's number for each axis. */
  readonly log2: number;
  readonly slots: number;
  /** Voxels along the edge of a slot. */
  readonly slotSpan: number;
}

export const UPPER: BranchLevel = { name: 'upper', log2: 5, slots: UPPER_SLOTS, slotSpan: LOWER_SPAN };
export const LOWER: BranchLevel = { name: 'lower', log2: 4, slots: LOWER_SLOTS, slotSpan: LEAF_SPAN };

export function slotOrigin({ log2, slotSpan }: BranchLevel, [x, y, z]: Vec3, slot: number): Vec3 {
  const last = (1 << log2) - 1;
  return [x + (slot >> (2 * log2)) * slotSpan, y + ((slot >> log2) & last) * slotSpan, z + (slot & last) * slotSpan];
}

/** The order of root entries: by signed x, then y, then z. */
export function byOrigin({ origin: a }: { origin: Vec3 }, { origin: b }: { origin: Vec3 }): number {
  return a[0] - b[0] || a[1] - b[1] || a[2] - b[2];
}
