import { dequal } from 'dequal/lite';
import { quote } from '../../base/naming';
import { isWideInteger } from '../../model/point-attribute';
import type { ByRole } from '../../model/point-batch';
import type { PointFeed } from '../../model/point-feed';
import { isExact, NO_VALUES, widenedRange } from '../../model/point-labels';
import type { CoordinateSystem, ReadOptions } from '../../model/points';
import { findRoles } from '../decode/fields';
import { type Column, SCALAR_BYTES, type ScalarType } from '../decode/scalars';
import { lasFileOf } from '../las/points';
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
  type PointWriter,
  rangesIn,
  type Tallied,
  tallied,
  totalOf,
  transferOf,
  vectorColumns,
} from '../points/contents';
import { encodedRecords, type Encoding } from '../points/encode';
import { sourceWriter } from '../points/export';
import { TYPE_NAMES } from './header';
import { type PlyFile, plyFileOf } from './points';

const AXIS_NAMES = ['x', 'y', 'z'] as const;

interface Property {
  readonly name: string;
  readonly type: ScalarType;
  /** Absent for a coordinate, and for a colour that is made of the packed one. */
  readonly field?: Field;
}

interface Layout {
  readonly properties: readonly Property[];
  readonly roles: ByRole<Property>;
  /** The file whose properties these are. */
  readonly own?: PlyFile;
}

/** Comments are short and ASCII, as many parsers demand. */
function comments(key: string, text = ''): string[] {
  const plain = text.replace(/\s+/g, ' ').replace(/[^ -~]|end_header/g, '?');
  return (plain.match(/.{1,200}/g) ?? []).map((part) => `comment ${key} ${part}`);
}

/** PLY has no field for a coordinate system. */
function crsComments({ epsg, name, wkt, horizontalUnit }: CoordinateSystem = {}): string[] {
  return Object.entries({ crs: epsg ? `EPSG:${epsg}` : name, unit: horizontalUnit, wkt }).flatMap(([key, text]) =>
    comments(key, text),
  );
}

const cleanName = (name: string, suffix: string) => name.replace(/[^!-~]/g, '_') + suffix;
const colorProperties = (name: (wanted: string) => string) =>
  COLORS.map((color): Property => ({ name: name(color), type: 'u8' }));
const rolesOf = (names: readonly string[], properties: readonly Property[]) =>
  Object.fromEntries(names.map((name, at) => [name, properties[at]]));

/** The narrowest of the usual types that holds every class. */
async function classType(parts: readonly Tallied[], field: Field, options: ReadOptions): Promise<ScalarType> {
  if (field.type === 'u8' || field.labels) return field.type;
  let range = NO_VALUES;
  for (const { feed } of parts) {
    const { min, max, isWhole } = (await rangesIn(feed, [field], options)).get(field) ?? NO_VALUES;
    range = widenedRange({ ...range, isWhole: range.isWhole && isWhole }, min <= max ? [min, max] : []);
  }
  return (['u8', 'i32'] as const).find((type) => holds({ type }, range)) ?? 'f64';
}

async function usualLayout(parts: readonly Tallied[], options: ReadOptions): Promise<Layout> {
  const isFloat32 = parts.every(({ tally }) => tally.count === 0 || tally.storage?.format === 'f32');
  const name = namer(cleanName, []);
  const properties = [
    ...AXIS_NAMES.map((axis): Property => ({ name: name(axis), type: isFloat32 ? 'f32' : 'f64' })),
    ...(hasColor(parts) ? colorProperties(name) : []),
  ];
  const roles = rolesOf([...AXIS_NAMES, ...COLORS], properties);
  for (const field of await fieldsOf(parts, options)) {
    // Most readers know no integers of 64 bits.
    const usual = field.role === 'intensity' ? 'f32' : field.type.endsWith('64') ? 'f64' : field.type;
    properties.push({
      name: name(field.name),
      type: field.role === 'classification' ? await classType(parts, field, options) : usual,
      field,
    });
  }
  return { properties, roles };
}

/** The properties of the sources' own files, in their order, and then any that have been added. */
async function ownLayout(parts: readonly Tallied[], own: PlyFile, options: ReadOptions): Promise<Layout> {
  const scalars = own.properties.filter(({ lengthType }) => !lengthType);
  const found = findRoles(scalars);
  const isMoved = parts.some(({ feed }) => feed.placedBy !== undefined);
  const fields = await fieldsOf(parts, options, true);
  const properties = scalars.map((scalar): Property => {
    const isAxis = AXIS_NAMES.some((axis) => found[axis] === scalar);
    const type =
      isAxis && (isMoved || !scalar.type.startsWith('f')) ? 'f64' : scalar.type === 'f16' ? 'f32' : scalar.type;
    return { name: scalar.name, type, field: isAxis ? undefined : fields.shift() };
  });
  const roles = Object.fromEntries(
    Object.entries(found).map(([role, scalar]) => [role, properties[scalars.indexOf(scalar)]]),
  );
  const name = namer(
    cleanName,
    scalars.map((scalar) => scalar.name),
  );
  const colors = hasColor(parts) && !found.red ? colorProperties(name) : [];
  const added = fields.map((field) => ({ name: name(field.name), type: field.type, field }));
  return { properties: [...properties, ...colors, ...added], roles: { ...rolesOf(COLORS, colors), ...roles }, own };
}

