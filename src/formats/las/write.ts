import { CapacityError } from '../../base/errors';
import { streamOf } from '../../base/streams';
import { AXES, vec3, ZERO } from '../../base/vec3';
import type { CoordinateSystem, PointBatch, PointInfo, PointSource, ReadOptions } from '../../model/points';
import { ByteWriter } from '../bytes/byte-writer';
import {
  Attributes,
  EMPTY_SURVEY,
  pointRecords,
  type PointSurvey,
  type Quantisation,
  quantisationOf,
  type RecordWriter,
  surveyPoints,
} from '../points/survey';

const HEADER_BYTES = 375;
const WKT_FLAG = 16;
const MAX_UINT16 = 65535;
const FINEST_DECIMALS = 9;
const PROJECTION_RECORDS = { wkt: 2112, keys: 34735, doubles: 34736, text: 34737 } as const;

/** A family of point formats, with colour and without. `bytes` is the record's size without, and so the colour's place. */
const FAMILIES = {
  legacy: { plain: 0, colored: 2, bytes: 20, classAt: 15, firstOfOneReturn: 0b001_001 },
  current: { plain: 6, colored: 7, bytes: 30, classAt: 16, firstOfOneReturn: 0b0001_0001 },
} as const;

interface Plan extends Quantisation {
  readonly info: PointInfo;
  readonly survey: PointSurvey;
  readonly family: (typeof FAMILIES)[keyof typeof FAMILIES];
  readonly recordBytes: number;
  readonly geoKeys: CoordinateSystem['geoKeys'];
}

/** The finest power of ten at which the cloud fits 32 bits, around a whole offset. Decimal input stays decimal. */
function fittedQuantisation({ bounds }: PointSurvey): Quantisation {
  const { min, max } = bounds ?? { min: ZERO, max: ZERO };
  const offset = vec3((axis) => Math.round(min[axis] / 2 + max[axis] / 2) + 0);
  const reach = Math.max(...AXES.flatMap((axis) => [max[axis] - offset[axis], offset[axis] - min[axis]]));
  const decimals = Math.min(Math.floor(Math.log10(2e9 / reach)), FINEST_DECIMALS);
  return { scale: vec3(() => Number(`1e${-decimals}`)), offset };
}

function geoKeysOf({ wkt, geoKeys, epsg }: CoordinateSystem = {}): CoordinateSystem['geoKeys'] {
  if (wkt) return undefined;
  if (geoKeys || !epsg || epsg > MAX_UINT16) return geoKeys;
  // GeoTIFF gives geographic systems the codes 4000 to 4999.
  const [model, key] = epsg >= 4000 && epsg < 5000 ? [2, 2048] : [1, 3072];
  return { directory: [1, 1, 0, 2, 1024, 0, 1, model, key, 0, 1, epsg], doubles: [], text: '' };
}

function planOf(info: PointInfo, survey: PointSurvey): Plan {
  const geoKeys = geoKeysOf(info.crs);
  // GeoTIFF keys belong with the legacy formats, which have five bits for a class.
  const family = geoKeys && survey.maxClass < 32 && survey.count < 2 ** 32 ? FAMILIES.legacy : FAMILIES.current;
  const recordBytes = family.bytes + (info.hasColor ? 6 : 0);
  return { ...(survey.quantisation ?? fittedQuantisation(survey)), info, survey, family, recordBytes, geoKeys };
}

function projectionRecords({ info, geoKeys }: Plan): Uint8Array[] {
  const payloads: [number, ByteWriter][] = [];
  if (info.crs?.wkt) payloads.push([PROJECTION_RECORDS.wkt, new ByteWriter().text(`${info.crs.wkt}\0`)]);
  if (geoKeys) payloads.push([PROJECTION_RECORDS.keys, new ByteWriter().uint16(...geoKeys.directory)]);
  if (geoKeys?.doubles.length)
    payloads.push([PROJECTION_RECORDS.doubles, new ByteWriter().float64(...geoKeys.doubles)]);
  // The keys point into the text by byte, so each character must stay one.
  const text = geoKeys?.text.replace(/\P{ASCII}/gu, '?');
  if (text) payloads.push([PROJECTION_RECORDS.text, new ByteWriter().text(text)]);
  return payloads.map(([id, payload]) => {
    if (payload.length > MAX_UINT16)
      throw new CapacityError(`${info.name}: its coordinate system is too long for a LAS record`);
    const description = '';
    return new ByteWriter()
      .uint16(0)
      .text('LASF_Projection', 16)
      .uint16(id, payload.length)
      .text(description, 32)
      .bytes(payload.take())
      .take();
  });
}

