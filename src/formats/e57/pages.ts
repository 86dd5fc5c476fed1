import { viewOf } from '../../base/binary';
import type { ByteSource } from '../../base/bytes';
import { InputError } from '../../base/errors';
import { readExactly } from '../bytes/read';
import { crc32c } from '../nvdb/crc32';

const PAGE_BYTES = 1024;
const PAYLOAD_BYTES = PAGE_BYTES - 4;

/** From an offset in the file to one in its payload. */
export function logicalOffset(physical: number): number {
  return physical - 4 * Math.floor(physical / PAGE_BYTES);
}

/** An E57 file without the checksum that ends each of its pages. Every page is checked as it is read. */
export function payloadOf(file: ByteSource): ByteSource {
  return {
    size: Math.floor(file.size / PAGE_BYTES) * PAYLOAD_BYTES,
    async read(offset, length) {
      const first = Math.floor(offset / PAYLOAD_BYTES);
      const pages = Math.ceil((offset + length) / PAYLOAD_BYTES) - first;
      const bytes = await readExactly(file, first * PAGE_BYTES, pages * PAGE_BYTES, 'its pages');
      const view = viewOf(bytes);
      for (let page = 0; page < pages; page++) {
        const start = page * PAGE_BYTES;
        if (crc32c(bytes.subarray(start, start + PAYLOAD_BYTES)) !== view.getUint32(start + PAYLOAD_BYTES)) {
          throw new InputError(`is damaged: the checksum of the page at byte ${(first + page) * PAGE_BYTES} is wrong`);
        }
        bytes.copyWithin(page * PAYLOAD_BYTES, start, start + PAYLOAD_BYTES);
      }
      const skipped = offset - first * PAYLOAD_BYTES;
      return bytes.subarray(skipped, skipped + length);
    },
  };
}
