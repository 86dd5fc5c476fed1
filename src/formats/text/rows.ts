import { InputError } from '../../base/errors';
import { quote } from '../../base/naming';
import {
  BatchBuilder,
  type BatchShape,
  type ByRole,
  type ColumnBuilder,
  ROLES,
  type Strip,
  STRIP_RECORDS,
} from '../../model/point-batch';
import type { PointBatch } from '../../model/points';
import { applyPose, type Pose } from '../decode/pose';
import { hideRecords, type Hiding } from '../decode/table';
import type { Job } from '../points/pipeline';
import type { LineBlock, LineCursor } from './lines';
import { type Dialect, RowScanner } from './scanner';

export interface RowExtra {
  readonly position: number;
  readonly type: string;
  /** Of a packed colour. */
  readonly part?: 'red' | 'green' | 'blue';
}

export interface RowLayout extends BatchShape {
  readonly dialect: Dialect;
  /** Each role's position in a row. */
  readonly columns: ByRole<number>;
  /** The attributes that were asked for. One of the type `text` is read as labels. */
  readonly extras?: readonly RowExtra[];
  /** The position of a class that is text, which is passed over unless it is asked for. */
  readonly labels?: number;
  readonly hiding?: Hiding<number>;
  /** Roles that the file declares as float32, where the storage does not round them already. */
  readonly float32?: readonly ('x' | 'y' | 'z')[];
  /** PLY lists: the positions of their lengths. The items that follow take no position. */
  readonly lists?: readonly number[];
  /** `red` holds all of the colour: as an integer, as the float32 with that integer's bits, or as RRGGBB. */
  readonly packedColor?: 'integer' | 'float' | 'hex';
  /** PTX: places the scan. A row of 0 0 0 is a missing return. */
  readonly pose?: Pose;
  /** Free-form text: comments and empty cells are passed over, and a row may stop after its coordinates. */
  readonly loose?: {
    /** The header row, which comes again in files that were joined. */
    readonly header?: string;
    /** PTS: a line of one number starts another scan. */
    readonly countLines?: boolean;
    /** With commas between the fields, a number past this many means that a number holds a comma. */
    readonly maxFields?: number;
    /** A row that starts as a comment does is a point if it has this many fields, and numbers at these positions. */
    readonly marked?: { readonly width: number; readonly axes: readonly number[] };
  };
}

export interface RowsTask extends LineBlock {
  readonly decoder: 'rows';
  readonly layout: RowLayout;
}

export async function* rowJobs(cursor: LineCursor, layout: RowLayout, rows?: number): AsyncGenerator<Job> {
  for await (const block of cursor.blocks(rows)) {
    yield { task: { decoder: 'rows', ...block, layout }, progress: cursor.offset / cursor.source.size };
  }
}

function unpackColors({ red, green, blue }: Strip, count: number, declared: RowLayout['packedColor']): void {
  const float = new Float32Array(1);
  const bits = new Uint32Array(float.buffer);
  for (let i = 0; i < count; i++) {
    if (declared === 'hex' && Number.isNaN(red[i])) continue;
    float[0] = red[i];
    // Some versions of PCL declare a float and print the integer, which an opaque alpha gives away.
    const packed = declared !== 'float' || (red[i] >= 0xff000000 && red[i] < 2 ** 32) ? red[i] : bits[0];
    red[i] = (packed >> 16) & 255;
    green[i] = (packed >> 8) & 255;
    blue[i] = packed & 255;
  }
}

function completeStrip(strip: Strip, count: number, { float32 = [], packedColor, pose }: RowLayout): void {
  for (const axis of float32) strip[axis].set(new Float32Array(strip[axis]));
  if (packedColor) unpackColors(strip, count, packedColor);
  if (!pose) return;
  const { x, y, z } = strip;
  for (let i = 0; i < count; i++) if (x[i] === 0 && y[i] === 0 && z[i] === 0) x[i] = NaN;
  applyPose(strip, count, pose);
}

const LIST = 'list';
/** Reads a field that is no plain number into a record. */
type FieldReader = (scanner: RowScanner, index: number) => void;
type Target = Float64Array | FieldReader | typeof LIST | undefined;

function labelReader(column: ColumnBuilder): FieldReader {
  return (scanner, index) => {
    const text = scanner.hasField() ? scanner.text() : '';
    column.strip[index] = text ? column.label(text) : NaN;
  };
}

