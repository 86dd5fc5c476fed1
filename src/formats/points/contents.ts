import { NO_COLOR } from '../../model/channel';
import type { NumberType, PackedRole, PointAttribute } from '../../model/point-attribute';
import type { PointFeed, Tally } from '../../model/point-feed';
import { type ColumnRange, labelsOf, NO_VALUES, widenedRange } from '../../model/point-labels';
import type { CoordinateSystem, ReadOptions } from '../../model/points';
import type { Column } from '../decode/scalars';
import { storableIn } from '../decode/transcode';
import { type Origin, PACKED_COLUMNS, type Transfer, valuesIn, vectorsOf } from './encode';

export const COLORS = ['red', 'green', 'blue'] as const;
export const isColorRole = (role?: PackedRole) => COLORS.some((color) => color === role);

export interface Tallied {
  readonly feed: PointFeed;
  readonly tally: Tally;
}

export async function tallied(feeds: readonly PointFeed[], options: ReadOptions): Promise<Tallied[]> {
  const all = [];
  for (const feed of feeds) all.push({ feed, tally: await feed.tally(options) });
  return all;
}

export const totalOf = (parts: readonly Tallied[]) => parts.reduce((sum, { tally }) => sum + tally.count, 0);
export const hasColor = (parts: readonly Tallied[]) => parts.some(({ feed }) => feed.info.hasColor || feed.isPainted);

/** The coordinate system, if those that have one agree on it. */
export function agreedSystem(parts: readonly Tallied[]): CoordinateSystem | undefined {
  const systems = parts.flatMap(({ feed }) => feed.info.crs ?? []);
  return new Set(systems.map((system) => JSON.stringify(system))).size === 1 ? systems[0] : undefined;
}

/** One value of a written record, other than its position and colour. */
export interface Field {
  readonly name: string;
  readonly role?: PackedRole;
  /** Holds the values of every feed. Text is numbered by `labels`. */
  readonly type: NumberType;
  readonly labels?: readonly string[];
  readonly from: ReadonlyMap<PointFeed, Origin>;
}

/** What a feed has. Its intensity and class come from the packed words wherever those hold them. */
function offersOf({ feed: { info }, tally }: Tallied, keepsRoles: boolean) {
  const { attributes = [] } = info;
  const listed = (attribute: PointAttribute) => ({ ...attribute, origin: { attribute: attribute.name } as Origin });
  if (keepsRoles) return attributes.map(listed);
  const usual = (role: 'intensity' | 'classification', type: NumberType, isWide: boolean) => {
    const attribute = attributes.find((candidate) => candidate.role === role);
    if (attribute && isWide) return { ...listed(attribute), name: role };
    return {
      name: role,
      role,
      type: attribute?.type.match(/^u(8|16)/) ? attribute.type : type,
      origin: { packed: role },
    };
  };
  return [
    ...(info.hasIntensity ? [usual('intensity', 'f32', false)] : []),
    ...(info.hasClassification ? [usual('classification', 'u16', tally.hasWideClasses)] : []),
    ...attributes.filter(({ role }) => !role).map(listed),
  ];
}

/** Every field of any feed, each once. @param keepsRoles Colours, intensity and class stay as their file has them. */
export async function fieldsOf(parts: readonly Tallied[], options: ReadOptions, keepsRoles = false): Promise<Field[]> {
  const groups = new Map<string, (ReturnType<typeof offersOf>[number] & { feed: PointFeed })[]>();
  for (const part of parts) {
    for (const offer of offersOf(part, keepsRoles)) {
      const key = JSON.stringify([offer.name, offer.role]);
      groups.set(key, [...(groups.get(key) ?? []), { ...offer, feed: part.feed }]);
    }
  }
  const fields: Field[] = [];
  for (const offers of groups.values()) {
    const [{ name, role, type }] = offers;
    const columns = offers.flatMap(({ feed, origin }) =>
      'attribute' in origin ? [{ source: feed, name: origin.attribute }] : [],
    );
    const labels = offers.some((offer) => offer.type === 'text') ? await labelsOf(columns, options) : undefined;
    const from = new Map(offers.map(({ feed, origin }) => [feed, { ...origin, labels }]));
    const common = type !== 'text' && offers.every((offer) => offer.type === type) ? type : 'f64';
    fields.push({ name, role, type: labels ? 'i32' : common === 'f16' ? 'f32' : common, labels, from });
  }
  return fields;
}

