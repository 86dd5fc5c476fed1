import { viewOf } from '../../base/binary';
import type { Vec3 } from '../../base/vec3';
import type { ByRole } from '../../model/point-batch';
import { ByteWriter } from '../bytes/byte-writer';
import type { DeclaredField } from '../decode/attributes';
import { type Column, SCALAR_BYTES, type ScalarType } from '../decode/scalars';

export type LasField = Column & Omit<DeclaredField, 'type'>;

/** The least record length of each point format. */
export const RECORD_BYTES = [20, 28, 26, 34, 57, 63, 30, 36, 38, 59, 67];
export const FIRST_EXTENDED_FORMAT = 6;
const DESCRIPTOR_BYTES = 192;
const DESCRIPTOR_AT = { type: 2, options: 3, name: 4, missing: 40, scale: 112, base: 136 };
const DESCRIPTOR_OPTIONS = { missing: 1, scale: 8, base: 16 };
export const MAX_NAME_BYTES = 32;
/** Numbered from 1. Two further rounds of ten are pairs and triples of them. */
const EXTRA_TYPES: readonly ScalarType[] = ['u8', 'i8', 'u16', 'i16', 'u32', 'i32', 'u64', 'i64', 'f32', 'f64'];

type Placed = Omit<LasField, 'stride'>;

const field = (name: string, type: ScalarType, offset: number, rest?: Partial<Placed>) => ({
  name,
  type,
  offset,
  ...rest,
});
const bits = (name: string, offset: number, mask: number) => field(name, 'u8', offset, { mask });
const MEASURE = { semantic: 'plain' } as const;

/** @param hasFlags From LAS 1.1 on, three flags lie above the class. */
const legacyFields = (hasFlags: boolean): Placed[] => [
  bits('return_number', 14, 7),
  bits('number_of_returns', 14, 56),
  bits('scan_direction_flag', 14, 64),
  bits('edge_of_flight_line', 14, 128),
  bits('classification', 15, hasFlags ? 31 : 255),
  ...(hasFlags ? [bits('synthetic', 15, 32), bits('key_point', 15, 64), bits('withheld', 15, 128)] : []),
  field('scan_angle', 'i8', 16, MEASURE),
  field('user_data', 'u8', 17),
  field('point_source_id', 'u16', 18),
];

const EXTENDED_FIELDS: readonly Placed[] = [
  bits('return_number', 14, 15),
  bits('number_of_returns', 14, 240),
  bits('synthetic', 15, 1),
  bits('key_point', 15, 2),
  bits('withheld', 15, 4),
  bits('overlap', 15, 8),
  bits('scanner_channel', 15, 48),
  bits('scan_direction_flag', 15, 64),
  bits('edge_of_flight_line', 15, 128),
  field('classification', 'u8', 16),
  field('user_data', 'u8', 17),
  field('scan_angle', 'i16', 18, { meaning: { scale: 0.006, base: 0 } }),
  field('point_source_id', 'u16', 20),
];

/** What may follow the basic record, in this order, and the point formats that have it. */
const GROUPS: readonly { formats: number[]; fields: [string, ScalarType, Partial<Placed>?][] }[] = [
  { formats: [1, 3, 4, 5, 6, 7, 8, 9, 10], fields: [['gps_time', 'f64']] },
  { formats: [2, 3, 5, 7, 8, 10], fields: ['red', 'green', 'blue'].map((name) => [name, 'u16']) },
  { formats: [8, 10], fields: [['nir', 'u16', MEASURE]] },
  {
    formats: [4, 5, 9, 10],
    fields: [
      ['wavepacket_index', 'u8'],
      ['wavepacket_offset', 'u64'],
      ['wavepacket_size', 'u32'],
      ...['return_point_wave_location', 'x_t', 'y_t', 'z_t'].map((name): [string, ScalarType] => [name, 'f32']),
    ],
  },
];

function standardFields(version: string, pointFormat: number): Placed[] {
  const isExtended = pointFormat >= FIRST_EXTENDED_FORMAT;
  let end = isExtended ? 22 : 20;
  return [
    field('intensity', 'u16', 12),
    ...(isExtended ? EXTENDED_FIELDS : legacyFields(version !== '1.0')),
    ...GROUPS.filter(({ formats }) => formats.includes(pointFormat))
      .flatMap(({ fields }) => fields)
      .map(([name, type, rest]) => field(name, type, (end += SCALAR_BYTES[type]) - SCALAR_BYTES[type], rest)),
  ];
}

