import { parseXml, XmlElement } from '@rgrove/parse-xml';
import { InputError } from '../../base/errors';
import { quote } from '../../base/naming';
import { vec3 } from '../../base/vec3';
import type { ColorRange, Role } from '../../model/point-batch';
import type { Pose } from '../decode/pose';

/** How the values of one byte stream are stored: floats, or unsigned integers that count from `minimum`. */
export interface Encoding {
  readonly isFloat: boolean;
  readonly bits: number;
  readonly minimum: number;
  readonly scale: number;
  readonly offset: number;
}

/** The fields that flag a record's values as meaningless, with the values that each concerns. */
export const FLAGS = {
  invalidPosition: ['x'],
  invalidColor: ['red', 'green', 'blue'],
  invalidIntensity: ['intensity'],
} as const;
export type Flag = keyof typeof FLAGS;

/** The fields of a normal, which is stored in the scan's own frame. */
export const NORMAL = ['normalX', 'normalY', 'normalZ'];

export interface Field extends Encoding {
  /** A spherical scan has range, azimuth and elevation as its x, y and z. */
  readonly role?: Role | Flag;
  readonly name: string;
  /** Its position among the byte streams of each packet. */
  readonly stream: number;
}

export interface Scan {
  readonly records: number;
  /** Where its binary section starts in the file. */
  readonly fileOffset: number;
  /** The coordinates come first, and each flag after the values that it concerns. */
  readonly fields: readonly Field[];
  /** The fields that are read only when they are asked for. */
  readonly others: readonly Field[];
  readonly spherical: boolean;
  readonly pose?: Pose;
  readonly colorRange?: ColorRange;
}

const CARTESIAN = {
  cartesianX: 'x',
  cartesianY: 'y',
  cartesianZ: 'z',
  cartesianInvalidState: 'invalidPosition',
} as const;
const SPHERICAL = {
  sphericalRange: 'x',
  sphericalAzimuth: 'y',
  sphericalElevation: 'z',
  sphericalInvalidState: 'invalidPosition',
} as const;
const ATTRIBUTES = {
  colorRed: 'red',
  colorGreen: 'green',
  colorBlue: 'blue',
  intensity: 'intensity',
  classification: 'classification',
  isColorInvalid: 'invalidColor',
  isIntensityInvalid: 'invalidIntensity',
} as const;

const damaged = (cause: string) => new InputError(`its E57 description is damaged: ${cause}`);
const childrenOf = (parent?: XmlElement) => parent?.children.filter((node) => node instanceof XmlElement) ?? [];
const child = (parent: XmlElement | undefined, name: string) => childrenOf(parent).find((node) => node.name === name);

function finite(text: string | undefined, fallback: number): number {
  const value = text === undefined ? fallback : Number(text);
  if (!Number.isFinite(value)) throw damaged(`${quote(text ?? '')} is not a number`);
  return value;
}

/** An empty element stands for zero. */
function valueOf(node: XmlElement | undefined): number {
  return finite(node?.text, 0) * finite(node?.attributes.scale, 1) + finite(node?.attributes.offset, 0);
}

function encodingOf({ name, attributes }: XmlElement): Encoding {
  const { type, precision, minimum = `${-(2n ** 63n)}`, maximum = `${2n ** 63n - 1n}` } = attributes;
  if (type === 'Float')
    return { isFloat: true, bits: precision === 'single' ? 32 : 64, minimum: 0, scale: 1, offset: 0 };
  const isInteger =
    type?.endsWith('Integer') && [minimum, maximum].every((limit) => /^\s*[+-]?\d{1,19}\s*$/.test(limit));
  const span = isInteger ? BigInt(maximum) - BigInt(minimum) : -1n;
  if (span < 0 || span >= 2n ** 64n) throw damaged(`${quote(name)} is not a number field`);
  const bits = span > 0 ? span.toString(2).length : 0;
  return {
    isFloat: false,
    bits,
    minimum: Number(minimum),
    scale: finite(attributes.scale, 1),
    offset: finite(attributes.offset, 0),
  };
}

