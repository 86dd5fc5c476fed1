import type { ByteSource } from '../../base/bytes';
import { CapacityError, InputError } from '../../base/errors';
import { quote } from '../../base/naming';
import { byteText, readUpTo } from '../bytes/read';
import type { ScalarType } from '../decode/scalars';

const MAX_HEADER_BYTES = 2 ** 20;
const MAX_ELEMENTS = 64;
const ENCODINGS = ['ascii', 'binary_little_endian', 'binary_big_endian'] as const;
export const TYPE_NAMES: Record<ScalarType, string[]> = {
  i8: ['char', 'int8'],
  u8: ['uchar', 'uint8'],
  i16: ['short', 'int16'],
  u16: ['ushort', 'uint16'],
  i32: ['int', 'int32'],
  u32: ['uint', 'uint32'],
  i64: ['int64'],
  u64: ['uint64'],
  f16: ['half', 'float16'],
  f32: ['float', 'float32'],
  f64: ['double', 'float64'],
};

export interface PlyProperty {
  readonly name: string;
  readonly type: ScalarType;
  /** Present for a list: the type of its length. */
  readonly lengthType?: ScalarType;
}

export interface PlyElement {
  readonly name: string;
  readonly count: number;
  readonly properties: PlyProperty[];
}

export interface PlyHeader {
  readonly encoding: (typeof ENCODINGS)[number];
  readonly elements: readonly PlyElement[];
  readonly bytes: number;
  readonly lines: number;
}

function typeNamed(name = ''): ScalarType {
  const type = (Object.keys(TYPE_NAMES) as ScalarType[]).find((key) => TYPE_NAMES[key].includes(name.toLowerCase()));
  if (!type) throw new InputError(`its PLY header has the unknown type ${quote(name)}`);
  return type;
}

function parseProperty(words: string[]): PlyProperty {
  if (words[0] !== 'list') return { type: typeNamed(words[0]), name: words.slice(1).join(' ') };
  return { lengthType: typeNamed(words[1]), type: typeNamed(words[2]), name: words.slice(3).join(' ') };
}

async function headerText(source: ByteSource): Promise<string> {
  for (const length of [2 ** 13, MAX_HEADER_BYTES]) {
    const text = byteText(await readUpTo(source, 0, length));
    // A binary body may start with the byte of a line feed, so a CR ends the header only where it ends the first line.
    const end = /^\S*[ \t]*\r(?!\n)/.test(text) ? /\rend_header[ \t]*\r/ : /\n[ \t]*end_header[ \t\r]*\n/;
    const match = end.exec(text.length < length ? `${text}\n` : text);
    if (match) return text.slice(0, match.index + match[0].length);
  }
  throw new InputError('its PLY header is cut short or damaged: it has no end_header line');
}

export async function readPlyHeader(source: ByteSource): Promise<PlyHeader> {
  const text = await headerText(source);
  const lines = text.split(/\r\n|\n|\r/);
  const elements: PlyElement[] = [];
  let encoding: PlyHeader['encoding'] | undefined;
  for (const line of lines) {
    const [keyword, ...words] = line.trim().split(/\s+/);
    if (keyword === 'format') encoding = ENCODINGS.find((known) => known === words[0]);
    else if (keyword === 'property') elements.at(-1)?.properties.push(parseProperty(words));
    else if (keyword === 'element') {
      if (!/^\d{1,15}$/.test(words[1] ?? ''))
        throw new InputError(`its PLY header has no valid count in ${quote(line)}`);
      elements.push({ name: words[0].toLowerCase(), count: Number(words[1]), properties: [] });
    }
  }
  if (!encoding) throw new InputError(`its PLY header names none of the formats ${ENCODINGS.join(', ')}`);
  if (elements.length > MAX_ELEMENTS) throw new CapacityError(`its PLY header has more than ${MAX_ELEMENTS} elements`);
  return { encoding, elements, bytes: Math.min(text.length, source.size), lines: lines.length - 1 };
}

/** The element of polygons or triangle strips, with its list of vertex numbers. */
export function faceElements({ elements }: PlyHeader): { element: PlyElement; indices: PlyProperty }[] {
  return elements.flatMap((element) => {
    if (element.count === 0 || !['face', 'tristrips'].includes(element.name)) return [];
    const indices = element.properties.find(
      ({ name, lengthType }) => lengthType && /^vertex_ind(ex|ices)$/i.test(name),
    );
    return indices ? [{ element, indices }] : [];
  });
}
