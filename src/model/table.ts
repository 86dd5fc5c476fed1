/**
 * What each column of a table holds, in order. `x`, `y`, `z`, `red`, `green`, `blue`, `color` (as RRGGBB), `intensity` and
 * `class` are roles. Any other name makes the column an attribute of that name, `''` one of its own name, and `_` leaves it out.
 */
export type ColumnNames = readonly string[];

export const COLUMN_ROLES = ['x', 'y', 'z', 'red', 'green', 'blue', 'color', 'intensity', 'class'] as const;
export const LEFT_OUT = '_';

/** The start of a table and how it is read, for the user to check. */
export interface TablePreview {
  readonly header?: readonly string[];
  readonly rows: readonly (readonly string[])[];
  readonly columns: ColumnNames;
  /** Why the table cannot be read without asking. `columns` is then only the likeliest reading. */
  readonly doubt?: string;
}

export interface TableOptions {
  /** For a text file or a NumPy table, in place of its header or of a guess. */
  readonly columns?: ColumnNames;
  /** Settles a table that can be read in more than one way, which is otherwise refused. */
  readonly askColumns?: (fileName: string, table: TablePreview) => ColumnNames | Promise<ColumnNames>;
}
