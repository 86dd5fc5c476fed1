import { viewOf } from '../../base/binary';
import type { ByteSource } from '../../base/bytes';
import { InputError } from '../../base/errors';
import { byteText, readUpTo, truncated } from '../bytes/read';

export const [LF, CR, SPACE, DIGIT_0] = [10, 13, 32, 48];
const TEXT_BLOCK_BYTES = 2 ** 21;

/** Whole lines. The last of them ends in a line break, which stops every scan of the block. */
export interface LineBlock {
  readonly bytes: Uint8Array;
  readonly firstLine: number;
  /** How many of the lines are not blank. */
  readonly rows: number;
}

export function withLineBreak(bytes: Uint8Array): Uint8Array {
  const ended = new Uint8Array(bytes.length + 1).fill(LF, -1);
  ended.set(bytes);
  return ended;
}

/** Tests four bytes at once for one from 10 to 13: those carry into their top bit on adding 118, but not on adding 114. */
function hasLineBreak(word: number): boolean {
  const low = word & 0x7f7f7f7f;
  return (((low + 0x76767676) | 0) & ~((low + 0x72727272) | 0) & ~word & 0x80808080) !== 0;
}

/** Finds the end of the first `wanted` rows, or of as many as are whole. Lines end in LF, CRLF or CR. */
function measure(bytes: Uint8Array, wanted: number) {
  const view = viewOf(bytes);
  let length = 0;
  let lines = 0;
  let rows = 0;
  for (let at = 0; at < bytes.length && rows < wanted; at++) {
    while (at < bytes.length && bytes[at] <= SPACE && bytes[at] !== LF && bytes[at] !== CR) at++;
    const textStart = at;
    for (const last = bytes.length - 4; at <= last && !hasLineBreak(view.getInt32(at, true));) at += 4;
    while (at < bytes.length && (bytes[at] > CR || (bytes[at] !== LF && bytes[at] !== CR))) at++;
    // A CR at the very end may be half of a CRLF.
    if (at === bytes.length || (bytes[at] === CR && at + 1 === bytes.length)) break;
    if (at > textStart) rows++;
    if (bytes[at] === CR && bytes[at + 1] === LF) at++;
    lines++;
    length = at + 1;
  }
  return { length, lines, rows };
}

/** Walks through text in blocks of whole lines, and counts the lines for messages. */
export class LineCursor {
  constructor(
    readonly source: ByteSource,
    public offset = 0,
    public line = 1,
  ) {}

  clone(): LineCursor {
    return new LineCursor(this.source, this.offset, this.line);
  }

  get atEnd(): boolean {
    return this.offset >= this.source.size;
  }

  /** The next block, of at most `wanted` rows. */
  async next(wanted = Infinity, maxBytes = Math.min(TEXT_BLOCK_BYTES, 1024 + wanted * 128)): Promise<LineBlock> {
    let bytes = await readUpTo(this.source, this.offset, maxBytes);
    if (this.offset + bytes.length === this.source.size) bytes = withLineBreak(bytes);
    const { length, lines, rows } = measure(bytes, wanted);
    if (length === 0) {
      if (maxBytes < TEXT_BLOCK_BYTES) return this.next(wanted, TEXT_BLOCK_BYTES);
      throw new InputError(`line ${this.line} is longer than ${TEXT_BLOCK_BYTES / 2 ** 20} MiB`);
    }
    const block = { bytes: bytes.subarray(0, length), firstLine: this.line, rows };
    this.offset = Math.min(this.offset + length, this.source.size);
    this.line += lines;
    return block;
  }

  /** The blocks of the next `rows` rows, or of all the rest. */
  async *blocks(rows = Infinity, what = `its ${rows} points`): AsyncIterable<LineBlock> {
    while (rows > 0 && !this.atEnd) {
      const block = await this.next(rows);
      rows -= block.rows;
      if (block.rows > 0) yield block;
    }
    if (rows > 0 && rows < Infinity) throw truncated(what);
  }

  /** Refuses rows that a header does not count, which would otherwise be lost without a word. */
  async requireEnd(counted: string): Promise<void> {
    for await (const { bytes, firstLine } of this.blocks()) {
      if (bytes.some((byte) => byte >= DIGIT_0))
        throw new InputError(`goes on at line ${firstLine}, after ${counted} that its header counts`);
    }
  }
}

/** A cursor at the first line, after any byte-order mark. */
export async function startOfText(source: ByteSource): Promise<LineCursor> {
  return new LineCursor(source, byteText(await readUpTo(source, 0, 3)) === 'ï»¿' ? 3 : 0);
}
