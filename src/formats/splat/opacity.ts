import type { Column } from '../decode/scalars';
import type { TableLayout } from '../decode/table';
import type { FixedField } from '../points/fixed-fields';

/** An opacity that is stored as one byte, from 0 to 1. No renderer shows a splat whose byte is 0. */
export function byteOpacity(place: Omit<Column, 'type'>): { opacity: FixedField; hiding: TableLayout['hiding'] } {
  const opacity = { ...place, name: 'opacity', type: 'u8', meaning: { scale: 1 / 255, base: 0 } } as const;
  return { opacity, hiding: { column: opacity, min: 0, max: 0 } };
}
