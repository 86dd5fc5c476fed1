import { getUint64, viewOf } from '../../base/binary';
import type { ByteSource } from '../../base/bytes';
import { InputError } from '../../base/errors';
import { type Box, vec3, type Vec3 } from '../../base/vec3';
import { byteText, readExactly, readUpTo, truncated } from '../bytes/read';
import { RECORD_BYTES } from './fields';

export const HEADER_BYTES = { base: 227, withWaveforms: 235, extended: 375 };
/** Where the header's fields lie that a writer fills in. */
export const AT = {
  minor: 25,
  software: 58,
  headerBytes: 94,
  legacyReturns: 111,
  waveforms: 227,
  trailers: 235,
  returns: 255,
};
/** Bits of the header's global encoding. */
export const ENCODING = { standardTime: 1, waveformsWithin: 2, wkt: 16 };
/** Files have a handful of variable-length records. Any further ones are not looked at. */
const MAX_RECORDS = 1024;
const MAX_WANTED_BYTES = 2 ** 20;

/** The variable-length records that we use, by user and record ID. */
const WANTED = {
  'LASF_Projection 34735': 'geoKeys',
  'LASF_Projection 34736': 'geoDoubles',
  'LASF_Projection 34737': 'geoText',
  'LASF_Projection 2112': 'wkt',
  'liblas 2112': 'wkt',
  'laszip encoded 22204': 'laszip',
  'copc 1': 'copc',
  'LASF_Spec 4': 'extraBytes',
} as const;
const WAVEFORMS = 'LASF_Spec 65535';
export type LasRecords = Partial<Record<(typeof WANTED)[keyof typeof WANTED], Uint8Array>>;

/** A variable-length record, extended or not, with its own header. */
export interface LasEntry {
  /** Its user and record ID. */
  readonly key: string;
  readonly start: number;
  readonly end: number;
  readonly holdsWaveforms: boolean;
}

export interface LasHeader {
  readonly version: string;
  readonly pointFormat: number;
  readonly compressed: boolean;
  readonly recordBytes: number;
  readonly points: number;
  readonly headerBytes: number;
  readonly pointsStart: number;
  /** Where the extended records or the waveforms start, or else the file's end. */
  readonly pointsEnd: number;
  readonly scale: Vec3;
  readonly offset: Vec3;
  readonly bounds: Box;
  readonly prefersWkt: boolean;
  /** Times count from 1980, and not from the start of their week. */
  readonly hasStandardTime: boolean;
  readonly records: LasRecords;
  readonly entries: readonly LasEntry[];
}

async function readRecords(source: ByteSource, start: number, end: number, count: number, extended: boolean) {
  const headBytes = extended ? 60 : 54;
  const records: LasRecords = {};
  const entries: LasEntry[] = [];
  for (let at = start, left = Math.min(count, MAX_RECORDS); left > 0 && at + headBytes <= end; left--) {
    const head = await source.read(at, headBytes);
    const view = viewOf(head);
    const length = extended ? getUint64(view, 20) : view.getUint16(20, true);
    const key = `${byteText(head.subarray(2, 18)).split('\0')[0].trim()} ${view.getUint16(18, true)}`;
    if (Object.hasOwn(WANTED, key) && length <= MAX_WANTED_BYTES) {
      records[WANTED[key as keyof typeof WANTED]] ??= await readExactly(source, at + headBytes, length, 'its header');
    }
    const next = at + headBytes + length;
    if (next <= end) entries.push({ key, start: at, end: next, holdsWaveforms: key === WAVEFORMS });
    at = next;
  }
  return { records, entries };
}

export async function readLasHeader(source: ByteSource): Promise<LasHeader> {
  const view = viewOf(await readUpTo(source, 0, HEADER_BYTES.extended));
  if (view.byteLength < HEADER_BYTES.base) throw truncated('its header');
  const [major, minor] = [view.getUint8(24), view.getUint8(AT.minor)];
  if (major !== 1 || minor > 5) throw new InputError(`is LAS ${major}.${minor}, a version that Voxleaf does not read`);
  const headerBytes = view.getUint16(AT.headerBytes, true);
  const pointsStart = view.getUint32(96, true);
  if (pointsStart > source.size) throw truncated('its header');
  if (headerBytes < HEADER_BYTES.base || pointsStart < headerBytes)
    throw new InputError('its LAS header is damaged: its sizes disagree');

  // LASzip marks its files in the two high bits.
  const pointFormat = view.getUint8(104) & 63;
  const recordBytes = view.getUint16(105, true);
  if (pointFormat >= RECORD_BYTES.length) throw new InputError(`has the unknown LAS point format ${pointFormat}`);
  if (recordBytes < RECORD_BYTES[pointFormat]) {
    throw new InputError(`its records of ${recordBytes} bytes are too short for LAS point format ${pointFormat}`);
  }
  const triple = (start: number, step = 8) => vec3((axis) => view.getFloat64(start + axis * step, true));
  const [scale, offset] = [triple(131), triple(155)];
  if (!scale.every((step, axis) => step > 0 && Number.isFinite(step * 2 ** 31 + Math.abs(offset[axis])))) {
    throw new InputError(`its LAS header has the unusable scale ${scale.join(', ')} or offset ${offset.join(', ')}`);
  }

  const isExtended = minor >= 4 && headerBytes >= HEADER_BYTES.extended;
  const encoding = view.getUint16(6, true);
  const waveformsStart =
    minor >= 3 && headerBytes >= HEADER_BYTES.withWaveforms && encoding & ENCODING.waveformsWithin
      ? getUint64(view, AT.waveforms)
      : 0;
  const extendedStart = isExtended ? getUint64(view, AT.trailers) : 0;
  const extendedCount = extendedStart >= pointsStart ? view.getUint32(243, true) : 0;
  const ends = [waveformsStart, extendedCount && extendedStart].filter((end) => end >= pointsStart);
  const before = await readRecords(source, headerBytes, pointsStart, view.getUint32(100, true), false);
  const after = await readRecords(source, extendedStart, source.size, extendedCount, true);
  // LAS 1.3 has no list of extended records: its waveforms run to the end of the file.
  const hasBareWaveforms = !isExtended && waveformsStart >= pointsStart && waveformsStart < source.size;
  const bare = hasBareWaveforms
    ? [{ key: WAVEFORMS, start: waveformsStart, end: source.size, holdsWaveforms: true }]
    : [];
  return {
    version: `${major}.${minor}`,
    pointFormat,
    compressed: view.getUint8(104) > 63,
    recordBytes,
    points: (isExtended && getUint64(view, 247)) || view.getUint32(107, true),
    headerBytes,
    pointsStart,
    pointsEnd: Math.min(source.size, ...ends),
    scale,
    offset,
    bounds: { min: triple(187, 16), max: triple(179, 16) },
    prefersWkt: (encoding & ENCODING.wkt) !== 0,
    records: { ...before.records, ...after.records },
    hasStandardTime: (encoding & ENCODING.standardTime) !== 0,
    entries: [...before.entries, ...after.entries, ...bare],
  };
}
