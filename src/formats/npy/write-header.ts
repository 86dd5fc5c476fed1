import { alignUp } from '../../base/bytes';
import { ByteWriter } from '../bytes/byte-writer';

const PREFIX_BYTES = 10;

/** What comes before an array's values, which follow with the last axis varying fastest. */
export function npyHeader(type: string, shape: readonly number[]): Uint8Array {
  const text = `{'descr': '${type}', 'fortran_order': False, 'shape': (${shape.join(', ')}${shape.length === 1 ? ',' : ''}), }`;
  const length = alignUp(PREFIX_BYTES + text.length + 1, 64) - PREFIX_BYTES;
  return new ByteWriter()
    .bytes([0x93])
    .text('NUMPY')
    .bytes([1, 0])
    .uint16(length)
    .text(`${text.padEnd(length - 1)}\n`)
    .take();
}