/** The range of each of these fields in one feed, from one pass over its points. */
export async function rangesIn(feed: PointFeed, fields: readonly Field[], { signal }: ReadOptions) {
  const ranges = new Map<Field, ColumnRange>();
  const origins = fields.flatMap((field) => {
    const origin = field.from.get(feed);
    if (origin && field.labels) ranges.set(field, widenedRange(NO_VALUES, [0, field.labels.length - 1]));
    return origin && !field.labels ? [{ field, origin }] : [];
  });
  const names = origins.flatMap(({ origin }) => ('attribute' in origin ? origin.attribute : []));
  for await (const { attributes, columns = [] } of origins.length > 0 ? feed.batches({ signal, columns: names }) : []) {
    for (const { field, origin } of origins) {
      const packed = 'packed' in origin && attributes ? valuesIn(attributes, PACKED_COLUMNS[origin.packed]) : [];
      const values = 'attribute' in origin ? columns[names.indexOf(origin.attribute)].values : packed;
      ranges.set(field, widenedRange(ranges.get(field) ?? NO_VALUES, values));
    }
  }
  return ranges;
}

/** Whether a column holds such values. One with a scale may round them. */
export function holds(column: Pick<Column, 'type' | 'mask' | 'meaning'>, { min, max, isWhole } = NO_VALUES): boolean {
  const [low, high] = storableIn(column).map((stored) => stored * (column.meaning?.scale ?? 1));
  return min >= low && max <= high && (isWhole || column.type.startsWith('f') || column.meaning !== undefined);
}

/** A feed that lacks the field has no value for it, which in an integer is zero. */
export function transferOf(feed: PointFeed, { from }: Field, to: Column): Transfer[] {
  const origin = from.get(feed) ?? (to.type.startsWith('f') ? { constant: NaN } : undefined);
  return origin ? [{ from: origin, to }] : [];
}

/** Where the feed's vectors go, among the columns of some fields. */
export function vectorColumns(feed: PointFeed, placed: readonly (readonly [Field | undefined, Column])[]) {
  const isFrom = (origin: Origin | undefined, name: string) =>
    origin && 'attribute' in origin && origin.attribute === name;
  return vectorsOf(feed, (name) => placed.find(([field]) => isFrom(field?.from.get(feed), name))?.[1]);
}

/** Takes values from 0 to `brightest` into a colour of 8 or 16 bits. */
export function colorColumn(column: Column, brightest: 255 | 65535): Column {
  if (brightest === storableIn(column)[1]) return column;
  // The high byte gives back an 8-bit colour whether it was widened by 256 or by 257.
  return { ...column, meaning: brightest === 255 ? { scale: 1 / 257, base: 0 } : { scale: 256, base: 127.5 } };
}

/** Painted points that had no colour are otherwise as grey as their voxels. */
export function colorTransfers({ feed, tally }: Tallied, columns: readonly Column[]): Transfer[] {
  return columns.flatMap((column, part): Transfer[] => {
    if (feed.info.hasColor)
      return [{ from: { packed: COLORS[part] }, to: colorColumn(column, tally.hasEightBitColor ? 255 : 65535) }];
    return feed.isPainted ? [{ from: { constant: NO_COLOR & 255 }, to: colorColumn(column, 255) }] : [];
  });
}

/** Names that a format can hold, none twice. */
export function namer(clean: (name: string, suffix: string) => string, taken: readonly string[]) {
  const used = new Set(taken.map((name) => name.toLowerCase()));
  return (wanted: string): string => {
    let name = clean(wanted, '');
    for (let copy = 2; used.has(name.toLowerCase()); copy++) name = clean(wanted, `_${copy}`);
    used.add(name.toLowerCase());
    return name;
  };
}

/** A file of points whose size is known, and which can be written any number of times. */
export interface PlannedFile {
  readonly count: number;
  readonly size: number;
  /** What the format cannot hold as it was. */
  readonly losses: readonly string[];
  chunks(options: ReadOptions): AsyncGenerator<Uint8Array>;
}

export type PointWriter = (feeds: readonly PointFeed[], options: ReadOptions) => Promise<PlannedFile>;
