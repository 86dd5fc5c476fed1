import { type LeafChannel, mapRows } from '../../model/leaf-grid';
import type { Metadata } from '../../model/metadata';

/** A channel's place in a row of an fVDB tensor. */
export interface Feature {
  readonly name: string;
  readonly columns: number;
}

/** Channels that hold whole numbers, which the tensor has as floats. */
const WHOLE = ['count', 'class'];

export function columnNames(features: readonly Feature[]): string[] {
  return features.flatMap(({ name, columns }) =>
    Array.from({ length: columns }, (_, column) => (columns > 1 ? `${name}.${column}` : name)),
  );
}

function featuresNamed(names: readonly string[]): Feature[] {
  const features: { name: string; columns: number }[] = [];
  for (const name of names) {
    const last = features.at(-1);
    if (last && name === `${last.name}.${last.columns}`) last.columns++;
    else features.push({ name: name.replace(/\.0$/, ''), columns: 1 });
  }
  return features;
}

/** The channels that a float tensor was made of, if its metadata names its columns. */
export function splitTensor(tensor: LeafChannel, { columns }: Metadata): LeafChannel[] | undefined {
  const names = typeof columns === 'string' ? columns.split(',') : [];
  if (names.length !== tensor.components) return undefined;
  let end = 0;
  return featuresNamed(names).map(({ name, columns: components }) => {
    const first = (end += components) - components;
    const rows = mapRows(tensor, (numbers) =>
      new Float32Array((numbers.length / names.length) * components).map(
        (_, at) => numbers[Math.floor(at / components) * names.length + first + (at % components)],
      ),
    );
    const isWhole = WHOLE.includes(name) && rows.values.every((value) => value === value >>> 0);
    return { name, components, ...(isWhole ? mapRows(rows, (numbers) => Uint32Array.from(numbers)) : rows) };
  });
}
