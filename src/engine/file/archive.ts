import { Reader, Uint8ArrayWriter, ZipReader } from '@zip.js/zip.js/lib/zip-core-custom.js';
import type { ByteSource } from '../../base/bytes';
import { CapacityError, InputError } from '../../base/errors';
import { formatBytes } from '../../base/format';
import { zipped as zippedEntries } from '../../formats/compression/zip';

const READING = { useWebWorkers: false, checkCrc32: true };

class SourceReader extends Reader<ByteSource> {
  constructor(private readonly source: ByteSource) {
    super(source);
    this.size = source.size;
  }

  override readUint8Array(offset: number, length: number): Promise<Uint8Array> {
    return this.source.read(offset, Math.max(Math.min(length, this.size - offset), 0));
  }
}

export function zipped(entries: ReadonlyMap<string, ByteSource>, signal?: AbortSignal): ReadableStream<Uint8Array> {
  return zippedEntries(
    [...entries].map(([name, bytes]) => [name, new SourceReader(bytes)]),
    signal,
  );
}

/** The files of a ZIP, each checked against its CRC. */
export async function unzipped(source: ByteSource, maxBytes: number): Promise<Map<string, Uint8Array>> {
  const files = new Map<string, Uint8Array>();
  let total = 0;
  try {
    for await (const entry of new ZipReader(new SourceReader(source), READING).getEntriesGenerator()) {
      total += entry.uncompressedSize;
      if (total > maxBytes) throw new CapacityError(`unpacks to over ${formatBytes(maxBytes)}`);
      if (!entry.directory) files.set(entry.filename, await entry.getData(new Uint8ArrayWriter()));
    }
    return files;
  } catch (error) {
    throw error instanceof InputError ? error : new InputError('is cut short or damaged');
  }
}
