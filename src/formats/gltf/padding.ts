import { concatBytes, viewOf } from '../../base/binary';
import { alignUp } from '../../base/bytes';
import { byteText } from '../bytes/read';

const JSON_LENGTH_AT = 12;
const JSON_AT = 20;
const SPACE = 32;

/** A GLB's JSON should end at a multiple of four bytes, and some exporters leave that out. Other files stay as they are. */
export function padded(content: Uint8Array): Uint8Array {
  if (content.length < JSON_AT || byteText(content.subarray(0, 4)) !== 'glTF') return content;
  const length = viewOf(content).getUint32(JSON_LENGTH_AT, true);
  if (length % 4 === 0) return content;
  // Some pad the bytes and still state the length without the padding.
  const end = JSON_AT + length;
  const next = byteText(content.subarray(end + 4, end + 7)) === 'BIN' ? end : alignUp(end, 4);
  const spaces = new Uint8Array(alignUp(length, 4) - length).fill(SPACE);
  const whole = concatBytes([content.subarray(0, end), spaces, content.subarray(next)]);
  viewOf(whole).setUint32(JSON_LENGTH_AT, alignUp(length, 4), true);
  return whole;
}
