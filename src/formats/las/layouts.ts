import { dequal } from 'dequal/lite';
import { CapacityError } from '../../base/errors';
import { quote } from '../../base/naming';
import type { PointFeed } from '../../model/point-feed';
import { type ColumnRange, NO_VALUES, widenedRange } from '../../model/point-labels';
import type { ReadOptions } from '../../model/points';
import { plainName } from '../decode/fields';
import { type Column, SCALAR_BYTES } from '../decode/scalars';
import { storableIn } from '../decode/transcode';
import {
  agreedSystem,
  colorColumn,
  COLORS,
  colorTransfers,
  type Field,
  fieldsOf,
  hasColor,
  holds,
  namer,
  rangesIn,
  type Tallied,
  transferOf,
  vectorColumns,
} from '../points/contents';
import { type Encoding, type Transfer, vectorsOf } from '../points/encode';
import {
  describeExtraBytes,
  fieldsOfRecord,
  type LasField,
  type LasShape,
  MAX_NAME_BYTES,
  positionColumns,
  RECORD_BYTES,
} from './fields';
import { type LasFile, lasFileOf } from './points';
import { prefersGeoKeys } from './projection';
import type { Quantisation } from './quantisation';

const MAX_UINT16 = 65535;
/** For each point format without colour, the least that adds it. */
const WITH_COLOR: Partial<Record<number, number>> = { 0: 2, 1: 3, 4: 5, 6: 7, 9: 10 };
const FULLEST = { legacy: 3, extended: 8 };

/** The records of a file, and how each feed's points become them. */
export interface LasLayout {
  readonly shape: LasShape;
  readonly encodings: readonly Encoding[];
  readonly losses: readonly string[];
}

const shapeOf = ({ header: { version, pointFormat, recordBytes, records } }: LasFile): LasShape => ({
  version,
  pointFormat,
  recordBytes,
  extraBytes: records.extraBytes,
});
const colorsOf = (shape: LasShape) => COLORS.flatMap((color) => fieldsOfRecord(shape).named(color) ?? []);

/** Extra bytes are alike if their fields are: descriptions also state each file's own least and greatest values. */
export function haveOneLayout(feeds: readonly PointFeed[]): boolean {
  const layouts = feeds.map((feed) => {
    const file = feed.blocks && lasFileOf(feed);
    return file && [...file.columns.attributes];
  });
  return layouts.every((layout) => layout && dequal(layout, layouts[0]));
}

/** The sources' own records. Paint adds colour to a point format without it. */
export function ownLayout(parts: readonly Tallied[], file: LasFile, quantisation: Quantisation): LasLayout {
  const own = shapeOf(file);
  const pointFormat = (hasColor(parts) && WITH_COLOR[own.pointFormat]) || own.pointFormat;
  const added = RECORD_BYTES[pointFormat] - RECORD_BYTES[own.pointFormat];
  const recordBytes = own.recordBytes + added;
  const shape = { ...own, pointFormat, recordBytes, version: added > 0 && own.version < '1.2' ? '1.2' : own.version };
  const colors = colorsOf(shape);
  const isEightBit = added === 0 && parts.every(({ tally }) => tally.hasEightBitColor);
  const byte = (offset: number, stride: number): Column => ({ type: 'u8', offset, stride });
  const spread = Array.from({ length: added && own.recordBytes }, (_, at): Transfer => ({
    from: { stored: byte(at, own.recordBytes) },
    to: byte(at < colors[0].offset ? at : at + added, recordBytes),
  }));
  const encodings = parts.map((part): Encoding => {
    const { header, columns } = lasFileOf(part.feed) ?? file;
    const recolors = added > 0 || part.tally.hasEightBitColor !== isEightBit;
    return {
      recordBytes,
      passesRecords: added === 0,
      stored: columns,
      position: positionColumns(recordBytes, quantisation),
      keepsPositions: dequal([header.scale, header.offset], [quantisation.scale, quantisation.offset]),
      transfers: [...spread, ...(recolors ? colorTransfers(part, colors) : [])],
      vectors: vectorsOf(part.feed, (name) => fieldsOfRecord(shape).extras.find((field) => field.name === name)),
      paint: colors.map((column) => (isEightBit ? column : colorColumn(column, 255))),
    };
  });
  return { shape, encodings, losses: [] };
}

const standardOf = (pointFormat: number) =>
  fieldsOfRecord({ version: '1.4', pointFormat, recordBytes: RECORD_BYTES[pointFormat] }).standard;

/** CloudCompare's `scalar_GpsTime` is `gps_time`, and PDAL's `ScanAngleRank` is `scan_angle`. */
function placeOf(standard: readonly LasField[], { name, role }: Field): LasField | undefined {
  const plain = role ?? plainName(name).replace(/^scalar|(?<=scanangle)rank$/g, '');
  return standard.find((field) => !COLORS.some((color) => color === field.name) && plainName(field.name) === plain);
}

/** LAS has 16 bits. Shares of 1 fill them, fractions are rounded, and a range that does not fit is stretched over them. */
function intensityColumn(column: Column, range: ColumnRange): Column {
  const areShares = range.min >= 0 && range.max <= 1;
  if (holds(column, { ...range, isWhole: range.isWhole || !areShares })) return column;
  const [low, high] = areShares ? [0, 1] : [range.min, range.max];
  return { ...column, meaning: { scale: (high - low) / MAX_UINT16, base: low } };
}