function meaningOf(view: DataView, type: ScalarType, component: number): Column['meaning'] {
  const has = (option: keyof typeof DESCRIPTOR_OPTIONS) =>
    (view.getUint8(DESCRIPTOR_AT.options) & DESCRIPTOR_OPTIONS[option]) !== 0;
  if (!has('scale') && !has('base') && !has('missing')) return undefined;
  const float = (at: number) => view.getFloat64(at + 8 * component, true);
  const at = DESCRIPTOR_AT.missing + 8 * component;
  const whole = Number(type.startsWith('u') ? view.getBigUint64(at, true) : view.getBigInt64(at, true));
  const missing = { f32: Math.fround(float(DESCRIPTOR_AT.missing)), f64: float(DESCRIPTOR_AT.missing) }[type as string];
  return {
    scale: (has('scale') && float(DESCRIPTOR_AT.scale)) || 1,
    base: has('base') ? float(DESCRIPTOR_AT.base) : 0,
    missing: has('missing') ? (missing ?? whole) : undefined,
  };
}

/** Bytes that no descriptor explains are numbered. */
function extraFields(descriptors: Uint8Array, start: number, recordBytes: number): Placed[] {
  const fields: Placed[] = [];
  let end = start;
  for (let at = 0; at + DESCRIPTOR_BYTES <= descriptors.length; at += DESCRIPTOR_BYTES) {
    const bytes = descriptors.subarray(at, at + DESCRIPTOR_BYTES);
    const code = bytes[DESCRIPTOR_AT.type];
    const type = code === 0 ? 'u8' : EXTRA_TYPES[(code - 1) % 10];
    const count = code === 0 ? bytes[DESCRIPTOR_AT.options] : Math.ceil(code / 10);
    if (code > 30 || end + count * SCALAR_BYTES[type] > recordBytes) break;
    const text = new TextDecoder().decode(bytes.subarray(DESCRIPTOR_AT.name, DESCRIPTOR_AT.name + MAX_NAME_BYTES));
    const name = text.split('\0')[0].trim() || 'extra';
    for (let component = 0; component < count; component++, end += SCALAR_BYTES[type]) {
      const meaning = code === 0 ? undefined : meaningOf(viewOf(bytes), type, component);
      const part = count > 1 && { name: `${name}_${component}`, partOf: name };
      fields.push(field(name, type, end, { meaning, ...part }));
    }
  }
  for (; end < recordBytes; end++) fields.push(field(`extra_byte_${end - start}`, 'u8', end));
  return fields;
}

export function describeExtraBytes(fields: readonly Pick<LasField, 'name' | 'type'>[]): Uint8Array {
  const out = new ByteWriter();
  for (const { name, type } of fields) {
    out.bytes([0, 0, EXTRA_TYPES.indexOf(type) + 1, 0]).text(name, MAX_NAME_BYTES);
    out.append(DESCRIPTOR_BYTES - DESCRIPTOR_AT.name - MAX_NAME_BYTES);
  }
  return out.take();
}

/** What decides where a record's values lie. */
export interface LasShape {
  readonly version: string;
  readonly pointFormat: number;
  readonly recordBytes: number;
  readonly extraBytes?: Uint8Array;
}

/** Every field but the coordinates, under the names that laspy gives them. */
export function fieldsOfRecord({ version, pointFormat, recordBytes, extraBytes = new Uint8Array() }: LasShape) {
  const withStride = (placed: Placed): LasField => ({ ...placed, stride: recordBytes });
  const standard = standardFields(version, pointFormat).map(withStride);
  const named = (name: string) => standard.find((candidate) => candidate.name === name);
  const roles: ByRole<LasField> = Object.fromEntries(
    ['intensity', 'classification', 'red', 'green', 'blue'].flatMap((role) =>
      named(role) ? [[role, named(role)]] : [],
    ),
  );
  const extras = extraFields(extraBytes, RECORD_BYTES[pointFormat], recordBytes).map(withStride);
  return { standard, extras, roles, named };
}

/** With a scale and offset they hold world coordinates, and without them the stored integers. */
export function positionColumns(stride: number, quantisation?: { scale: Vec3; offset: Vec3 }): Column[] {
  return [0, 1, 2].map((axis) => ({
    type: 'i32',
    offset: 4 * axis,
    stride,
    meaning: quantisation && { scale: quantisation.scale[axis], base: quantisation.offset[axis] },
  }));
}
