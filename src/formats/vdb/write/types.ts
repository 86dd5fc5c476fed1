import { type FileScalar, scalarOf, type Volume } from '../../volume/nodes/volume';

/** One of the types of grid that OpenVDB registers. */
export interface VdbType {
  /** OpenVDB's name for the value, as in `Tree_vec3s_5_4_3`. */
  readonly value: string;
  /** Of the values as the GPU gives them. */
  readonly scalar: FileScalar;
  /** Its arrays hold halves, which OpenVDB widens as it reads. */
  readonly isSavedAsHalf: boolean;
}

type Choices = Partial<Record<FileScalar, readonly [value: string, scalar: FileScalar]>>;

/** For each scalar, the nearest type that holds it exactly, by the number of components. */
const TYPES: Partial<Record<number, Choices>> = {
  1: {
    f16: ['half', 'f32'],
    f32: ['float', 'f32'],
    f64: ['double', 'f64'],
    u8: ['int32', 'i32'],
    i16: ['int32', 'i32'],
    i32: ['int32', 'i32'],
    u32: ['int64', 'i64'],
    i64: ['int64', 'i64'],
    bool: ['bool', 'bool'],
    mask: ['mask', 'mask'],
  },
  3: {
    f16: ['vec3s', 'f32'],
    f32: ['vec3s', 'f32'],
    f64: ['vec3d', 'f64'],
    bool: ['vec3i', 'i32'],
    u8: ['vec3i', 'i32'],
    i16: ['vec3i', 'i32'],
    i32: ['vec3i', 'i32'],
    u32: ['vec3d', 'f64'],
  },
};

export function vdbTypeOf(volume: Volume, wantsHalves = false): VdbType | undefined {
  const choice = TYPES[volume.field.components]?.[scalarOf(volume)];
  if (!choice) return undefined;
  const [value, scalar] = choice;
  const isReal = volume.field.type === 'f32' && (scalar === 'f32' || scalar === 'f64');
  return { value, scalar, isSavedAsHalf: wantsHalves && isReal && value !== 'half' };
}
