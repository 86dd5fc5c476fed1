import type { ByRole } from '../../model/point-batch';
import { mapRoles, shapeOf, type TypedField } from '../decode/fields';
import type { LineCursor } from './lines';
import { type RowLayout, sampleRows } from './rows';
import { PLAIN } from './scanner';

const SAMPLE_ROWS = 2000;

export interface PositionedField extends TypedField {
  readonly position: number;
}

/** The layout of rows whose fields a header declares, as in ascii PLY and PCD. `start` is left where it is. */
export async function declaredLayout(
  start: LineCursor,
  roles: ByRole<PositionedField>,
  rows: number,
): Promise<RowLayout> {
  const shape = await shapeOf(roles, async (colors) => {
    const block = await start.clone().next(Math.max(1, Math.min(rows, SAMPLE_ROWS)));
    return sampleRows(
      block,
      PLAIN,
      colors.map((field) => field.position),
    );
  });
  const axes = ['x', 'y', 'z'] as const;
  // Text may hold fractions and NaN whatever type it declares.
  const format = axes.every((axis) => roles[axis]?.type === 'f32') ? 'f32' : 'f64';
  return {
    ...shape,
    storage: { format },
    dialect: PLAIN,
    columns: mapRoles(roles, (field) => field.position),
    float32: format === 'f32' ? [] : axes.filter((axis) => roles[axis]?.type === 'f32'),
  };
}
