import { CR, LF, SPACE } from './lines';
import { CELL_ERROR, type NumberStyle, parseUnusual, scanNumber } from './number';

export interface Dialect extends NumberStyle {
  /** A space stands for any run of spaces and tabs. */
  readonly separator: string;
}

export const PLAIN: Dialect = { separator: ' ', decimalMark: '.' };

const QUOTE = 34;
const COMMENT_OR_EMPTY = new RegExp(`^"?(?!${CELL_ERROR.source}"?[\\s,;|])(#|//|%|!)|^[\\s",;|]*$`);
const utf8 = new TextDecoder();

/** A minus, a point, a digit or a letter. */
const startsValue = (byte: number) => (byte >= 45 && byte <= 57 && byte !== 47) || (byte >= 65 && byte <= 122);

/** Reads the fields of a block of lines without making strings of those that are plain numbers. */
export class RowScanner {
  /** The number of the current line in the file. */
  line: number;
  readonly #bytes: Uint8Array;
  readonly #dialect: Dialect;
  readonly #separator: number;
  readonly #decimalMark: number;
  #lineStart = -1;
  #at = 0;
  /** A separator was passed, so a field follows, if only an empty one. */
  #separated = false;

  constructor(bytes: Uint8Array, dialect: Dialect, firstLine = 1) {
    this.line = firstLine;
    this.#bytes = bytes;
    this.#dialect = dialect;
    this.#separator = dialect.separator.charCodeAt(0);
    this.#decimalMark = dialect.decimalMark.charCodeAt(0);
  }

  /** Moves to the start of the next line that is not blank. */
  nextRow(): boolean {
    const bytes = this.#bytes;
    let at = this.#lineStart < 0 ? 0 : this.#lineEnd(this.#at);
    let start = at;
    for (; at < bytes.length && bytes[at] <= SPACE; at++) {
      if (bytes[at] !== LF && bytes[at] !== CR) continue;
      if (bytes[at] === CR && at + 1 < bytes.length && bytes[at + 1] === LF) at++;
      this.line++;
      start = at + 1;
    }
    if (at === bytes.length) return false;
    this.#lineStart = start;
    this.#at = this.#skipPadding(start);
    this.#separated = false;
    return true;
  }

  get lineStart(): number {
    return this.#lineStart;
  }

  lineText(): string {
    return utf8.decode(this.#bytes.subarray(this.#lineStart, this.#lineEnd(this.#lineStart))).trim();
  }

  /** A comment, a spreadsheet's row of empty cells, or the end-of-file mark of DOS. */
  isCommentOrEmpty(): boolean {
    const first = this.#bytes[this.#at];
    if (startsValue(first === QUOTE ? this.#bytes[this.#at + 1] : first)) return false;
    return COMMENT_OR_EMPTY.test(this.lineText());
  }

  /** The fields of a line that starts as a comment does, without passing them. None if the mark stands alone. */
  markedFields(most: number): string[] {
    const start = this.#at;
    const fields = this.fields(most);
    this.#at = start;
    this.#separated = false;
    return /[\p{L}\d]/u.test(fields[0] ?? '') ? fields : [];
  }

  hasField(): boolean {
    const byte = this.#bytes[this.#at];
    return this.#separated || (byte !== LF && byte !== CR);
  }

  /** Reads the next field into `out[index]`. If it is no number, the scanner stays where it is. */
  number(out: Float64Array, index: number): boolean {
    const start = this.#at;
    const quoted = this.#bytes[start] === QUOTE;
    let end = scanNumber(this.#bytes, quoted ? start + 1 : start, this.#decimalMark, out, index);
    if (quoted && end >= 0) end = this.#bytes[end] === QUOTE ? end + 1 : -1;
    if (end >= 0 && (quoted || this.#decimalMark !== this.#separator) && this.#leaveField(end)) return true;

    const value = this.parse(this.text());
    if (value === undefined) this.#at = start;
    else out[index] = value;
    return value !== undefined;
  }

  parse(field: string): number | undefined {
    return parseUnusual(field, this.#dialect);
  }

  /** Passes over the next field, and returns where it ends. */
  skip(): number {
    const bytes = this.#bytes;
    const separator = this.#separator;
    let end = this.#at;
    const hasQuotes = bytes[end] === QUOTE;
    for (let quoted = false; bytes[end] !== LF && bytes[end] !== CR; end++) {
      if (hasQuotes && bytes[end] === QUOTE) quoted = !quoted;
      else if (!quoted && (separator === SPACE ? bytes[end] <= SPACE : bytes[end] === separator)) break;
    }
    this.#leaveField(end);
    return end;
  }

  /** The next field, without its quotes. */
  text(): string {
    const start = this.#at;
    const field = utf8.decode(this.#bytes.subarray(start, this.skip())).trim();
    return field.replace(/^"(.*)"$|^'(.*)'$/, '$1$2');
  }

  /** The rest of the line, up to `most` fields. */
  fields(most: number): string[] {
    const fields: string[] = [];
    while (fields.length < most && this.hasField()) fields.push(this.text());
    return fields;
  }

  /** Moves to the next field, provided that the current one ends at `end`. */
  #leaveField(end: number): boolean {
    if (this.#bytes[end] === this.#separator && this.#bytes[end + 1] > SPACE) {
      this.#separated = true;
      this.#at = end + 1;
      return true;
    }
    const at = this.#skipPadding(end);
    const byte = this.#bytes[at];
    const separated = byte === this.#separator;
    if (!separated && byte !== LF && byte !== CR && !(this.#separator === SPACE && at > end)) return false;
    this.#separated = separated;
    this.#at = separated ? this.#skipPadding(at + 1) : at;
    return true;
  }

  #skipPadding(at: number): number {
    const bytes = this.#bytes;
    const separator = this.#separator;
    for (let byte = bytes[at]; byte <= SPACE && byte !== LF && byte !== CR; byte = bytes[++at]) {
      if (byte === separator && byte !== SPACE) break;
    }
    return at;
  }

  #lineEnd(at: number): number {
    const bytes = this.#bytes;
    while (bytes[at] !== LF && bytes[at] !== CR) at++;
    return at;
  }
}
