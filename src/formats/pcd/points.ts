import { viewOf } from '../../base/binary';
import type { ByteSource } from '../../base/bytes';
import { CapacityError, InputError } from '../../base/errors';
import { readExactly, requireRange } from '../bytes/read';
import { memoryBytes } from '../bytes/sources';
import { attributeTable } from '../decode/attributes';
import { attributesOf, requireRoles, shapeOf, type TypedField } from '../decode/fields';
import { type Column, SCALAR_BYTES } from '../decode/scalars';
import type { PointFile } from '../points/pipeline';
import { layoutOf, planarJobs, recordJobs, recordsAt, samplePlanes } from '../points/records';
import { declaredLayout } from '../text/declared';
import { LineCursor } from '../text/lines';
import { rowJobs } from '../text/rows';
import { type PcdField, type PcdHeader, readPcdHeader } from './header';
import { MAX_LZF_RATIO, unpackLzf } from './lzf';

/** The compressed form stores field after field, so it must be unpacked into one buffer. */
const MAX_UNPACKED_BYTES = 2_000_000_000;

type Jobs = PointFile['jobs'];

const bytesOf = ({ type, count }: PcdField) => SCALAR_BYTES[type] * count;
const isPackedColor = ({ name, type }: Pick<PcdField, 'name' | 'type'>) =>
  /^rgba?$/i.test(name) && SCALAR_BYTES[type] === 4;

/** Each field with the sum of `size` over those before it. */
function placed(fields: readonly PcdField[], size: (field: PcdField) => number) {
  let total = 0;
  const starts = fields.map((field) => ({ ...field, start: (total += size(field)) - size(field) }));
  return { starts, total };
}

/**
 * A column for each value of each field, and for each byte of a packed colour. Fields named `_` are padding.
 * @param place Where a value lies, by the bytes and by the number of values before it in its field.
 */
function tableOf<Field extends PcdField, Place>(
  fields: readonly Field[],
  place: (field: Field, bytes: number, values: number) => Place,
) {
  const columns = fields.flatMap((field): (TypedField & Place)[] => {
    const { name, type, count } = field;
    if (name === '_') return [];
    if (isPackedColor(field))
      return ['red', 'green', 'blue'].map((name, part) => ({ name, type: 'u8', ...place(field, 2 - part, 0) }));
    return Array.from({ length: count }, (_, index) => ({
      type,
      ...(count > 1 && !/^[xyz]$/i.test(name) ? { name: `${name}_${index}`, partOf: name } : { name }),
      ...place(field, index * SCALAR_BYTES[type], index),
    }));
  });
  const roles = requireRoles(columns);
  return { columns, roles, ...attributeTable(columns, roles) };
}

async function asciiJobs(source: ByteSource, { fields, points, bytes, lines }: PcdHeader): Promise<Jobs> {
  requireRange(source, bytes, points * 5, `its ${points} points`);
  const { starts } = placed(fields, ({ count }) => count);
  const { roles, pick } = tableOf(starts, ({ start }, _, values) => ({ position: start + values }));
  const start = new LineCursor(source, bytes, lines + 1);
  const plain = await declaredLayout(start, roles, points);
  const packed = starts.find(isPackedColor);
  const layout = packed
    ? { ...plain, packedColor: packed.type === 'f32' ? ('float' as const) : ('integer' as const) }
    : plain;
  return async function* (names) {
    const cursor = start.clone();
    yield* rowJobs(cursor, { ...layout, extras: pick(names) }, points);
    await cursor.requireEnd(`the ${points} points`);
  };
}

async function binaryJobs(source: ByteSource, { fields, points, bytes }: PcdHeader): Promise<Jobs> {
  const { starts, total: stride } = placed(fields, bytesOf);
  const records = recordsAt(source, bytes, points, stride);
  const { roles, pick } = tableOf(starts, ({ start }, bytes) => ({ offset: start + bytes, stride }));
  const layout = await layoutOf(records, roles);
  return (names) => recordJobs(records, { ...layout, extras: pick(names) });
}

async function compressedJobs(source: ByteSource, { fields, points, bytes }: PcdHeader): Promise<Jobs> {
  if (points === 0) return () => [];
  const sizes = viewOf(await readExactly(source, bytes, 8, 'its points'));
  const [packedBytes, unpackedBytes] = [sizes.getUint32(0, true), sizes.getUint32(4, true)];
  requireRange(source, bytes + 8, packedBytes, `its ${points} points`);
  // PCL leaves padding fields out of this form; other writers keep them.
  const planes = [fields, fields.filter(({ name }) => name !== '_')]
    .map((stored) => placed(stored, (field) => bytesOf(field) * points))
    .find(({ total }) => total === unpackedBytes);
  if (!planes || unpackedBytes > packedBytes * MAX_LZF_RATIO)
    throw new InputError(`is damaged: its compressed data is not the size of ${points} points`);

  const { roles, pick } = tableOf(planes.starts, (field, bytes) => ({
    offset: field.start + bytes,
    stride: bytesOf(field),
  }));
  const bytesUpTo = (columns: readonly Column[]) => {
    const ends = columns.map(({ offset, stride }) => offset + stride * points);
    const wanted = Math.min(unpackedBytes, Math.max(...ends));
    if (wanted > MAX_UNPACKED_BYTES) throw new CapacityError('unpacks to more than 2 GB; save it as a binary PCD');
    return wanted;
  };
  const usual = bytesUpTo(Object.values(roles));
  const unpack = async (wanted: number) => memoryBytes(await unpackLzf(source, bytes + 8, packedBytes, wanted));
  const shape = await shapeOf(roles, async (colors) => samplePlanes(await unpack(usual), colors, points));
  return async function* (names) {
    const extras = pick(names);
    yield* planarJobs(await unpack(Math.max(usual, bytesUpTo(extras))), points, { ...shape, columns: roles, extras });
  };
}

export async function openPcd(source: ByteSource): Promise<PointFile> {
  const header = await readPcdHeader(source);
  const table = tableOf(header.fields, () => ({}));
  // In text, a packed colour is one number, and has no column for each of its parts.
  const isPacked = header.encoding === 'ascii' && header.fields.some(isPackedColor);
  const listed = table.attributes.filter(({ role = '' }) => !(isPacked && /red|green|blue/.test(role)));
  const attributes = { ...attributesOf(table.roles), attributes: listed };
  const jobs = await { ascii: asciiJobs, binary: binaryJobs, binary_compressed: compressedJobs }[header.encoding](
    source,
    header,
  );
  return {
    info: { format: `PCD, ${header.encoding.replace('_', ' ')}`, records: header.points, ...attributes, notices: [] },
    jobs,
  };
}
