/** NanoVDB's enumerations. In each list, a name's position is its stored code. */

export type Scalar = 'u8' | 'i8' | 'u16' | 'i16' | 'f16' | 'bf16' | 'u32' | 'i32' | 'f32' | 'u64' | 'i64' | 'f64';

export const SCALAR_BYTES: Record<Scalar, number> = {
  u8: 1,
  i8: 1,
  u16: 2,
  i16: 2,
  f16: 2,
  bf16: 2,
  u32: 4,
  i32: 4,
  f32: 4,
  u64: 8,
  i64: 8,
  f64: 8,
};

export interface ValueFormat {
  readonly scalar: Scalar;
  readonly components: number;
}

interface TypeInfo extends ValueFormat {
  /** What NanoVDB's own tools print. */
  readonly label: string;
}

const info = (label: string, scalar: Scalar, components = 1): TypeInfo => ({ label, scalar, components });

/** In order of code, each with the value that its tiles, or a blind block of that type, hold. */
export const TYPE_INFO = {
  Unknown: info('Unknown', 'u8'),
  Float: info('float', 'f32'),
  Double: info('double', 'f64'),
  Int16: info('int16', 'i16'),
  Int32: info('int32', 'i32'),
  Int64: info('int64', 'i64'),
  Vec3f: info('Vec3f', 'f32', 3),
  Vec3d: info('Vec3d', 'f64', 3),
  Mask: info('Mask', 'u8'),
  Half: info('Half', 'f16'),
  UInt32: info('uint32', 'u32'),
  Boolean: info('bool', 'u8'),
  RGBA8: info('RGBA8', 'u8', 4),
  Fp4: info('Float4', 'f32'),
  Fp8: info('Float8', 'f32'),
  Fp16: info('Float16', 'f32'),
  FpN: info('FloatN', 'f32'),
  Vec4f: info('Vec4f', 'f32', 4),
  Vec4d: info('Vec4d', 'f64', 4),
  Index: info('Index', 'u64'),
  OnIndex: info('OnIndex', 'u64'),
  IndexMask: info('IndexMask', 'u64'),
  OnIndexMask: info('OnIndexMask', 'u64'),
  Point: info('PointIndex', 'u64'),
  Vec3u8: info('Vec3u8', 'u8', 3),
  Vec3u16: info('Vec3u16', 'u16', 3),
  UInt8: info('uint8', 'u8'),
} as const;

export type DataType = keyof typeof TYPE_INFO;
export const DATA_TYPES = Object.keys(TYPE_INFO) as readonly DataType[];

const BLIND_ONLY_TYPES = ['Unknown', 'Half', 'Vec3u8', 'Vec3u16'] as const;

/** The types that a tree can have. */
export type GridType = Exclude<DataType, (typeof BLIND_ONLY_TYPES)[number]>;

export function isGridType(type: DataType): type is GridType {
  return !BLIND_ONLY_TYPES.some((name) => name === type);
}

export function isIndexType(type: DataType): boolean {
  return type === 'Index' || type === 'OnIndex' || type === 'IndexMask' || type === 'OnIndexMask';
}

export function valueBytes({ scalar, components }: ValueFormat): number {
  return SCALAR_BYTES[scalar] * components;
}

/** In order of code, each with what NanoVDB's own tools print. */
export const CLASS_LABELS = {
  Unknown: '?',
  LevelSet: 'SDF',
  FogVolume: 'FOG',
  Staggered: 'MAC',
  PointIndex: 'PNTIDX',
  PointData: 'PNTDAT',
  Topology: 'TOPO',
  VoxelVolume: 'VOX',
  IndexGrid: 'INDEX',
  TensorGrid: 'TENSOR',
  VoxelBVH: 'VOXBVH',
} as const;

export type GridClass = keyof typeof CLASS_LABELS;
export const GRID_CLASSES = Object.keys(CLASS_LABELS) as readonly GridClass[];

export const BLIND_CLASSES = ['Unknown', 'IndexArray', 'AttributeArray', 'GridName', 'ChannelArray'] as const;
export type BlindClass = (typeof BLIND_CLASSES)[number];

// prettier-ignore
export const BLIND_SEMANTICS = [
  'Unknown', 'PointPosition', 'PointColor', 'PointNormal', 'PointRadius', 'PointVelocity', 'PointId', 'WorldCoords',
  'GridCoords', 'VoxelCoords', 'LevelSet', 'FogVolume', 'Staggered', 'PointOpacity', 'PointQuat', 'PointScale',
  'PointSH0', 'PointSHN', 'LineId', 'TriangleId', 'GaussianId', 'Range', 'VoxelBVH',
] as const;
export type BlindSemantic = (typeof BLIND_SEMANTICS)[number];

export const CODECS = ['none', 'zip', 'blosc'] as const;
export type Codec = (typeof CODECS)[number];

export const GRID_FLAGS = { longName: 1, bounds: 2, minMax: 4, mean: 8, deviation: 16, breadthFirst: 32 } as const;

/** `NanoVDB0`, `NanoVDB1` and `NanoVDB2` as little-endian words. */
export const MAGIC = { shared: 0x304244566f6e614en, grid: 0x314244566f6e614en, file: 0x324244566f6e614en } as const;

export function packVersion(major: number, minor: number, patch: number): number {
  return major * 2 ** 21 + minor * 2 ** 10 + patch;
}

export function formatVersion(version: number): string {
  return `${version >>> 21}.${(version >>> 10) & 2047}.${version & 1023}`;
}

export const VERSION = packVersion(32, 9, 2);

/** Only the major number tells whether layouts agree. */
export function isCompatibleVersion(version: number): boolean {
  return version >>> 21 === VERSION >>> 21;
}
