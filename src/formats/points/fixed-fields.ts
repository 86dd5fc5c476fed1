import { attributeTable, type DeclaredField } from '../decode/attributes';
import { attributesOf, findRoles, shapeOf } from '../decode/fields';
import type { TableLayout } from '../decode/table';
import type { NamedColumn } from './records';

export type FixedField = NamedColumn & DeclaredField;

/** For a format whose fields are always the same, and named for their roles: what it offers, and how to decode it. */
export async function fixedFields(fields: readonly FixedField[], more: Partial<TableLayout> = {}) {
  const columns = findRoles(fields);
  const { attributes, pick } = attributeTable(fields, columns);
  const layout = { ...(await shapeOf(columns, async () => [])), columns, ...more };
  return {
    offers: { ...attributesOf(columns), attributes },
    layoutFor: (wanted: readonly string[]): TableLayout => ({ ...layout, extras: pick(wanted) }),
  };
}