/** Every field that is not a group has a byte stream, in the order of the document. */
function streamsOf(group: XmlElement | undefined): XmlElement[] {
  return childrenOf(group).flatMap((node) =>
    /^(Structure|Vector)$/.test(node.attributes.type) ? streamsOf(node) : [node],
  );
}

function poseOf(pose: XmlElement | undefined): Pose | undefined {
  const [w, x, y, z] = ['w', 'x', 'y', 'z'].map((name) => valueOf(child(child(pose, 'rotation'), name)));
  const origin = vec3((axis) => valueOf(child(child(pose, 'translation'), 'xyz'[axis])));
  if ([x, y, z, ...origin].every((value) => value === 0)) return undefined;
  const s = 2 / (w * w + x * x + y * y + z * z || 1);
  const axes = [
    [1 - s * (y * y + z * z), s * (x * y + w * z), s * (x * z - w * y)],
    [s * (x * y - w * z), 1 - s * (x * x + z * z), s * (y * z + w * x)],
    [s * (x * z + w * y), s * (y * z - w * x), 1 - s * (x * x + y * y)],
  ] as const;
  return { axes, origin };
}

function colorRangeOf(limits: XmlElement | undefined, red: XmlElement): ColorRange {
  const { type, minimum, maximum } = red.attributes;
  const ranges = [
    [valueOf(child(limits, 'colorRedMinimum')), valueOf(child(limits, 'colorRedMaximum'))],
    [Number(minimum ?? 0), Number(maximum)],
  ];
  const [black, white] = ranges.find(([low, high]) => high > low && high <= 2 ** 32) ?? [0, type === 'Float' ? 1 : 255];
  // Converted LAS files carry 8-bit colour in 16-bit fields, too.
  return black === 0 && white === 65535 ? 'integer' : [black, white];
}

function describeScan(scan: XmlElement, index: number): Scan {
  const points = child(scan, 'points');
  const records = finite(points?.attributes.recordCount, 0);
  const fileOffset = finite(points?.attributes.fileOffset, 0);
  if (![records, fileOffset].every((value) => Number.isSafeInteger(value) && value >= 0))
    throw damaged(`scan ${index + 1} has no valid size`);
  const streams = streamsOf(child(points, 'prototype'));
  const find = (name: string) => streams.findIndex((node) => node.name.replace(/^las:/, '') === name);
  const coordinates = [CARTESIAN, SPHERICAL].find((names) =>
    Object.keys(names)
      .slice(0, 3)
      .every((name) => find(name) >= 0),
  );
  if (!coordinates && records > 0)
    throw new InputError(`scan ${index + 1} has neither Cartesian nor spherical coordinates`);

  const fields = Object.entries({ ...coordinates, ...ATTRIBUTES }).flatMap(([name, role]) => {
    const stream = find(name);
    return stream < 0 ? [] : [{ role, name: role, stream, ...encodingOf(streams[stream]) }];
  });
  const others = streams.flatMap((node, stream) =>
    /Float|Integer/.test(node.attributes.type) && !fields.some((field) => field.stream === stream)
      ? [{ name: node.name.replace(/^\w+:/, ''), stream, ...encodingOf(node) }]
      : [],
  );
  const red: XmlElement | undefined = streams[find('colorRed')];
  const colorRange = red && colorRangeOf(child(scan, 'colorLimits'), red);
  return {
    records,
    fileOffset,
    fields,
    others,
    spherical: coordinates === SPHERICAL,
    pose: poseOf(child(scan, 'pose')),
    colorRange,
  };
}

export function describeScans(xml: string): { scans: Scan[]; coordinateMetadata: string } {
  try {
    const root = parseXml(xml.replace(/\0+$/, ''), { ignoreUndefinedEntities: true }).root ?? undefined;
    const scans = childrenOf(child(root, 'data3D')).map(describeScan);
    return {
      scans: scans.filter((scan) => scan.records > 0),
      coordinateMetadata: child(root, 'coordinateMetadata')?.text.trim() ?? '',
    };
  } catch (error) {
    throw error instanceof InputError ? error : damaged('it is not well-formed XML');
  }
}
