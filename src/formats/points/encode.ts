import { viewOf } from '../../base/binary';
import { InputError } from '../../base/errors';
import { AXES } from '../../base/vec3';
import { type Affine, IDENTITY, scaleOf } from '../../model/placement';
import type { PackedRole } from '../../model/point-attribute';
import { blackenUncolored } from '../../model/point-batch';
import type { PointFeed } from '../../model/point-feed';
import { numberedLabels } from '../../model/point-labels';
import { ATTRIBUTE_WORDS, type Coordinates, type ReadOptions } from '../../model/points';
import { type Column, readColumn } from '../decode/scalars';
import { type Copy, copyColumns, writeColumn } from '../decode/transcode';
import { runInOrder, runnerFor } from '../pool/in-order';

/** What a reader tells every writer of where its records hold their values, for a source that has them in binary. */
export interface StoredColumns {
  /** They give world coordinates. */
  readonly position: readonly Column[];
  readonly attributes: ReadonlyMap<string, Column>;
}

/** Where a value of a written record comes from. */
export type Origin =
  | { readonly attribute: string; readonly labels?: readonly string[] }
  /** Colours span 0 to 65535, or 0 to 255 where the tally says so. */
  | { readonly packed: PackedRole }
  | { readonly stored: Column }
  | { readonly constant: number };

export interface Transfer {
  readonly from: Origin;
  readonly to: Column;
}

/** How the points of one feed become the records of a file. */
export interface Encoding {
  readonly recordBytes: number;
  /** The source's own records pass, changed only by the transfers, by moves and by paint. */
  readonly passesRecords?: boolean;
  /** They take world coordinates. */
  readonly position: readonly Column[];
  /** The source's stored positions are already as the file wants them. */
  readonly keepsPositions?: boolean;
  readonly transfers: readonly Transfer[];
  /** They take red, green and blue from 0 to 255. */
  readonly paint: readonly Column[];
  readonly vectors: readonly VectorColumns[];
  /** With these, the source's stored records are converted by the workers. */
  readonly stored?: StoredColumns;
}

const packedAt = (type: Column['type'], offset: number): Column => ({ type, offset, stride: 4 * ATTRIBUTE_WORDS });
export const PACKED_COLUMNS: Record<PackedRole, Column> = {
  red: packedAt('u16', 0),
  green: packedAt('u16', 2),
  blue: packedAt('u16', 4),
  classification: packedAt('u16', 6),
  intensity: packedAt('f32', 8),
};
const VALUES: Column = { type: 'f64', offset: 0, stride: 8 };

export function positionCopies(coordinates: Coordinates, position: readonly Column[]) {
  const { format, xyz } = coordinates;
  return AXES.map((axis) => {
    const meaning = format === 'i32' ? { scale: coordinates.scale[axis], base: coordinates.offset[axis] } : undefined;
    const from = { type: format, offset: axis * xyz.BYTES_PER_ELEMENT, stride: 3 * xyz.BYTES_PER_ELEMENT, meaning };
    return { table: xyz, from, to: position[axis] };
  });
}

function applyPaint(bytes: Uint8Array, paint: Uint32Array, columns: readonly Column[]): void {
  const [view, value] = [viewOf(bytes), new Float64Array(1)];
  for (let record = 0; record < paint.length; record++) {
    for (let part = 0; paint[record] !== 0 && part < columns.length; part++) {
      value[0] = (paint[record] >>> (8 * part)) & 255;
      writeColumn(view, columns[part], record, 1, value);
    }
  }
}

/** Where the three parts of a vector go that turns with the points. */
export interface VectorColumns {
  readonly columns: readonly Column[];
  readonly isNormal: boolean;
}

/** The points' normals and velocities, where a file has columns for them. */
export function vectorsOf({ info }: PointFeed, columnOf: (attribute: string) => Column | undefined): VectorColumns[] {
  const parts = (info.attributes ?? []).filter(({ vectorType }) => vectorType);
  return [...new Set(parts.map(({ partOf }) => partOf))].flatMap((vector) => {
    const own = parts.filter(({ partOf }) => partOf === vector);
    const columns = own.flatMap(({ name }) => columnOf(name) ?? []);
    return columns.length === AXES.length ? { columns, isNormal: own[0].vectorType === 'covariant normalize' } : [];
  });
}

/** Placement steps scale all axes alike, so normals follow the same turn as the points, and keep their length. */
function turnVectors(bytes: Uint8Array, { columns, isNormal }: VectorColumns, placement: Affine): void {
  const turn = placement.matrix.map((entry) => (isNormal ? entry / scaleOf(placement) : entry));
  if (turn.every((entry, at) => Math.abs(entry - IDENTITY.matrix[at]) < 1e-12)) return;
  const [x, y, z] = columns.map((column) => valuesIn(bytes, column));
  columns.forEach((column, row) => {
    const turned = new Float64Array(x.length);
    for (let i = 0; i < x.length; i++)
      turned[i] = turn[3 * row] * x[i] + turn[3 * row + 1] * y[i] + turn[3 * row + 2] * z[i];
    writeColumn(viewOf(bytes), column, 0, x.length, turned);
  });
}

/** Any byte will do, since it is multiplied by nothing. */
const constantColumn = (value: number): Column => ({
  type: 'u8',
  offset: 0,
  stride: 0,
  meaning: { scale: 0, base: value },
});

