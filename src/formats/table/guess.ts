import { type ByRole, type ColorRange, guessColorRange } from '../../model/point-batch';

/** A sample of each column, without missing values; null for a column of text. */
export type Samples = readonly (readonly number[] | null)[];
type Values = readonly number[];

/** With more columns than this and no names, a table is likelier to be an image or a raster. */
const MAX_UNNAMED_COLUMNS = 64;
const IGNORED_LABEL = 255;

const isWhole = (values: Values) => values.every(Number.isInteger);
const stepsOf = (values: Values) => values.slice(1).map((value, i) => value - values[i]);
const isOpaque = (values?: Values | null) => values?.every((value) => value === 255) ?? false;

function areNormals([x, y, z]: Samples): boolean {
  return Boolean(x?.length && y && z && x.every((value, i) => Math.abs(Math.hypot(value, y[i], z[i]) - 1) < 0.01));
}

function isColor(triple: Samples, top: number): boolean {
  if (triple.length < 3 || triple.some((values) => !values?.every((value) => value >= 0 && value <= top))) return false;
  return top > 1 ? triple.every((values) => isWhole(values ?? [])) : !areNormals(triple);
}

/** The small whole numbers with which data sets for learning end their rows. */
function isLabel(values?: Values | null): boolean {
  if (!values || isOpaque(values)) return false;
  return isWhole(values) && values.every((value) => (value >= -1 && value < 64) || value === IGNORED_LABEL);
}

function colorStart(rest: Samples): number | undefined {
  // Four values are intensity and colour, as in PTS, unless the last is an opaque alpha or a label.
  const endsInLabel = isLabel(rest[3]) && !isLabel(rest[0]);
  const starts = isOpaque(rest[3]) || endsInLabel || rest.length % 3 === 0 ? [0, 3, 1] : [1, 0, 4, 3];
  for (const top of [255, 65535, 1]) {
    const start = starts.find((at) => isColor(rest.slice(at, at + 3), top) && (top > 1 || rest.length % 3 < 2));
    if (start !== undefined) return start;
  }
}

/** Names for the columns after z, where the values fit colour, normals, intensity or a class. */
export function guessAttributes(rest: Samples, isPts: boolean): string[] {
  const names = rest.map(() => '');
  const color = isPts && rest.length === 4 && isColor(rest.slice(1), 65535) ? 1 : colorStart(rest);
  if (color !== undefined) names.splice(color, 3, 'red', 'green', 'blue');
  const isFree = (at: number, count = 1) => names.slice(at, at + count).every((name) => name === '');
  const normal = [0, 3, 1, 4].find((at) => isFree(at, 3) && areNormals(rest.slice(at, at + 3)));
  if (normal !== undefined) names.splice(normal, 3, 'nx', 'ny', 'nz');
  const spare = names.indexOf('');
  if (!rest[spare] || isOpaque(rest[spare]) || (color !== 1 && rest.length % 3 === 0)) return names;
  if (color !== undefined && spare > color && isLabel(rest[spare])) names[spare] = 'class';
  else if (spare <= 3) names[spare] = 'intensity';
  return names;
}

/** Whether the first of four or more columns of numbers is x, or tells the points apart. */
function leadingColumn([lead, ...rest]: Values[], hasColorAfterZ: boolean): 'x' | 'number' | 'either' {
  if (lead.length < 3) return 'x';
  const steps = stepsOf(lead);
  const isTime = lead[0] > 1e9 && steps.every((step) => step >= 0) && rest[0].every((value) => Math.abs(value) < 1e8);
  if (isTime) return 'number';
  const [second, third] = rest;
  // A column that never changes is a row of a raster or a flat plane.
  if (!isWhole(lead) || [second, third].some((values) => new Set(values).size === 1)) return 'x';
  const areFractions = !isWhole(second) && !isWhole(third);
  if (steps.every((step) => step > 0)) {
    if (areFractions) return hasColorAfterZ ? 'either' : 'number';
    const isCounting = 5 * steps.filter((step) => step === 1).length >= 4 * steps.length;
    const isUnlike = (values: Values) => values[0] > 1000 * (lead[0] + 1) || stepsOf(values).some((step) => step < 0);
    return isCounting && !hasColorAfterZ && isUnlike(second) && isUnlike(third) ? 'either' : 'x';
  }
  const isMostlyStill = (values: Values) => 2 * stepsOf(values).filter((step) => step === 0).length > values.length;
  const isEven = 4 * new Set(stepsOf(second).map((step) => step.toPrecision(6))).size < second.length;
  const isRaster = isMostlyStill(second) || (isMostlyStill(lead) && isEven);
  return areFractions && !isWhole(rest[2]) && !isRaster ? 'either' : 'x';
}

/** Where x lies among columns without known names, with y and z after it. -1 if no three numbers are side by side. */
export function guessFirstAxis(samples: Samples): { first: number; doubt?: string } {
  const first = samples.findIndex((_, at) => samples[at] && samples[at + 1] && samples[at + 2]);
  if (samples.length > MAX_UNNAMED_COLUMNS)
    return { first, doubt: `has rows of more than ${MAX_UNNAMED_COLUMNS} values without names, as a raster has` };
  const numbers = samples.slice(first, first + 4).filter((values) => values !== null);
  if (first < 0 || numbers.length < 4) return { first };
  const lead = leadingColumn(numbers, samples.length === first + 6 && isColor(samples.slice(first + 3), 65535));
  if (lead === 'either') return { first, doubt: `column ${first + 1} could be x, or a number or label before x` };
  return { first: lead === 'number' ? first + 1 : first };
}

export function sampledColorRange(samples: Samples, { red, green, blue }: ByRole<number>): ColorRange | undefined {
  if (red === undefined) return undefined;
  return guessColorRange([red, green, blue].flatMap((column) => samples[column ?? red] ?? []));
}