function hexReader(colors: Float64Array): FieldReader {
  return (scanner, index) => {
    const text = scanner.hasField() ? scanner.text() : '';
    const digits = /^(?:#|0x)?([\da-f]{6})(?:[\da-f]{2})?$/i.exec(text)?.[1];
    if (text && !digits) throw new InputError(`line ${scanner.line}: ${quote(text)} is not a colour such as ff8000`);
    colors[index] = digits ? parseInt(digits, 16) : NaN;
  };
}

function isComment(scanner: RowScanner, { marked }: NonNullable<RowLayout['loose']>): boolean {
  if (!scanner.isCommentOrEmpty()) return false;
  const fields = marked ? scanner.markedFields(marked.width + 1) : [];
  return (
    fields.length !== marked?.width || marked.axes.some((axis) => !Number.isFinite(scanner.parse(fields[axis] ?? '')))
  );
}

/** Reads the current line into record `index` of the targets. Returns the position of the field that stopped it. */
function readRow(scanner: RowScanner, targets: readonly Target[], index: number): number {
  for (let column = 0; column < targets.length; column++) {
    if (!scanner.hasField()) return column;
    const target = targets[column];
    if (target === undefined) scanner.skip();
    else if (target === LIST)
      for (let items = Number(scanner.text()); items > 0 && scanner.hasField(); items--) scanner.skip();
    else if (typeof target === 'function') target(scanner, index);
    else if (!scanner.number(target, index)) return column;
  }
  return targets.length;
}

function requireFieldsAtMost(scanner: RowScanner, read: number, most: number): void {
  for (; read < most && scanner.hasField(); read++) scanner.skip();
  while (scanner.hasField()) {
    if (!Number.isFinite(scanner.parse(scanner.text()))) continue;
    throw new InputError(
      `line ${scanner.line} has more than the ${most} values of most rows: ${quote(scanner.lineText())}`,
    );
  }
}

function isPassedOver(line: string, { loose }: RowLayout): boolean {
  if (!loose) return false;
  return line === loose.header || (loose.countLines === true && /^\d+$/.test(line));
}

export function decodeRows({ bytes, firstLine, rows, layout }: RowsTask): PointBatch {
  const builder = new BatchBuilder(layout, layout.columns, rows);
  const { strip } = builder;
  const { columns, loose, extras = [], hiding } = layout;
  const width = Math.max(...Object.values(columns), ...extras.map(({ position }) => position), hiding?.column ?? 0) + 1;
  const required = loose ? Math.max(columns.x ?? 0, columns.y ?? 0, columns.z ?? 0) + 1 : width;
  const targets = Array.from({ length: width }, (_, column): Target => {
    const role = ROLES.find((candidate) => columns[candidate] === column);
    const extra = extras.findIndex(({ position }) => position === column);
    if (extras[extra]?.type === 'text') return labelReader(builder.extras[extra]);
    if (column === layout.labels) return undefined;
    if (role === 'red' && layout.packedColor === 'hex') return hexReader(strip.red);
    if (role) return strip[role];
    if (extra >= 0 || column === hiding?.column) return new Float64Array(STRIP_RECORDS);
    return layout.lists?.includes(column) ? LIST : undefined;
  });
  if (layout.labels !== undefined) strip.classification.fill(NaN);
  const coordinates = new Set<Target>([strip.x, strip.y, strip.z]);
  const scanner = new RowScanner(bytes, layout.dialect, firstLine);
  let count = 0;

  /** Settles a row that `readRow` could not finish. True if it holds a point. */
  function salvage(stopped: number): boolean {
    if (isPassedOver(scanner.lineText(), layout)) return false;
    for (let column = stopped; column < width; column++) {
      const target = targets[column];
      if (!scanner.hasField() && column < required) {
        const line = scanner.lineText();
        const hint = line.split('"').length % 2 === 0 ? '. A field in quotes must not go on to the next line' : '';
        throw new InputError(
          `line ${scanner.line} has ${column} of the ${required} values that a point needs: ${quote(line)}${hint}`,
        );
      }
      if (typeof target === 'function') {
        target(scanner, count);
        continue;
      }
      if (target instanceof Float64Array) {
        if (scanner.hasField() && scanner.number(target, count)) continue;
        if (!loose || coordinates.has(target))
          throw new InputError(`line ${scanner.line}: ${quote(scanner.text())} is not a number`);
        target[count] = NaN;
      }
      if (scanner.hasField()) scanner.skip();
    }
    return true;
  }

  const flush = () => {
    completeStrip(strip, count, layout);
    extras.forEach(({ position, type, part }, index) => {
      const values = part ? strip[part] : targets[position];
      if (values instanceof Float64Array)
        builder.extras[index].strip.set(type === 'f32' ? new Float32Array(values) : values);
    });
    const marks = hiding && targets[hiding.column];
    if (hiding && marks instanceof Float64Array) hideRecords(builder, marks, count, hiding);
    builder.flush(count);
    count = 0;
  };
  while (scanner.nextRow()) {
    if (loose && isComment(scanner, loose)) continue;
    const stopped = readRow(scanner, targets, count);
    if (stopped < width && !salvage(stopped)) continue;
    if (loose?.maxFields && scanner.hasField()) requireFieldsAtMost(scanner, width, loose.maxFields);
    if (++count === STRIP_RECORDS) flush();
  }
  flush();
  return builder.finish();
}

/** The numbers at some positions of a block's rows. */
export function sampleRows({ bytes }: LineBlock, dialect: Dialect, columns: readonly number[]): number[] {
  const scanner = new RowScanner(bytes, dialect);
  const values: number[] = [];
  while (scanner.nextRow()) {
    const fields = scanner.fields(Math.max(...columns) + 1);
    values.push(...columns.map((column) => scanner.parse(fields[column] ?? '') ?? NaN));
  }
  return values;
}
