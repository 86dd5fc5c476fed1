import { asBytes, concatBytes, viewOf } from '../../base/binary';
import { type Coder, damagedPoints, Reader, Writer } from './coder';
import { ColorCoder, ExtraByteCoder, InfraredCoder, type ItemCoder, WavePacketCoder } from './items';
import { channelAt, codeLayeredPoints, type LayerSpan, POINT_LAYERS } from './layered-point';
import { isLayered, type LazCoding, type Part, PART_BYTES, partsOf } from './layout';
import { LegacyPointCoder } from './legacy-point';
import { TimeCoder } from './time';

const PART_CODERS: Record<Part, (records: DataView, coder: Coder, first: number) => ItemCoder> = {
  time: (records, coder, first) => new TimeCoder(records, coder, first, true),
  color: (records, coder) => new ColorCoder(records, coder),
  infrared: (records, coder) => new InfraredCoder(records, coder),
  wave: (records, coder) => new WavePacketCoder(records, coder),
  byte: (records, coder) => new ExtraByteCoder(records, coder),
};

function codeLegacy(records: DataView, coding: LazCoding, coder: Coder): void {
  const stride = coding.recordBytes;
  const point = new LegacyPointCoder(records, coder);
  const parts = partsOf(coding).map(({ part, offset }) => ({
    offset,
    item: PART_CODERS[part](records, coder, offset),
  }));
  for (let at = stride, end = records.byteLength; at < end; at += stride) {
    point.code(at, at - stride);
    for (let i = 0; i < parts.length; i++) {
      const { item, offset } = parts[i];
      item.code(at + offset, at + offset - stride);
    }
  }
}

/**
 * Each scanner channel has its own models and its own last point. Version 3 mixes them up, and files depend on it: a
 * point counts as channel 0 unless the channel has just changed, and a return to a channel follows the one that it left.
 */
function codeLayer(records: DataView, coding: LazCoding, offset: number, createItem: () => ItemCoder): void {
  const { recordBytes: stride, isVersion4 } = coding;
  const channels: ({ item: ItemCoder; last: number } | undefined)[] = [undefined, undefined, undefined, undefined];
  let channel = channelAt(records, 0);
  let current = (channels[channel] = { item: createItem(), last: 0 });
  for (let at = stride, end = records.byteLength; at < end; at += stride) {
    const before = channel;
    channel = channelAt(records, at);
    const context = isVersion4 || channel !== before ? channel : 0;
    const known = channels[context];
    const next = known ?? (channels[context] = { item: createItem(), last: current.last });
    const predictor = known && !isVersion4 ? current : next;
    next.item.code(at + offset, predictor.last + offset);
    predictor.last = at;
    current = next;
  }
}

function codeLayers(records: DataView, coding: LazCoding, layers: readonly (Coder | undefined)[]): void {
  if (!layers[0]) throw damagedPoints();
  codeLayeredPoints(records, coding.recordBytes, layers[0], layers);
  for (const [index, { part, offset }] of partsOf(coding).entries()) {
    const coder = layers[POINT_LAYERS.length + index];
    if (coder) codeLayer(records, coding, offset, () => PART_CODERS[part](records, coder, offset));
  }
}

function layerSpans(coding: LazCoding): LayerSpan[] {
  return [...POINT_LAYERS, ...partsOf(coding).map(({ part, offset }) => ({ offset, bytes: PART_BYTES[part] }))];
}

function varies(records: Uint8Array, stride: number, { offset, bytes, mask = 255 }: LayerSpan): boolean {
  for (let at = offset + stride; at < records.length; at += stride) {
    for (let byte = 0; byte < bytes; byte++) if ((records[at + byte] ^ records[offset + byte]) & mask) return true;
  }
  return false;
}

export interface ChunkTask {
  /** Whole LAS records, at least one. */
  readonly bytes: Uint8Array;
  readonly coding: LazCoding;
}

/** A chunk is its first record as it is, then the stream of the others, or their count and their layers. */
export function compressChunk({ bytes, coding }: ChunkTask): Uint8Array {
  const stride = coding.recordBytes;
  const first = bytes.subarray(0, stride);
  if (!isLayered(coding)) {
    const writer = new Writer();
    codeLegacy(viewOf(bytes), coding, writer);
    return concatBytes([first, writer.finish()]);
  }
  const writers = layerSpans(coding).map((span) =>
    span.isRequired || varies(bytes, stride, span) ? new Writer() : undefined,
  );
  codeLayers(viewOf(bytes), coding, writers);
  const layers = writers.map((writer) => writer?.finish() ?? new Uint8Array());
  const sizes = Uint32Array.from([bytes.length / stride, ...layers.map(({ length }) => length)]);
  return concatBytes([first, asBytes(sizes), ...layers]);
}

function layerReaders(bytes: Uint8Array, count: number, points: number): (Reader | undefined)[] {
  const view = viewOf(bytes);
  let at = 4 + 4 * count;
  if (at > bytes.length || view.getUint32(0, true) !== points) throw damagedPoints();
  return Array.from({ length: count }, (_, layer) => {
    const size = view.getUint32(4 + 4 * layer, true);
    if ((at += size) > bytes.length) throw damagedPoints();
    return size > 0 ? new Reader(bytes.subarray(at - size, at)) : undefined;
  });
}

/** Fills `records` from one chunk. @param isWhole Whether `bytes` is known to end where the chunk does. */
export function decompressChunk(bytes: Uint8Array, coding: LazCoding, records: Uint8Array, isWhole = true): void {
  const stride = coding.recordBytes;
  const rest = bytes.subarray(stride);
  records.set(bytes.subarray(0, stride));
  let readers: (Reader | undefined)[];
  if (isLayered(coding)) {
    readers = layerReaders(rest, layerSpans(coding).length, records.length / stride);
    // A field without a layer keeps the first record's value.
    for (let filled = stride; filled < records.length; filled *= 2) records.copyWithin(filled, 0, filled);
    if (records.length > stride) codeLayers(viewOf(records), coding, readers);
  } else {
    const reader = new Reader(rest);
    codeLegacy(viewOf(records), coding, reader);
    readers = isWhole ? [reader] : [];
  }
  if (readers.some((reader) => reader && !reader.isAtEnd)) throw damagedPoints();
}
