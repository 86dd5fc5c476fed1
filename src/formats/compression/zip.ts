import { type ReadableReader, ZipWriter } from '@zip.js/zip.js/lib/zip-core-custom.js';

/** A fixed date makes equal content equal files. */
const WRITING = { useWebWorkers: false, level: 0, lastModDate: new Date(2000, 0), extendedTimestamp: false };

/** With its size, which tells whether it needs ZIP64. */
export type ZipEntry = readonly [name: string, content: ReadableReader & { readonly size: number }];

/** A ZIP without compression. Each entry is asked for when the one before it has been written. */
export function zipped(
  entries: Iterable<ZipEntry> | AsyncIterable<ZipEntry>,
  signal?: AbortSignal,
): ReadableStream<Uint8Array> {
  let fail: (error: unknown) => void;
  const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>({
    start(controller) {
      fail = (error) => controller.error(error);
    },
  });
  const zip = new ZipWriter(writable, { ...WRITING, signal });
  const write = async () => {
    for await (const [name, content] of entries) await zip.add(name, content);
    await zip.close();
  };
  write().catch((error: unknown) => fail(error));
  return readable;
}
