import type { ByteSource } from '../../base/bytes';
import { InputError } from '../../base/errors';

const BLOCK_BYTES = 2 ** 21;
/** A control byte and 32 literals. */
const LONGEST_TOKEN = 33;
/** Three bytes can repeat 264. */
export const MAX_LZF_RATIO = 88;

const damaged = () => new InputError('its compressed points are damaged');

/** Unpacks the tokens that start before `end`, and returns how far it came in the input and the output. */
function unpackBlock(input: Uint8Array, end: number, output: Uint8Array, to: number): [number, number] {
  let at = 0;
  while (at < end && to < output.length) {
    const control = input[at++];
    if (control < 32) {
      for (const stop = at + control + 1; at < stop;) output[to++] = input[at++];
    } else {
      const length = (control >> 5) + (control >= 224 ? input[at++] : 0) + 2;
      let from = to - (((control & 31) << 8) | input[at++]) - 1;
      if (from < 0) throw damaged();
      for (const stop = to + length; to < stop;) output[to++] = output[from++];
    }
  }
  if (at > input.length) throw damaged();
  return [at, to];
}

/** The first `wanted` bytes of an LZF stream. It goes block by block, so that a page stays responsive. */
export async function unpackLzf(
  source: ByteSource,
  start: number,
  length: number,
  wanted: number,
): Promise<Uint8Array> {
  const output = new Uint8Array(wanted);
  for (let at = 0, to = 0; to < wanted;) {
    if (at === length) throw damaged();
    const input = await source.read(start + at, Math.min(BLOCK_BYTES + LONGEST_TOKEN, length - at));
    const [used, filled] = unpackBlock(input, Math.min(BLOCK_BYTES, input.length), output, to);
    at += used;
    to = filled;
  }
  return output;
}
