import { InputError } from '../../base/errors';
import { counted } from '../../base/format';
import { quote } from '../../base/naming';
import { type ByRole, type Role, ROLES } from '../../model/point-batch';
import { findRoles, namesAxis, plainName } from '../decode/fields';
import { guessAttributes, guessFirstAxis, type Samples } from './guess';
import { type ColumnNames, LEFT_OUT, type TablePreview } from '../../model/table';

export const PREVIEW_ROWS = 6;
const AXES = ['x', 'y', 'z'] as const;
const HEX_COLOR = /^(#|0x)?[\da-f]{6}([\da-f]{2})?$/i;
const NUMBER_NAME = /^(id|index|no|nr|num|number|pt|pnt|point|punkt|p)(id|no|nr|number|nummer)?$/;

/** What is known of a table before its columns have roles. */
export interface SampledTable {
  readonly header?: readonly string[];
  /** The first rows, as text. */
  readonly rows: readonly (readonly string[])[];
  readonly samples: Samples;
  /** Its format says that x, y and z come first. */
  readonly convention?: 'xyz' | 'pts';
}

export interface TableField {
  readonly name: string;
  readonly position: number;
}

export interface TableColumns {
  /** All that are not left out. */
  readonly fields: readonly TableField[];
  /** Among `fields`. An axis is missing only where the preview has a doubt. */
  readonly roles: ByRole<TableField>;
  /** A column of RRGGBB. */
  readonly hexColor?: TableField;
  readonly preview: TablePreview;
  readonly notices: readonly string[];
}

interface Reading {
  readonly columns: string[];
  readonly doubt?: string;
  readonly notice?: string;
}

const fieldsOf = (names: readonly string[]): TableField[] => names.map((name, position) => ({ name, position }));
const wordFor = (role: Role) => (role === 'classification' ? 'class' : role);
const listed = (words: readonly string[]) => new Intl.ListFormat('en-GB').format(words);

/** The word for each column whose name gives it a role, and an empty one for the others. */
function rolesNamedBy(names: readonly string[]): string[] {
  const roles = findRoles(fieldsOf(names));
  return names.map((_, position) => {
    const role = ROLES.find((candidate) => roles[candidate]?.position === position);
    return role ? wordFor(role) : '';
  });
}

/** Six digits may be any number, so the column's name or a letter among them must say that they are a colour. */
function withHexColor(columns: string[], { header, rows }: SampledTable): string[] {
  const position = columns.findIndex((word, at) => {
    const cells = rows.map((row) => row[at]).filter(Boolean);
    const name = plainName(header?.[at] ?? '');
    if (word || cells.length === 0 || !cells.every((cell) => HEX_COLOR.test(cell))) return false;
    if (/rrggbb|hex/.test(name)) return true;
    return (
      (name === '' || /colou?r|rgb/.test(name)) &&
      cells.some((cell) => /[#a-f]/i.test(cell) && !/^\d+e\d+$/i.test(cell))
    );
  });
  return position < 0 || columns.includes('red') ? columns : columns.with(position, 'color');
}

function byName(table: SampledTable, header: readonly string[]): Reading {
  const columns = withHexColor(rolesNamedBy(header), table);
  const missing = AXES.filter((axis) => !columns.includes(axis));
  if (missing.length > 0) {
    return {
      columns,
      doubt: `has no ${missing.join(', ')} among its fields (${header.slice(0, 12).map(quote).join(', ')})`,
    };
  }
  const rivals = header.filter((name, at) => !columns[at] && namesAxis(name));
  if (rivals.length === 0) return { columns };
  const used = AXES.map((axis) => quote(header[columns.indexOf(axis)]));
  return { columns, notice: `x, y and z were taken from ${listed(used)}, not from ${listed(rivals.map(quote))}.` };
}

const RUNS = [
  ['x', 'x, y and z were taken', 3],
  ['red', 'colour', 3],
  ['color', 'colour', 1],
  ['nx', 'normals', 3],
  ['intensity', 'intensity', 1],
  ['class', 'the class', 1],
] as const;

function describeGuess(columns: readonly string[]): string {
  const parts = RUNS.filter(([word]) => columns.includes(word)).map(([word, meaning, count]) => {
    const first = columns.indexOf(word) + 1;
    return `${meaning} from ${count > 1 ? `columns ${first} to ${first + count - 1}` : `column ${first}`}`;
  });
  return `The columns have no known names, so ${parts.join('; ')}.`;
}

function byValues(table: SampledTable): Reading {
  const { header, samples, convention } = table;
  const named = rolesNamedBy(header ?? samples.map(() => '')).map((word) =>
    AXES.some((axis) => axis === word) ? '' : word,
  );
  const isNumbered = samples.length > 3 && NUMBER_NAME.test(plainName(header?.[0] ?? ''));
  const candidates = samples.map((values, at) => (named[at] || (isNumbered && at === 0) ? null : values));
  const isConventional = convention && samples.slice(0, 3).every(Boolean);
  const { first, doubt } = isConventional ? { first: 0, doubt: undefined } : guessFirstAxis(candidates);
  if (first < 0) return { columns: named, doubt: 'has no three columns of numbers side by side' };

  const hex = withHexColor(named.toSpliced(first, 3, ...AXES), table);
  const after = first + 3;
  const isSettled = hex.slice(after).some(Boolean);
  const columns = isSettled
    ? hex
    : [...hex.slice(0, after), ...guessAttributes(samples.slice(after), convention === 'pts')];
  const isPlain = (samples.length === 3 && !header) || (isConventional && convention === 'pts');
  return { columns, doubt, notice: isPlain ? undefined : describeGuess(columns) };
}

function asGiven({ header, samples }: SampledTable, given: ColumnNames): Reading {
  // A short list beside a header is likelier to mean its names than the first columns.
  if (samples.length > 0 && (given.length > samples.length || (header && given.length < samples.length))) {
    throw new InputError(
      `has ${counted(samples.length, 'column')}, and ${given.length} are named. Name each in order, with _ for one to leave out`,
    );
  }
  const roles = rolesNamedBy(given);
  const columns = samples.map(
    (_, at) => roles[at] || (given[at] ?? '').replace(/^-$/, LEFT_OUT).replace(/^colour$/, 'color'),
  );
  const twice = columns.find((word, at) => word && word !== LEFT_OUT && columns.indexOf(word) < at);
  if (twice) throw new InputError(`two of its columns are named ${quote(twice)}`);
  const missing = AXES.filter((axis) => !columns.includes(axis));
  if (missing.length > 0) throw new InputError(`none of its columns is named ${missing.join(' or ')}`);
  return { columns };
}

/** Whether a header says where the coordinates are. One name could be chance. */
export function namesCoordinates(header: readonly string[]): boolean {
  const columns = rolesNamedBy(header);
  return AXES.filter((axis) => columns.includes(axis)).length >= 2;
}

/** Gives each column its role: as the user says, or by the header, or by a guess that the notices then spell out. */
export function resolveColumns(table: SampledTable, given?: ColumnNames): TableColumns {
  const { header } = table;
  const reading = given
    ? asGiven(table, given)
    : header && namesCoordinates(header)
      ? byName(table, header)
      : byValues(table);
  const { columns, doubt, notice } = reading;
  const all = fieldsOf(
    columns.map((word, at) => (given ? word || header?.[at] : header?.[at] || word) || `column${at + 1}`),
  );
  const fieldFor = (word: string): TableField | undefined => all[columns.indexOf(word)];
  const { red, green, blue, ...colorless } = Object.fromEntries(
    ROLES.flatMap((role) => (fieldFor(wordFor(role)) ? [[role, fieldFor(wordFor(role))]] : [])),
  );
  const hasColor = red && green && blue;
  return {
    fields: all.filter(({ position }) => columns[position] !== LEFT_OUT),
    roles: hasColor ? { ...colorless, red, green, blue } : colorless,
    hexColor: hasColor ? undefined : fieldFor('color'),
    preview: { header, rows: table.rows.slice(0, PREVIEW_ROWS), columns, doubt },
    notices: notice ? [notice] : [],
  };
}
