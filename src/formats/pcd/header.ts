import type { ByteSource } from '../../base/bytes';
import { InputError } from '../../base/errors';
import { quote } from '../../base/naming';
import { byteText, readUpTo } from '../bytes/read';
import type { TypedField } from '../decode/fields';
import { scalarType } from '../decode/scalars';

const MAX_HEADER_BYTES = 2 ** 16;
const MAX_POINT_VALUES = 2 ** 16;
const ENCODINGS = ['ascii', 'binary', 'binary_compressed'] as const;

export interface PcdField extends TypedField {
  /** How many values of the type it holds. */
  readonly count: number;
}

export interface PcdHeader {
  readonly encoding: (typeof ENCODINGS)[number];
  readonly fields: readonly PcdField[];
  readonly points: number;
  readonly bytes: number;
  readonly lines: number;
}

const damaged = (cause: string) => new InputError(`its PCD header ${cause}`);

export async function readPcdHeader(source: ByteSource): Promise<PcdHeader> {
  const head = byteText(await readUpTo(source, 0, MAX_HEADER_BYTES));
  const data = /^[ \t]*DATA[ \t]+(\w+)[ \t]*(\r?\n|\r|$)/im.exec(head);
  if (!data) throw damaged('is cut short or damaged: it has no DATA line');
  const encoding = ENCODINGS.find((known) => known === data[1].toLowerCase());
  if (!encoding) throw damaged(`names the unknown encoding ${quote(data[1])}`);

  const lines = head
    .slice(0, data.index)
    .replace(/^ï»¿/, '')
    .split(/\r\n|\n|\r/);
  const entries = new Map(
    lines.map((line) => line.trim().split(/\s+/)).map(([key, ...words]) => [key.toUpperCase(), words]),
  );
  const names = entries.get('FIELDS') ?? entries.get('COLUMNS') ?? [];
  // Early versions leave out these lines, and mean single floats.
  const perField = (key: string, fallback: string) => {
    const words = entries.get(key) ?? names.map(() => fallback);
    if (words.length !== names.length)
      throw damaged(`has ${names.length} FIELDS but ${words.length} entries in ${key}`);
    return words;
  };
  const [sizes, letters, counts] = [perField('SIZE', '4'), perField('TYPE', 'F'), perField('COUNT', '1')];
  const fields = names.map((name, i) => {
    const type = scalarType(letters[i], Number(sizes[i]));
    const count = Number(counts[i]);
    if (!type || count >>> 0 !== count) throw damaged(`gives ${quote(name)} no valid TYPE, SIZE and COUNT`);
    return { name, type, count };
  });
  if (fields.reduce((sum, { count }) => sum + count, 0) > MAX_POINT_VALUES)
    throw damaged(`gives a point more than ${MAX_POINT_VALUES} values`);

  const number = (key: string) => (entries.has(key) ? Number(entries.get(key)?.[0]) : undefined);
  const points = number('POINTS') ?? (number('WIDTH') ?? NaN) * (number('HEIGHT') ?? 1);
  if (!Number.isSafeInteger(points) || points < 0) throw damaged('has no valid count of POINTS');
  return {
    encoding,
    fields: fields.filter(({ count }) => count > 0),
    points,
    bytes: data.index + data[0].length,
    lines: lines.length,
  };
}