function header(plan: Plan): Uint8Array {
  const { info, survey, family, scale, offset } = plan;
  const records = projectionRecords(plan);
  const pointsStart = records.reduce((sum, { length }) => sum + length, HEADER_BYTES);
  const legacyCount = family === FAMILIES.legacy ? survey.count : 0;
  const stored = (value: number, axis: number) =>
    Math.round((value - offset[axis]) / scale[axis]) * scale[axis] + offset[axis];
  const { min, max } = survey.bounds ?? { min: offset, max: offset };

  // The creation date stays unset, so that the same export is the same bytes.
  const [sourceId, projectId, day, year] = [0, 0, 0, 0];
  const out = new ByteWriter()
    .text('LASF')
    .uint16(sourceId, plan.geoKeys ? 0 : WKT_FLAG)
    .int64(projectId, projectId);
  out.bytes([1, 4]).text('EXTRACTION', 32).text('Voxleaf', 32).uint16(day, year, HEADER_BYTES);
  out
    .int32(pointsStart, records.length)
    .bytes([info.hasColor ? family.colored : family.plain])
    .uint16(plan.recordBytes);
  out.int32(legacyCount, legacyCount, 0, 0, 0, 0).float64(...scale, ...offset);
  for (const axis of AXES) out.float64(stored(max[axis], axis), stored(min[axis], axis));
  const [waveformStart, extendedRecordsStart, extendedRecords] = [0, 0, 0];
  out.int64(waveformStart, extendedRecordsStart).int32(extendedRecords).int64(survey.count, survey.count);
  out.append(HEADER_BYTES - out.length);
  for (const record of records) out.bytes(record);
  return out.take();
}

/** LAS has 16 bits. Whole numbers that fit are kept, shares of 1 fill the range, and anything else is stretched over it. */
function intensityMap({ min, max, isWhole }: PointSurvey['intensity']): (value: number) => number {
  if (isWhole && min >= 0 && max <= MAX_UINT16) return (value) => value;
  const [low, high] = min >= 0 && max <= 1 ? [0, 1] : [min, max];
  return (value) => Math.round(((value - low) / (high - low)) * MAX_UINT16);
}

function recordWriter(batch: PointBatch, { info, survey, family, scale, offset }: Plan): RecordWriter {
  const { xyz } = batch.coordinates;
  const from = quantisationOf(batch.coordinates);
  const attributes = new Attributes(batch);
  const intensity = intensityMap(survey.intensity);
  return (view, at, record) => {
    for (let axis = 0; axis < 3; axis++) {
      const value = xyz[3 * record + axis];
      const stored = survey.quantisation
        ? value
        : Math.round((value * from.scale[axis] + from.offset[axis] - offset[axis]) / scale[axis]);
      view.setInt32(at + 4 * axis, stored, true);
    }
    view.setUint16(at + 12, intensity(attributes.intensity(record)), true);
    view.setUint8(at + 14, family.firstOfOneReturn);
    view.setUint8(at + family.classAt, attributes.classification(record));
    for (let channel = 0; info.hasColor && channel < 3; channel++) {
      view.setUint16(at + family.bytes + 2 * channel, attributes.color(record, channel) * survey.colorScale, true);
    }
  };
}

async function* lasChunks(source: PointSource, options: ReadOptions): AsyncGenerator<Uint8Array> {
  const plan = planOf(source.info, await surveyPoints(source, options));
  yield header(plan);
  yield* pointRecords(source, plan.survey, plan.recordBytes, (batch) => recordWriter(batch, plan), options);
}

/** Exact, unless a class above 31 rules out the point format that goes with GeoTIFF keys. */
export function estimateLasSize(info: PointInfo, count: number): number {
  const plan = planOf(info, { ...EMPTY_SURVEY, count });
  return header(plan).length + count * plan.recordBytes;
}

/** LAS 1.4. Coordinates that came from LAS keep their integers, scale and offset. The source is read twice. */
export function writeLas(source: PointSource, options: ReadOptions = {}): ReadableStream<Uint8Array> {
  return streamOf(lasChunks(source, options));
}
