import { type ByRole, type ColorRange, guessColorRange } from '../../model/point-batch';

/** A sample of each column, without missing values; null for a column of text. */
export type Samples = readonly (readonly number[] | null)[];

function isColor(triple: Samples, top: number): boolean {
  if (triple.length < 3 || triple.some((values) => !values?.every((value) => value >= 0 && value <= top))) return false;
  const [red, green, blue] = triple.map((values) => values ?? []);
  if (top > 1) return [red, green, blue].every((values) => values.every(Number.isInteger));
  const areNormals = red.every((value, i) => Math.abs(Math.hypot(value, green[i], blue[i]) - 1) < 0.01);
  return !areNormals;
}

function colorStart(rest: Samples): number | undefined {
  // Four values are intensity and colour, as in PTS, unless the last is an opaque alpha.
  const opaque = rest[3]?.every((value) => value === 255);
  const starts = opaque || rest.length % 3 === 0 ? [0, 3, 1] : [1, 0, 4, 3];
  for (const top of [255, 65535, 1]) {
    const start = starts.find((at) => isColor(rest.slice(at, at + 3), top) && (top > 1 || rest.length % 3 < 2));
    if (start !== undefined) return start;
  }
}

/** Roles for columns without names: x, y and z from `first` on, then colour and intensity where the values fit them. */
export function guessColumns(samples: Samples, first = 0): ByRole<number> {
  const columns: ByRole<number> = { x: first, y: first + 1, z: first + 2 };
  const after = first + 3;
  const rest = samples.slice(after);
  const color = colorStart(rest);
  if (color !== undefined)
    Object.assign(columns, { red: after + color, green: after + color + 1, blue: after + color + 2 });
  const intensity = color === 0 ? 3 : 0;
  const hasIntensity = color === 1 || rest.length % 3 !== 0;
  if (hasIntensity && rest[intensity] && !(color === 0 && rest[3]?.every((value) => value === 255)))
    columns.intensity = after + intensity;
  return columns;
}

export function sampledColorRange(samples: Samples, { red, green, blue }: ByRole<number>): ColorRange | undefined {
  if (red === undefined) return undefined;
  return guessColorRange([red, green, blue].flatMap((column) => samples[column ?? red] ?? []));
}
