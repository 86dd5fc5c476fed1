import { inflated } from '#zlib';
import type { ByteSource } from '../../base/bytes';
import { InputError } from '../../base/errors';
import type { ReadOptions } from '../../model/points';
import { type Conversion, converted } from './converted';
import { byteText, readUpTo } from './read';

/** Binary formats without a magic number, which may begin with any bytes. */
const UNMARKED_EXTENSIONS = ['bin', 'stl'];

export const gunzip: Conversion = async function* (blocks) {
  try {
    yield* inflated(blocks, 'gzip');
  } catch (error) {
    // Browsers stop at the end of the first of several joined streams.
    throw error instanceof InputError
      ? error
      : new InputError('its gzip data is cut short, damaged, or joined from parts; try gunzip on it');
  }
};

function utf8From(encoding: 'utf-16le' | 'utf-16be'): Conversion {
  return async function* (blocks) {
    const [decoder, encoder] = [new TextDecoder(encoding), new TextEncoder()];
    for await (const block of blocks) yield encoder.encode(decoder.decode(block, { stream: true }));
    yield encoder.encode(decoder.decode());
  };
}

/** A file's content: unpacked if it is gzipped, and in UTF-8 if it is UTF-16 text. */
export async function unwrapped(file: ByteSource, extension: string, options: ReadOptions): Promise<ByteSource> {
  const [first, second, method] = await readUpTo(file, 0, 3);
  const isGzip = first === 0x1f && second === 0x8b && method === 8;
  const content = isGzip ? await converted(file, gunzip, options) : file;
  const mark = UNMARKED_EXTENSIONS.includes(extension) ? '' : byteText(await readUpTo(content, 0, 2));
  if (mark !== 'ÿþ' && mark !== 'þÿ') return content;
  return converted(content, utf8From(mark === 'ÿþ' ? 'utf-16le' : 'utf-16be'), options);
}