/** Only a field whose type leaves it open whether it fits its place costs a pass over the points. */
async function rangesOf({ feed }: Tallied, fields: readonly Field[], options: ReadOptions) {
  const places = [FULLEST.legacy, FULLEST.extended].map(standardOf);
  const typed = (field: Field) => ({
    ...widenedRange(NO_VALUES, storableIn(field)),
    isWhole: !field.type.startsWith('f'),
  });
  const isOpen = (field: Field) =>
    places.some((standard) => {
      const place = placeOf(standard, field);
      return place && !holds(place, typed(field));
    });
  return rangesIn(feed, fields.filter(isOpen), options);
}

function shortName(name: string, suffix: string): string {
  const { read } = new TextEncoder().encodeInto(name, new Uint8Array(MAX_NAME_BYTES - 1 - suffix.length));
  return name.slice(0, read) + suffix;
}

/** LAS 1.4 in the least point format that has the points' fields. Any others, and values that do not fit, are extra bytes. */
export async function generalLayout(
  parts: readonly Tallied[],
  quantisation: Quantisation,
  options: ReadOptions,
): Promise<LasLayout> {
  const fields = await fieldsOf(parts, options);
  const ranges: Map<Field, ColumnRange>[] = [];
  for (const part of parts) ranges.push(await rangesOf(part, fields, options));
  const fits = (field: Field, place?: LasField) =>
    place !== undefined && ranges.every((found) => holds(place, found.get(field)));
  const [legacy, extended] = [FULLEST.legacy, FULLEST.extended].map(standardOf);
  const has = (name: string) => fields.some((field) => placeOf(extended, field)?.name === name);
  const isLegacy =
    prefersGeoKeys(agreedSystem(parts)) &&
    parts.reduce((sum, { tally }) => sum + tally.count, 0) < 2 ** 32 &&
    fields.every((field) => fits(field, placeOf(legacy, field)) || !fits(field, placeOf(extended, field)));
  const pointFormat = isLegacy
    ? Number(has('gps_time')) + 2 * Number(hasColor(parts))
    : has('nir')
      ? 8
      : 6 + Number(hasColor(parts));

  const standard = standardOf(pointFormat);
  const places = new Map<Field, string>();
  for (const field of fields) {
    const place = placeOf(standard, field);
    if (place && (field.role || fits(field, place)) && ![...places.values()].includes(place.name))
      places.set(field, place.name);
  }
  const extras = fields.filter((field) => !places.has(field) || !fits(field, placeOf(standard, field)));
  const name = namer(shortName, ['x', 'y', 'z', ...standard.map((field) => field.name)]);
  const described = extras.map((field) => ({
    ...field,
    name: name(placeOf(standard, field) ? `source_${field.name}` : field.name),
  }));
  const recordBytes = extras.reduce((sum, { type }) => sum + SCALAR_BYTES[type], RECORD_BYTES[pointFormat]);
  const extraBytes = describeExtraBytes(described);
  if (extraBytes.length > MAX_UINT16)
    throw new CapacityError(`LAS cannot describe the ${extras.length} attributes of these points. Write PLY.`);
  const shape = { version: '1.4', pointFormat, recordBytes, extraBytes };
  const record = fieldsOfRecord(shape);
  const colors = colorsOf(shape);

  const encodings = parts.map((part, index): Encoding => {
    const { feed } = part;
    const transfers = record.standard.flatMap((column): Transfer[] => {
      const field = fields.find((candidate) => places.get(candidate) === column.name);
      const from = field?.from.get(feed);
      if (!field || !from)
        return /^(return_number|number_of_returns)$/.test(column.name) ? [{ from: { constant: 1 }, to: column }] : [];
      return [
        {
          from,
          to: field.role === 'intensity' ? intensityColumn(column, ranges[index].get(field) ?? NO_VALUES) : column,
        },
      ];
    });
    return {
      recordBytes,
      stored: lasFileOf(feed)?.columns,
      position: positionColumns(recordBytes, quantisation),
      transfers: [
        ...transfers,
        ...colorTransfers(part, colors),
        ...extras.flatMap((field, at) => transferOf(feed, field, record.extras[at])),
      ],
      vectors: vectorColumns(
        feed,
        extras.map((field, at) => [field, record.extras[at]] as const),
      ),
      paint: colors.map((column) => colorColumn(column, 255)),
    };
  });
  const losses = [
    ...described
      .filter((field) => placeOf(standard, { ...field, name: extras[described.indexOf(field)].name }))
      .map(
        (field) =>
          `LAS cannot hold these values in their usual field, so they are in the extra bytes ${quote(field.name)}.`,
      ),
    ...fields.flatMap(({ name: field, labels }) =>
      labels
        ? `LAS holds no text, so ${quote(field)} is numbered from 0: ${labels.slice(0, 20).map(quote).join(', ')}${labels.length > 20 ? ', …' : ''}.`
        : [],
    ),
  ];
  return { shape, encodings, losses };
}
