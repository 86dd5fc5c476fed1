import type { ByteSource } from '../base/bytes';
import { InputError } from '../base/errors';
import { withFileName } from '../base/naming';
import { byteText, readUpTo } from '../formats/bytes/read';
import { bytesOf, type Input, nameOf } from '../formats/bytes/sources';
import { unwrapped } from '../formats/bytes/wrapping';
import type { FormatDefinition, OpenedInput } from '../formats/definition';
import { type PointFile, pointSource } from '../formats/points/pipeline';
import type { TableOptions } from '../model/table';
import type { ReadOptions } from '../model/points';
import { FORMATS, INPUT_EXTENSIONS } from './registry/formats';

const HEAD_BYTES = 1024;

/** Files that would otherwise be misread, or refused for the wrong reason. */
const NOT_INPUTS: readonly (readonly [RegExp, string])[] = [
  [/^$/, 'is empty'],
  [/^PK\cC\cD/, 'is a ZIP archive or a workbook; unpack it, or save it as CSV'],
  [/^.{257}ustar/s, 'is a tar archive; unpack it'],
  [/^version https:\/\/git-lfs\./, 'is a Git LFS pointer, not the file itself; fetch that with "git lfs pull"'],
  [/^(DSAA\s|(north|south):\s*-?\d)/, 'is a Surfer or GRASS raster; save it as XYZ or as an Esri ASCII raster'],
];

export interface OpenOptions extends ReadOptions, TableOptions {}

function detect(head: string, extension: string): FormatDefinition {
  if (extension === 'voxleaf')
    throw new InputError('is a project. Export it with "voxleaf run", or open it in the editor');
  for (const [start, cause] of NOT_INPUTS) if (start.test(head)) throw new InputError(cause);
  const format =
    FORMATS.find(({ magic }) => magic?.test(head)) ??
    FORMATS.find(({ extensions }) => extensions.includes(extension)) ??
    FORMATS.find(({ hint }) => hint?.test(head));
  if (!format) throw new InputError(`is not in a format that Voxleaf reads (${INPUT_EXTENSIONS.join(', ')})`);
  if (format.magic && !format.magic.test(head)) throw new InputError(`does not start as a .${extension} file does`);
  return format;
}

/** A table that can be read in more than one way is opened only as the user says. */
async function readPoints(
  { name, format, bytes }: Pick<OpenedInput, 'name' | 'format' | 'bytes'>,
  stem: string,
  { columns, askColumns }: TableOptions,
): Promise<(PointFile & Pick<OpenedInput, 'columns'>) | undefined> {
  const file = await format.readPoints?.(bytes, stem, columns);
  if (!file?.table?.doubt) return file?.table ? { ...file, columns } : file;
  if (askColumns) return readPoints({ name, format, bytes }, stem, { columns: await askColumns(name, file.table) });
  const example = ['id', 'x', 'y', 'z'].slice(file.table.columns.length > 3 ? 0 : 1).join();
  throw new InputError(`${file.table.doubt}. Name its columns in order, as in --columns ${example}`);
}

/** Finds an input's format, by its first bytes or else its extension, and reads its header. */
export async function openInput(input: Input, options: OpenOptions = {}): Promise<OpenedInput> {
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
    const format = detect(byteText(await readUpTo(bytes, 0, HEAD_BYTES)), extension);
    const opened = { name, format, extension, bytes, path: typeof input === 'string' ? input : undefined };
    const file = (await format.holdsGrids?.(bytes)) ? undefined : await readPoints(opened, stem, options);
    if (!file) return { ...opened, hasFaces: format.readMesh !== undefined };
    const { table, columns, hasFaces = false } = file;
    return { ...opened, points: pointSource(name, file, bytes.size), table, columns, hasFaces };
  } catch (error) {
    return rename(error);
  }
}