/** Takes 0 to 255 into a colour as this feed's file stores it. */
function paintColumn(column: Column, { feed, tally }: Tallied): Column {
  const range = plyFileOf(feed)?.colorRange ?? 'integer';
  const [black, white] =
    range === 'open' ? [0, 1] : range === 'integer' ? [0, tally.hasEightBitColor ? 255 : 65535] : range;
  const scale = 255 / (white - black);
  return { ...column, meaning: { scale, base: -black * scale } };
}

function encodingOf(part: Tallied, { properties, roles, own }: Layout): Encoding {
  const { feed } = part;
  const recordBytes = properties.reduce((sum, { type }) => sum + SCALAR_BYTES[type], 0);
  let end = 0;
  const columns = new Map(
    properties.map((property): [Property | undefined, Column] => {
      const { type } = property;
      return [property, { type, offset: (end += SCALAR_BYTES[type]) - SCALAR_BYTES[type], stride: recordBytes }];
    }),
  );
  const [position, colors] = [AXIS_NAMES, COLORS].map((names) =>
    names.flatMap((role) => columns.get(roles[role]) ?? []),
  );
  const hasOwnColors = roles.red?.field !== undefined;
  const paint = colors.map((column) => (hasOwnColors ? paintColumn(column, part) : colorColumn(column, 255)));
  const vectors = vectorColumns(
    feed,
    Array.from(columns, ([property, column]) => [property?.field, column] as const),
  );
  const typesOf = (list: readonly Pick<Property, 'type'>[]) => list.map(({ type }) => type);
  if (own && feed.blocks && dequal(typesOf(own.properties), typesOf(properties))) {
    const stored = { position, attributes: new Map() };
    return { recordBytes, position, paint, vectors, transfers: [], passesRecords: true, keepsPositions: true, stored };
  }
  const transfers = [
    ...(hasOwnColors ? [] : colorTransfers(part, colors)),
    ...[...columns].flatMap(([property, column]) => (property?.field ? transferOf(feed, property.field, column) : [])),
  ];
  return { recordBytes, position, paint, vectors, transfers, stored: lasFileOf(feed)?.columns };
}

function lossesOf({ feed, tally }: Tallied, { own }: Layout): string[] {
  const { name, attributes = [] } = feed.info;
  const lists = plyFileOf(feed)?.properties.filter(({ lengthType }) => lengthType) ?? [];
  const isDeep =
    !own && !tally.hasEightBitColor && attributes.some(({ role, type }) => role === 'red' && type === 'u16');
  return [
    ...lists.map((list) => `${name}: This file leaves out the list ${quote(list.name)} of its points.`),
    ...(isDeep && lasFileOf(feed) ? [`${name}: This file has 8 of the 16 bits of its colours.`] : []),
  ];
}

async function roundedIntegers({ feed }: Tallied, { properties }: Layout, options: ReadOptions): Promise<string[]> {
  const wide = properties.flatMap(({ type, field }) =>
    type === 'f64' && field && isWideInteger(field.type) ? field : [],
  );
  return [...(await rangesIn(feed, wide, options))]
    .filter(([, range]) => !isExact(range))
    .map(([{ name }]) => `${feed.info.name}: This file has ${quote(name)} as doubles, which round its largest values.`);
}

/** Binary PLY with exact coordinates. Points that all came from like PLY files keep those files' properties. */
export const planPly: PointWriter = async (feeds: readonly PointFeed[], options) => {
  const parts = await tallied(feeds, options);
  const [own, ...others] = feeds.map(plyFileOf);
  const isOwn = own && others.every((other) => dequal(other, own));
  const layout = await (isOwn ? ownLayout(parts, own, options) : usualLayout(parts, options));
  const count = totalOf(parts);
  const losses: string[] = [];
  for (const part of parts) losses.push(...lossesOf(part, layout), ...(await roundedIntegers(part, layout, options)));
  const lines = [
    'ply',
    'format binary_little_endian 1.0',
    'comment generated by Voxleaf',
    ...crsComments(agreedSystem(parts)),
    ...layout.properties.flatMap(
      ({ name, field }) => field?.labels?.flatMap((label, at) => comments(`label ${name} ${at}`, label)) ?? [],
    ),
    `element vertex ${count}`,
    ...layout.properties.map(({ type, name }) => `property ${TYPE_NAMES[type][0]} ${name}`),
    'end_header\n',
  ];
  // The reader gives a character for each byte of a name.
  const header = Uint8Array.from(lines.join('\n'), (character) => character.charCodeAt(0));
  const encoded = parts.map((part) => ({ feed: part.feed, encoding: encodingOf(part, layout) }));
  return {
    count,
    size: header.length + count * (encoded[0]?.encoding.recordBytes ?? 0),
    losses,
    async *chunks(reading) {
      yield header.slice();
      yield* encodedRecords(encoded, reading);
    },
  };
};

export const writePly = sourceWriter(planPly);
