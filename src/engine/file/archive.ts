import { Reader, Uint8ArrayWriter, ZipReader, ZipWriter } from '@zip.js/zip.js/lib/zip-core-custom.js';
import type { ByteSource } from '../../base/bytes';
import { CapacityError, InputError } from '../../base/errors';
import { formatBytes } from '../../base/format';

const READING = { useWebWorkers: false, checkCrc32: true };
/** A fixed date makes equal projects equal files. */
const WRITING = { useWebWorkers: false, level: 0, lastModDate: new Date(2000, 0), extendedTimestamp: false };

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
  let fail: (error: unknown) => void;
  const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>({
    start(controller) {
      fail = (error) => controller.error(error);
    },
  });
  const zip = new ZipWriter(writable, { ...WRITING, signal });
  const write = async () => {
    for (const [name, bytes] of entries) await zip.add(name, new SourceReader(bytes));
    await zip.close();
  };
  write().catch((error: unknown) => fail(error));
  return readable;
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
