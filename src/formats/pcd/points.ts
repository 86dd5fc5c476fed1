import { viewOf } from '../../base/binary';
import type { ByteSource } from '../../base/bytes';
import { CapacityError, InputError } from '../../base/errors';
import type { ByRole } from '../../model/point-batch';
import { readExactly, requireRange } from '../bytes/read';
import { memoryBytes } from '../bytes/sources';
import { attributesOf, requireRoles, shapeOf } from '../decode/fields';
import { SCALAR_BYTES } from '../decode/scalars';
import type { PointFile } from '../points/pipeline';
import { layoutOf, type NamedColumn, planarJobs, recordJobs, recordsAt, samplePlanes } from '../points/records';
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

function binaryRoles(columns: readonly NamedColumn[]): ByRole<NamedColumn> {
  const channels = (packed: NamedColumn) =>
    ['blue', 'green', 'red'].map((name, byte) => ({
      ...packed,
      name,
      type: 'u8' as const,
      offset: packed.offset + byte,
    }));
  return requireRoles(columns.flatMap((column) => (isPackedColor(column) ? channels(column) : [column])));
}

async function asciiJobs(source: ByteSource, { fields, points, bytes, lines }: PcdHeader): Promise<Jobs> {
  requireRange(source, bytes, points * 5, `its ${points} points`);
  const positioned = placed(fields, ({ count }) => count).starts.map((field) => ({ ...field, position: field.start }));
  const start = new LineCursor(source, bytes, lines + 1);
  const plain = await declaredLayout(start, requireRoles(positioned), points);
  const packed = positioned.find(isPackedColor);
  const layout = packed
    ? {
        ...plain,
        hasAttributes: true,
        colorRange: [0, 255] as const,
        packedColor: packed.type === 'f32' ? ('float' as const) : ('integer' as const),
        columns: { ...plain.columns, red: packed.position },
      }
    : plain;
  return async function* () {
    const cursor = start.clone();
    yield* rowJobs(cursor, layout, points);
    await cursor.requireEnd(`the ${points} points`);
  };
}

async function binaryJobs(source: ByteSource, { fields, points, bytes }: PcdHeader): Promise<Jobs> {
  const { starts, total: stride } = placed(fields, bytesOf);
  const records = recordsAt(source, bytes, points, stride);
  const layout = await layoutOf(
    records,
    binaryRoles(starts.map((field) => ({ ...field, offset: field.start, stride }))),
  );
  return () => recordJobs(records, layout);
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

  const columns = binaryRoles(
    planes.starts.map((field) => ({ ...field, offset: field.start, stride: bytesOf(field) })),
  );
  const wanted = Math.min(
    unpackedBytes,
    Math.max(...Object.values(columns).map(({ offset, stride }) => offset + stride * points)),
  );
  if (wanted > MAX_UNPACKED_BYTES) throw new CapacityError('unpacks to more than 2 GB; save it as a binary PCD');
  const unpack = async () => memoryBytes(await unpackLzf(source, bytes + 8, packedBytes, wanted));
  const shape = await shapeOf(columns, async (colors) => samplePlanes(await unpack(), colors, points));
  return async function* () {
    yield* planarJobs(await unpack(), points, { ...shape, columns });
  };
}

export async function openPcd(source: ByteSource): Promise<PointFile> {
  const header = await readPcdHeader(source);
  const attributes = attributesOf(binaryRoles(header.fields.map((field) => ({ ...field, offset: 0, stride: 0 }))));
  const jobs = await { ascii: asciiJobs, binary: binaryJobs, binary_compressed: compressedJobs }[header.encoding](
    source,
    header,
  );
  return {
    info: { format: `PCD, ${header.encoding.replace('_', ' ')}`, records: header.points, ...attributes, notices: [] },
    jobs,
  };
}
