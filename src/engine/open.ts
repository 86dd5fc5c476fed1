import type { ByteSource } from '../base/bytes';
import { InputError } from '../base/errors';
import { withFileName } from '../base/naming';
import { byteText, readUpTo } from '../formats/bytes/read';
import { bytesOf, type Input, nameOf } from '../formats/bytes/sources';
import { unwrapped } from '../formats/bytes/wrapping';
import type { FormatDefinition, OpenedInput } from '../formats/definition';
import { pointSource } from '../formats/points/pipeline';
import type { ReadOptions } from '../model/points';
import { FORMATS, INPUT_EXTENSIONS } from './registry/formats';

const HEAD_BYTES = 1024;

function detect(head: string, extension: string): FormatDefinition {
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
    const format = detect(byteText(await readUpTo(bytes, 0, HEAD_BYTES)), extension);
    const opened = { name, format, extension, bytes, path: typeof input === 'string' ? input : undefined };
    const file = (await format.holdsGrids?.(bytes)) ? undefined : await format.readPoints?.(bytes, stem);
    if (!file) return { ...opened, hasFaces: format.readMesh !== undefined };
    return { ...opened, points: pointSource(name, file, bytes.size), hasFaces: file.hasFaces ?? false };
  } catch (error) {
    return rename(error);
  }
}
