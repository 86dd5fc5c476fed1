import { concatBytes } from '../../base/binary';
import type { ByteSource } from '../../base/bytes';
import { InputError } from '../../base/errors';
import { quote } from '../../base/naming';
import type { ReadOptions } from '../../model/points';
import { CR, LF, LineCursor, SPACE } from '../text/lines';
import { parseUnusual, scanNumber } from '../text/number';

const [HASH, MINUS, POINT, SLASH, ZERO, BACKSLASH] = [35, 45, 46, 47, 48, 92];
const utf8 = new TextDecoder();

/** A line of OBJ, MTL or STL: a keyword and its arguments. */
export class Statement {
  #at = 0;
  #start = 0;
  /** Where the last number ended. */
  #numberEnd = 0;

  constructor(
    private readonly bytes: Uint8Array,
    private line: number,
  ) {
    if (line === 1 && bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf) this.#at = this.#start = 3;
  }

  /** Moves to the next line, if there is one. */
  advance(): boolean {
    while (this.hasMore()) this.#skipWord();
    this.#at = this.#lineEnd(this.#at);
    this.#passLineBreak();
    this.#start = this.#at;
    return this.#at < this.bytes.length;
  }

  /** Whether a word follows before the line's end or a comment. A backslash continues a line. */
  hasMore(): boolean {
    const { bytes } = this;
    for (; this.#at < bytes.length;) {
      const byte = bytes[this.#at];
      if (byte === LF || byte === CR || byte === HASH) return false;
      if (byte > SPACE && !this.#continuesAt(this.#at)) return true;
      this.#at++;
      if (byte === BACKSLASH) this.#passLineBreak();
    }
    return false;
  }

  /** Passes the next word if it is this one, which is in lower case, in any case. */
  takes(word: string): boolean {
    if (!this.hasMore() || this.bytes[this.#at + word.length] > SPACE) return false;
    for (let index = 0; index < word.length; index++) {
      if ((this.bytes[this.#at + index] | SPACE) !== (word.charCodeAt(index) | SPACE)) return false;
    }
    this.#at += word.length;
    return true;
  }

  /** Reads the next word, or its part before a slash, into `out[index]`. */
  number(out: Float64Array, index: number): void {
    if (!this.hasMore()) throw this.error('lacks a number');
    if (!this.looseNumber(out, index)) throw this.error('has a word where a number belongs');
  }

  /** Likewise, once `hasMore` has found a word. One that is no number gives 0 and false. */
  looseNumber(out: Float64Array, index: number): boolean {
    const start = this.#at;
    const end = (this.#numberEnd = scanNumber(this.bytes, start, POINT, out, index));
    this.#skipWord();
    if (end === this.#at || (end > 0 && this.bytes[end] === SLASH)) return true;
    const word = utf8.decode(this.bytes.subarray(start, this.#at));
    // Some exporters write the decimal comma of their locale.
    const value = parseUnusual(word, { decimalMark: word.includes(',') ? ',' : '.' });
    out[index] = value ?? 0;
    return value !== undefined;
  }

  /** The whole number after the first slash of the word just read, or 0. */
  get afterSlash(): number {
    const { bytes } = this;
    if (bytes[this.#numberEnd] !== SLASH) return 0;
    const sign = bytes[this.#numberEnd + 1] === MINUS ? -1 : 1;
    let value = 0;
    for (let at = this.#numberEnd + (sign < 0 ? 2 : 1); bytes[at] >= ZERO && bytes[at] <= ZERO + 9; at++)
      value = 10 * value + bytes[at] - ZERO;
    return sign * value;
  }

  rest(): string {
    return utf8.decode(this.bytes.subarray(this.#at, this.#lineEnd(this.#at))).trim();
  }

  error(cause: string): InputError {
    const text = utf8.decode(this.bytes.subarray(this.#start, this.#lineEnd(this.#start)));
    return new InputError(`line ${this.line} ${cause}: ${quote(text.trim())}`);
  }

  #continuesAt(at: number): boolean {
    return this.bytes[at] === BACKSLASH && (this.bytes[at + 1] === LF || this.bytes[at + 1] === CR);
  }

  #skipWord(): void {
    const { bytes } = this;
    let at = this.#at;
    while (bytes[at] > SPACE && bytes[at] !== HASH && !this.#continuesAt(at)) at++;
    this.#at = at;
  }

  #lineEnd(at: number): number {
    while (at < this.bytes.length && this.bytes[at] !== LF && this.bytes[at] !== CR) at++;
    return at;
  }

  #passLineBreak(): void {
    this.#at += this.bytes[this.#at] === CR && this.bytes[this.#at + 1] === LF ? 2 : 1;
    this.line++;
  }
}

function endsInContinuation(bytes: Uint8Array): boolean {
  return bytes.at(bytes.at(-2) === CR && bytes.at(-1) === LF ? -3 : -2) === BACKSLASH;
}

/** @param mayMatter False for a block of lines that need not be visited. */
export async function eachStatement(
  source: ByteSource,
  { signal, onProgress }: ReadOptions,
  visit: (statement: Statement) => void,
  mayMatter: (bytes: Uint8Array) => boolean = () => true,
): Promise<void> {
  const cursor = new LineCursor(source);
  while (!cursor.atEnd) {
    signal?.throwIfAborted();
    const { bytes, firstLine } = await cursor.next();
    const parts = [bytes];
    while (!cursor.atEnd && endsInContinuation(parts[parts.length - 1])) parts.push((await cursor.next(1)).bytes);
    const statement = new Statement(parts.length > 1 ? concatBytes(parts) : bytes, firstLine);
    for (let hasLine = parts.some(mayMatter); hasLine; hasLine = statement.advance()) visit(statement);
    onProgress?.(cursor.offset / source.size);
  }
}
