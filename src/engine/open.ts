import type { ByteSource } from '../base/bytes';
import { InputError } from '../base/errors';
import { withFileName } from '../base/naming';
import { byteText, readUpTo } from '../formats/bytes/read';
import { bytesOf, nameOf, type Input } from '../formats/bytes/sources';
import { unwrapped } from '../formats/bytes/wrapping';
import { pointSource, type PointFile } from '../formats/points/pipeline';
import type { PointSource, ReadOptions } from '../model/points';

export { pointsFromArray } from '../model/point-array';
export type { Input };

export interface OpenedInput {
  readonly name: string;
  readonly kind: 'points' | 'mesh' | 'nvdb' | 'vdb';
  /** In lower case, without the dot and without `.gz`. */
  readonly extension: string;
  /** The content, unpacked if it was gzipped, and in UTF-8 if it was UTF-16. */
  readonly bytes: ByteSource;
  /** Present for a mesh that was given as a path, whose other files lie beside it. */
  readonly path?: string;
  /** Present when `kind` is `points`. */
  readonly points?: PointSource;
  /** True for a mesh, and for a PLY whose points are the vertices of faces. */
  readonly hasFaces: boolean;
}

/** @param name The file name in lower case, without `.gz`. */
type PointReader = (source: ByteSource, name: string) => Promise<PointFile>;

interface Format {
  /** Tested on the first bytes, one character a byte. */
  readonly magic?: RegExp;
  /** Tested likewise, but only on a file whose extension is unknown. */
  readonly hint?: RegExp;
  readonly extensions: readonly string[];
  readonly reader: Exclude<OpenedInput['kind'], 'points'> | (() => Promise<PointReader>);
}

const HEAD_BYTES = 1024;
const ROWS_OF_NUMBERS = /^([^\0\n]*\n)?([-+]?\d[-+.\deE]*([ \t,;]+[-+.\deE]+){2,}[ \t\r]*(\n|$)){2}/;
const FORMATS: readonly Format[] = [
  { magic: /^(ï»¿)?ply\s/i, extensions: ['ply'], reader: async () => (await import('../formats/ply/points')).openPly },
  { magic: /^LASF/, extensions: ['las', 'laz'], reader: async () => (await import('../formats/las/points')).openLas },
  { magic: /^ASTM-E57/, extensions: ['e57'], reader: async () => (await import('../formats/e57/points')).openE57 },
  { magic: /^.NUMPY/, extensions: ['npy'], reader: async () => (await import('../formats/npy/points')).openNpy },
  { hint: /^# \.PCD v/, extensions: ['pcd'], reader: async () => (await import('../formats/pcd/points')).openPcd },
  { extensions: ['ptx'], reader: async () => (await import('../formats/text/ptx')).openPtx },
  { extensions: ['bin'], reader: async () => (await import('../formats/kitti/points')).openKitti },
  {
    hint: ROWS_OF_NUMBERS,
    extensions: ['xyz', 'csv', 'tsv', 'txt', 'pts', 'asc', 'xyzi', 'xyzn', 'xyzrgb'],
    reader: async () => (await import('../formats/text/points')).openText,
  },
  { magic: /^NanoVDB\d/, extensions: ['nvdb'], reader: 'nvdb' },
  { magic: /^ BDV/, extensions: ['vdb'], reader: 'vdb' },
  { magic: /^glTF/, extensions: ['glb'], reader: 'mesh' },
  { extensions: ['obj', 'stl', 'gltf'], reader: 'mesh' },
];

export const INPUT_EXTENSIONS = [...FORMATS.flatMap((format) => format.extensions), 'gz'];

function detect(head: string, extension: string): Format {
  if (head === '') throw new InputError('is empty');
  if (extension === 'voxleaf')
    throw new InputError('is a project. Export it with "voxleaf run", or open it in the editor');
  if (head.startsWith('PK\x03\x04'))
    throw new InputError('is a ZIP archive or a workbook; unpack it, or save it as CSV');
  if (head.startsWith('ustar', 257)) throw new InputError('is a tar archive; unpack it');
  const format =
    FORMATS.find(({ magic }) => magic?.test(head)) ??
    FORMATS.find(({ extensions }) => extensions.includes(extension)) ??
    FORMATS.find(({ hint }) => hint?.test(head));
  if (!format) throw new InputError(`is not in a format that Voxleaf reads (${INPUT_EXTENSIONS.join(', ')})`);
  if (format.magic && !format.magic.test(head)) throw new InputError(`does not start as a .${extension} file does`);
  return format;
}

/** Finds an input's format, by its first bytes or else its extension, and reads its header. */
export async function openInput(input: Input, options: ReadOptions = {}): Promise<OpenedInput> {
  const name = nameOf(input);
  const rename = (error: unknown) => Promise.reject(withFileName(name, error));
  try {
    const stem = name.toLowerCase().replace(/\.gz$/, '');
    const extension = /\.([^.]*)$/.exec(stem)?.[1] ?? '';
    const content = await unwrapped(await bytesOf(input), extension, options);
    const bytes: ByteSource = {
      size: content.size,
      slice: content.slice,
      read: (offset, length) => content.read(offset, length).catch(rename),
    };
    const { reader } = detect(byteText(await readUpTo(bytes, 0, HEAD_BYTES)), extension);
    const path = typeof input === 'string' ? input : undefined;
    if (typeof reader === 'string') return { name, kind: reader, extension, bytes, path, hasFaces: reader === 'mesh' };
    const file = await (await reader())(bytes, stem);
    return {
      name,
      kind: 'points',
      extension,
      bytes,
      points: pointSource(name, file, bytes.size),
      hasFaces: file.hasFaces ?? false,
    };
  } catch (error) {
    return rename(error);
  }
}
