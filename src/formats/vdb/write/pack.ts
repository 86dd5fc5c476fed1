import { zlibSync } from 'fflate';
import { ByteWriter } from '../../bytes/byte-writer';
import { packBlosc } from '../../compression/blosc';
import type { Records } from './records';

/** A shorter array gains next to nothing, and setting up a codec costs more than the rest of a leaf. */
const LEAST_BYTES = { zip: 24, blosc: 128 };

export interface PackTask extends Records {
  readonly codec: keyof typeof LEAST_BYTES;
}

/** The records with each array packed, after its size. One that does not shrink stays, after its negated size. */
export async function packRecords({ bytes, arrays, codec }: PackTask): Promise<Uint8Array> {
  const out = new ByteWriter(bytes.length + 4 * arrays.length);
  let done = 0;
  for (let at = 0; at < arrays.length; at += 2) {
    const array = bytes.subarray(arrays[at], arrays[at + 1]);
    let packed = array;
    if (array.length >= LEAST_BYTES[codec])
      packed = codec === 'zip' ? zlibSync(array, { mem: 0 }) : await packBlosc({ bytes: array });
    out.bytes(bytes.subarray(done, arrays[at]));
    if (packed.length < array.length) out.int64(packed.length).bytes(packed);
    else out.int64(-array.length).bytes(array);
    done = arrays[at + 1];
  }
  return out.bytes(bytes.subarray(done)).take();
}
