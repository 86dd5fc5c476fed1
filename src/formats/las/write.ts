import { concatBytes, getUint64, setInt64, viewOf } from '../../base/binary';
import type { ByteSource } from '../../base/bytes';
import { CapacityError } from '../../base/errors';
import { measure } from '../../base/streams';
import { AXES } from '../../base/vec3';
import type { PointFeed } from '../../model/point-feed';
import type { ReadOptions } from '../../model/points';
import { ByteWriter } from '../bytes/byte-writer';
import { windows } from '../nvdb/windows';
import { agreedSystem, type PointWriter, type Tallied, tallied, totalOf } from '../points/contents';
import { encodedRecords, valuesIn } from '../points/encode';
import { sourceWriter } from '../points/export';
import { fieldsOfRecord, FIRST_EXTENDED_FORMAT } from './fields';
import { AT, ENCODING, HEADER_BYTES, type LasEntry } from './header';
import { generalLayout, haveOneLayout, type LasLayout, ownLayout } from './layouts';
import { type LasFile, lasFileOf } from './points';
import { projectionOf } from './projection';
import { boundsOf, type Quantisation, quantisationOf } from './quantisation';

const MAX_UINT16 = 65535;
const RETURNS = { legacy: 5, extended: 15 };
/** These say how the points are compressed or where they lie in their file, and would be wrong in any other. */
const PACKAGING = /^(laszip encoded 22204|copc \d+|LAStools 30)$/;
/** These describe a file's own records or its coordinate system. */
const DESCRIPTIVE = /^(LASF_Projection \d+|liblas 2112|LASF_Spec (4|65535))$/;

/** All of a file but its points. The header's counts, sizes and bounds are still to be filled in. */
interface Frame {
  readonly header: Uint8Array;
  readonly records: readonly Uint8Array[];
  /** Whatever lies between the records and the points. */
  readonly padding: Uint8Array;
  readonly trailers: readonly LasEntry[];
  readonly source?: ByteSource;
}

async function entriesOf({ source, header }: LasFile, isLeftOut: (key: string) => boolean) {
  const kept = header.entries.filter(({ key }) => !isLeftOut(key));
  const before = kept.filter(({ start }) => start < header.pointsStart);
  const records = await Promise.all(before.map(({ start, end }) => source.read(start, end - start)));
  return { records, trailers: kept.filter((entry) => !before.includes(entry)), source };
}

async function ownFrame(file: LasFile): Promise<Frame> {
  const { source, header } = file;
  const end = header.entries.findLast(({ start }) => start < header.pointsStart)?.end ?? header.headerBytes;
  return {
    ...(await entriesOf(file, (key) => PACKAGING.test(key))),
    header: await source.read(0, header.headerBytes),
    padding: await source.read(end, header.pointsStart - end),
  };
}

function variableRecord(user: string, id: number, payload: Uint8Array): Uint8Array {
  if (payload.length > MAX_UINT16) throw new CapacityError('The coordinate system is too long for a LAS record.');
  const description = '';
  return new ByteWriter()
    .uint16(0)
    .text(user, 16)
    .uint16(id, payload.length)
    .text(description, 32)
    .bytes(payload)
    .take();
}

/** The creation date stays unset, so that the same export is the same bytes. */
async function newFrame(parts: readonly Tallied[], { shape }: LasLayout, file: LasFile | undefined): Promise<Frame> {
  const { usesWkt, records: projection } = projectionOf(agreedSystem(parts), shape.pointFormat);
  const foreign = file && (await entriesOf(file, (key) => PACKAGING.test(key) || DESCRIPTIVE.test(key)));
  const [sourceId, projectId] = [0, 0];
  const encoding = (usesWkt ? ENCODING.wkt : 0) | (file?.header.hasStandardTime ? ENCODING.standardTime : 0);
  const out = new ByteWriter()
    .text('LASF')
    .uint16(sourceId, encoding)
    .int64(projectId, projectId)
    .bytes([1, 4])
    .text('EXTRACTION', 32);
  out.append(HEADER_BYTES.extended - out.length);
  const records = [
    ...projection.map(({ id, payload }) => variableRecord('LASF_Projection', id, payload)),
    ...(shape.extraBytes?.length ? [variableRecord('LASF_Spec', 4, shape.extraBytes)] : []),
    ...(foreign?.records ?? []),
  ];
  return { trailers: [], ...foreign, header: out.take(), records, padding: new Uint8Array() };
}

const hasExtendedHeader = (header: Uint8Array) => header[AT.minor] >= 4 && header.length >= HEADER_BYTES.extended;

/** How many points are first returns, second ones and so on, as the header of a file of all of them says. */
async function statedReturns({ source, header }: LasFile): Promise<number[]> {
  const bytes = await source.read(0, header.headerBytes);
  const view = viewOf(bytes);
  return hasExtendedHeader(bytes)
    ? Array.from({ length: RETURNS.extended }, (_, at) => getUint64(view, AT.returns + 8 * at))
    : Array.from({ length: RETURNS.legacy }, (_, at) => view.getUint32(AT.legacyReturns + 4 * at, true));
}

