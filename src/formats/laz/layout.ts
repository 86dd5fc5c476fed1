import { viewOf } from '../../base/binary';
import { InputError } from '../../base/errors';
import { ByteWriter } from '../bytes/byte-writer';

/** How the records of a LAZ file are coded. */
export interface LazCoding {
  readonly pointFormat: number;
  readonly recordBytes: number;
  /** Of the point formats from 6 on. Versions 3 and 4 differ only once a point has a scanner channel other than 0. */
  readonly isVersion4: boolean;
}

/** How much more work a compressed byte is than a plain one. */
export const CODING_COST = 16;

/** What may follow the basic record, with its size. */
export const PART_BYTES = { time: 8, color: 6, infrared: 2, wave: 29, byte: 1 } as const;
export type Part = keyof typeof PART_BYTES;

const PARTS: readonly (readonly Part[])[] = [
  [],
  ['time'],
  ['color'],
  ['time', 'color'],
  ['time', 'wave'],
  ['time', 'color', 'wave'],
  [],
  ['color'],
  ['color', 'infrared'],
  ['wave'],
  ['color', 'infrared', 'wave'],
];

/** The formats from 6 on keep each field in a stream of its own, called a layer. */
export const isLayered = ({ pointFormat }: LazCoding) => pointFormat >= 6;
const basicBytes = (coding: LazCoding) => (isLayered(coding) ? 30 : 20);

/** What follows the basic record. Each extra byte is a part. */
export function partsOf(coding: LazCoding): { part: Part; offset: number }[] {
  const parts = [];
  for (let offset = basicBytes(coding); offset < coding.recordBytes;) {
    const part: Part = PARTS[coding.pointFormat][parts.length] ?? 'byte';
    parts.push({ part, offset });
    offset += PART_BYTES[part];
  }
  return parts;
}

/** The type, size and version of each item, as the file's description lists them. */
function itemsOf(coding: LazCoding): number[][] {
  const parts = partsOf(coding).map(({ part }) => part);
  const size = (part: Part) => parts.filter((each) => each === part).length * PART_BYTES[part];
  const items = isLayered(coding)
    ? [
        [10, basicBytes(coding), 3],
        [size('infrared') ? 12 : 11, size('color') + size('infrared'), 3],
        [13, size('wave'), 3],
        [14, size('byte'), 3],
      ]
    : [
        [6, basicBytes(coding), 2],
        [7, size('time'), 2],
        [8, size('color'), 2],
        [9, size('wave'), 1],
        [0, size('byte'), 2],
      ];
  return items.filter(([, bytes]) => bytes > 0);
}

const COMPRESSOR = { unchunked: 1, chunked: 2, layered: 3 };
const ITEMS_AT = 34;

/** The payload of the record that marks a file as LAZ. */
export function describeCoding(coding: LazCoding, chunkPoints: number): Uint8Array {
  const items = itemsOf(coding);
  const [arithmetic, major, minor, revision, options, none] = [0, 3, 4, 3, 0, -1];
  return new ByteWriter()
    .uint16(isLayered(coding) ? COMPRESSOR.layered : COMPRESSOR.chunked, arithmetic)
    .bytes([major, minor])
    .uint16(revision)
    .int32(options, chunkPoints)
    .int64(none, none)
    .uint16(items.length, ...items.flat())
    .take();
}

export interface LazDescription {
  readonly coding: LazCoding;
  readonly isChunked: boolean;
  /** Absent where each chunk has its own count. */
  readonly chunkPoints?: number;
}

export function readDescription(
  payload: Uint8Array | undefined,
  pointFormat: number,
  recordBytes: number,
): LazDescription {
  const items = itemsOf({ pointFormat, recordBytes, isVersion4: false });
  if (!payload || payload.length < ITEMS_AT + 6 * items.length) throw new InputError('its LAZ description is damaged');
  const view = viewOf(payload);
  const versions = items.map(([type, bytes, known], item) => {
    const [listedType, listedBytes, version] = [0, 2, 4].map((at) => view.getUint16(ITEMS_AT + 6 * item + at, true));
    if (listedType !== type || listedBytes !== bytes) throw new InputError('its LAZ description is damaged');
    // The legacy wave packet has one coding, which some writers number 2 like the other items.
    if (version !== known && !(version === known + 1 && known !== 2))
      throw new InputError(`version ${version} of the LAZ coding is not supported; decompress it to LAS with laszip`);
    return version;
  });
  // Writers mark chunks of varying size with -1 or with 0.
  const chunkPoints = view.getInt32(12, true);
  return {
    coding: { pointFormat, recordBytes, isVersion4: versions.includes(4) },
    isChunked: view.getUint16(0, true) !== COMPRESSOR.unchunked,
    chunkPoints: chunkPoints > 0 ? chunkPoints : undefined,
  };
}