/** Undefined unless the stored records have every value as it is wanted. */
function copiesFromStored({ info }: PointFeed, { transfers, stored }: Encoding): Copy[] | undefined {
  const columnOf = (from: Origin) => {
    if ('stored' in from) return from.stored;
    if ('constant' in from) return constantColumn(from.constant);
    if ('attribute' in from) return from.labels ? undefined : stored?.attributes.get(from.attribute);
    return stored?.attributes.get(info.attributes?.find(({ role }) => role === from.packed)?.name ?? '');
  };
  const copies = transfers.flatMap(({ from, to }) => {
    const column = columnOf(from);
    return column ? [{ from: column, to }] : [];
  });
  return copies.length === transfers.length ? copies : undefined;
}

async function* fromBlocks(
  feed: PointFeed,
  encoding: Encoding,
  stored: StoredColumns,
  fields: Copy[],
  options: ReadOptions,
) {
  const { recordBytes, position, passesRecords, keepsPositions } = encoding;
  const isPlaced = keepsPositions || feed.placedBy !== undefined;
  const copies = [
    ...(isPlaced ? [] : AXES.map((axis) => ({ from: stored.position[axis], to: position[axis] }))),
    ...fields,
  ];
  async function* items() {
    for await (const { bytes, ...changes } of feed.blocks?.(options) ?? []) {
      const records = bytes.length / stored.position[0].stride;
      // A worker takes the whole buffer, of which these bytes may be a part that others share.
      const isOwn = passesRecords || bytes.length === bytes.buffer.byteLength;
      yield { changes, task: { bytes: isOwn ? bytes : bytes.slice(), records, recordBytes, copies } };
    }
  }
  async function* inPlace() {
    for await (const item of items()) {
      const { bytes, records } = item.task;
      copyColumns(
        bytes,
        records,
        copies.map((copy) => ({ ...copy, table: bytes })),
      );
      yield { item, result: bytes };
    }
  }
  const runner = async () => runnerFor((await feed.tally(options)).count * recordBytes);
  const results = passesRecords ? inPlace() : runInOrder(await runner(), 'transcode', items(), options.signal);
  for await (const { item, result: bytes } of results) {
    const { positions, paint } = item.changes;
    if (positions) copyColumns(bytes, item.task.records, positionCopies({ format: 'f64', xyz: positions }, position));
    if (paint) applyPaint(bytes, paint, encoding.paint);
    yield bytes;
  }
}

async function* fromBatches(
  feed: PointFeed,
  { recordBytes, position, transfers, paint }: Encoding,
  options: ReadOptions,
) {
  const names = [...new Set(transfers.flatMap(({ from }) => ('attribute' in from ? from.attribute : [])))];
  const numberings = transfers.map(({ from }) =>
    'labels' in from && from.labels ? numberedLabels(from.labels) : undefined,
  );
  const { hasGaps } = await feed.tally(options);
  for await (const batch of feed.batches({ ...options, columns: names })) {
    const { coordinates, attributes, records, columns = [] } = batch;
    if (records === 0) continue;
    if (hasGaps && attributes) blackenUncolored(attributes);
    const copies = transfers.flatMap(({ from, to }, index): Parameters<typeof copyColumns>[2] => {
      if ('constant' in from) return [{ table: coordinates.xyz, from: constantColumn(from.constant), to }];
      if ('packed' in from) return attributes ? [{ table: attributes, from: PACKED_COLUMNS[from.packed], to }] : [];
      if ('stored' in from) throw new Error('A batch has no stored records');
      const column = columns[names.indexOf(from.attribute)];
      return [{ table: numberings[index]?.(column) ?? column.values, from: VALUES, to }];
    });
    const bytes = new Uint8Array(records * recordBytes);
    copyColumns(bytes, records, [...positionCopies(coordinates, position), ...copies]);
    if (batch.paint) applyPaint(bytes, batch.paint, paint);
    yield bytes;
  }
}

/** The records of one feed after another. */
export async function* encodedRecords(
  parts: readonly { readonly feed: PointFeed; readonly encoding: Encoding }[],
  { signal, onProgress }: ReadOptions,
): AsyncGenerator<Uint8Array> {
  for (const [index, { feed, encoding }] of parts.entries()) {
    const options = { signal, onProgress: (share: number) => onProgress?.((index + share) / parts.length) };
    const { stored, recordBytes } = encoding;
    const copies = stored && feed.blocks && copiesFromStored(feed, encoding);
    let left = (await feed.tally({ signal })).count * recordBytes;
    for await (const bytes of copies
      ? fromBlocks(feed, encoding, stored, copies, options)
      : fromBatches(feed, encoding, options)) {
      for (const vector of encoding.vectors) if (feed.placedBy) turnVectors(bytes, vector, feed.placedBy);
      left -= bytes.length;
      yield bytes;
    }
    if (left !== 0) throw new InputError(`${feed.info.name}: changed while it was being exported`);
  }
}

/** Every value of one column of some records. */
export function valuesIn(table: ArrayBufferView, column: Column): Float64Array {
  const values = new Float64Array(table.byteLength / column.stride);
  readColumn(viewOf(table), column, 0, values.length, values);
  return values;
}