/** The records, and the count of each return that must come before them. Only records that decide it are made early. */
async function withReturns(
  parts: readonly Tallied[],
  { shape, encodings }: LasLayout,
  { signal, onProgress }: ReadOptions,
) {
  const returns = new Float64Array(RETURNS.extended + 1);
  const column = fieldsOfRecord(shape).named('return_number');
  const encoded = parts.map(({ feed }, index) => ({ feed, encoding: encodings[index] }));
  let isKnown = true;
  for (const [index, { feed, tally }] of parts.entries()) {
    const file = lasFileOf(feed);
    const isAllFirst = encodings[index].transfers.some(
      ({ from, to }) => 'constant' in from && to.offset === column?.offset && to.mask === column.mask,
    );
    const stated = isAllFirst ? [tally.count] : file && tally.isWhole ? await statedReturns(file) : [];
    stated.forEach((count, at) => (returns[at + 1] += count));
    isKnown &&= stated.reduce((sum, count) => sum + count, 0) === tally.count;
  }
  if (isKnown || !column) return { returns, chunks: () => encodedRecords(encoded, { signal, onProgress }) };
  returns.fill(0);
  let passes = 0;
  async function* counting() {
    const pass = passes++;
    for await (const bytes of encodedRecords(encoded, {
      signal,
      onProgress: (share) => onProgress?.((pass + share) / 2),
    })) {
      const numbers = pass === 0 && column ? valuesIn(bytes, column) : [];
      for (let i = 0; i < numbers.length; i++) returns[numbers[i]]++;
      // What is kept for the second pass must not hold on to the records that were dropped around it.
      yield pass === 0 && 2 * bytes.length < bytes.buffer.byteLength ? bytes.slice() : bytes;
    }
  }
  const [{ chunks }] = await measure([counting]);
  return { returns, chunks };
}

function headOf(
  frame: Frame,
  parts: readonly Tallied[],
  { shape }: LasLayout,
  { scale, offset }: Quantisation,
  returns: Float64Array,
): Uint8Array {
  const { header, records, padding, trailers } = frame;
  const head = concatBytes([header, ...records, padding]);
  const view = viewOf(head);
  const count = totalOf(parts);
  const put = (at: number, fields: ByteWriter) => head.set(fields.take(), at);
  head[AT.minor] = Number(shape.version.split('.')[1]);
  put(AT.software, new ByteWriter().text('Voxleaf', 32));
  const sizes = new ByteWriter()
    .uint16(header.length)
    .int32(head.length, records.length)
    .bytes([shape.pointFormat])
    .uint16(shape.recordBytes);
  const hasLegacyCounts = count < 2 ** 32 && (shape.pointFormat < FIRST_EXTENDED_FORMAT || !hasExtendedHeader(header));
  sizes.int32(...[count, ...returns.subarray(1, 1 + RETURNS.legacy)].map((value) => (hasLegacyCounts ? value : 0)));
  sizes.float64(...scale, ...offset);
  const stored = (value: number, axis: number) =>
    Math.round((value - offset[axis]) / scale[axis]) * scale[axis] + offset[axis];
  const { min, max } = boundsOf(parts) ?? { min: offset, max: offset };
  for (const axis of AXES) sizes.float64(stored(max[axis], axis), stored(min[axis], axis));
  put(AT.headerBytes, sizes);

  const pointsEnd = head.length + count * shape.recordBytes;
  const waveforms = trailers.findIndex(({ holdsWaveforms }) => holdsWaveforms);
  if (head[AT.minor] >= 3 && header.length >= HEADER_BYTES.withWaveforms)
    setInt64(view, AT.waveforms, waveforms < 0 ? 0 : pointsEnd + lengthOf(trailers.slice(0, waveforms)));
  if (hasExtendedHeader(header))
    put(
      AT.trailers,
      new ByteWriter()
        .int64(trailers.length > 0 ? pointsEnd : 0)
        .int32(trailers.length)
        .int64(count, ...returns.subarray(1)),
    );
  return head;
}

const lengthOf = (entries: readonly LasEntry[]) => entries.reduce((sum, { start, end }) => sum + end - start, 0);

function timeLosses(feeds: readonly PointFeed[]): string[] {
  const timed = feeds.filter((feed) => lasFileOf(feed)?.columns.attributes.has('gps_time'));
  const [first] = feeds.flatMap((feed) => lasFileOf(feed) ?? []);
  return timed
    .filter((feed) => lasFileOf(feed)?.header.hasStandardTime !== first.header.hasStandardTime)
    .map(({ info }) => `${info.name}: Its GPS times count from another start than this file's header says.`);
}

/** Points that all came from like LAS files go out as their own records, under the first file's header. */
export const planLas: PointWriter = async (feeds, options) => {
  const parts = await tallied(feeds, options);
  const count = totalOf(parts);
  const quantisation = quantisationOf(parts);
  const file = feeds.map(lasFileOf).find(Boolean);
  const isOwn = file && haveOneLayout(feeds) && (count < 2 ** 32 || file.header.version >= '1.4');
  const layout = isOwn ? ownLayout(parts, file, quantisation) : await generalLayout(parts, quantisation, options);
  const frame = await (isOwn ? ownFrame(file) : newFrame(parts, layout, file));
  const { header, records, padding, trailers, source } = frame;
  const headBytes = [header, ...records, padding].reduce((sum, { length }) => sum + length, 0);
  const withWaveforms = feeds
    .slice(isOwn ? 1 : 0)
    .filter((feed) => lasFileOf(feed)?.header.entries.some(({ holdsWaveforms }) => holdsWaveforms));
  return {
    count,
    size: headBytes + count * layout.shape.recordBytes + lengthOf(trailers),
    losses: [
      ...layout.losses,
      ...timeLosses(feeds),
      ...withWaveforms.map(({ info }) => `${info.name}: This file leaves out its waveforms.`),
    ],
    async *chunks(reading) {
      const { returns, chunks } = await withReturns(parts, layout, reading);
      yield headOf(frame, parts, layout, quantisation, returns);
      yield* chunks();
      for (const { start, end } of trailers) if (source) yield* windows(source, start, end, reading.signal);
      reading.onProgress?.(1);
    },
  };
};

export const writeLas = sourceWriter(planLas);
