import type { Lattice } from '../../model/lattice';
import { worldOf } from '../../model/lattice';
import { type Affine, placedBy } from '../../model/placement';
import type { ArrayValues } from '../arrays/values';

/** Where one cell of each row comes from: every `width`th value of an array. Absent for an empty cell. */
export interface Cell {
  readonly array: number;
  readonly offset: number;
  readonly width: number;
  /** The text of each value, ready to write. */
  readonly labels?: readonly string[];
}

export interface CsvTask {
  readonly bytes: { readonly ijk: Int32Array; readonly arrays: readonly ArrayValues[] };
  readonly lattice: Lattice;
  readonly placement?: Affine;
  readonly cells: readonly (Cell | undefined)[];
  /** What ends each row, before the line break. */
  readonly suffix: string;
}

/** A spreadsheet would run text that starts as a formula does. */
export function csvText(text: string): string {
  const inert = /^[=+\-@\t\r]/.test(text) && Number.isNaN(Number(text)) ? `'${text}` : text;
  return /[",\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

/** Without the noise of binary fractions, as in 0.30000000000000004. */
const positionText = (value: number) => `${+value.toPrecision(15)}`;

/** The fewest digits that read back as the same float32. */
function float32Text(value: number): string {
  if (Number.isInteger(value) && Math.abs(value) < 2 ** 24) return `${value}`;
  for (let digits = 6; digits < 9; digits++) {
    const short = +value.toPrecision(digits);
    if (Math.fround(short) === value) return `${short}`;
  }
  return `${+value.toPrecision(9)}`;
}

function cellWriter(cell: Cell | undefined, arrays: readonly ArrayValues[]): (row: number) => string {
  if (!cell) return () => '';
  const { offset, width, labels } = cell;
  const values = arrays[cell.array];
  if (labels) return (row) => labels[Number(values[row * width + offset])] ?? '';
  if (values instanceof Float32Array) return (row) => float32Text(values[row * width + offset]);
  return (row) => `${values[row * width + offset]}`;
}

/** Neighbouring voxels share most of their coordinates, so each is made into text once. */
function positionWriter({ lattice, placement }: CsvTask): (i: number, j: number, k: number) => string {
  if (placement) return (...ijk) => placedBy(placement, worldOf(lattice, ijk)).map(positionText).join();
  const [x, y, z] = lattice.origin.map((origin, axis) => {
    const known = new Map<number, string>();
    return (index: number) => {
      let text = known.get(index);
      if (text === undefined) known.set(index, (text = positionText(origin + index * lattice.voxelSize[axis])));
      return text;
    };
  });
  return (i, j, k) => `${x(i)},${y(j)},${z(k)}`;
}

export function formatRows(task: CsvTask): Uint8Array {
  const { ijk, arrays } = task.bytes;
  const position = positionWriter(task);
  const writers = task.cells.map((cell) => cellWriter(cell, arrays));
  let text = '';
  for (let row = 0, at = 0; at < ijk.length; row++, at += 3) {
    text += `${position(ijk[at], ijk[at + 1], ijk[at + 2])},${ijk[at]},${ijk[at + 1]},${ijk[at + 2]}`;
    for (const write of writers) text += `,${write(row)}`;
    text += `${task.suffix}\n`;
  }
  return new TextEncoder().encode(text);
}
