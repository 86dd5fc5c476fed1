import { AXES, type Axis, type Box } from '../../../base/vec3';
import type { Lattice } from '../../../model/lattice';
import { type PointChunk, toWorld } from '../../../ops/points/cloud';
import { float64Pair } from '../../../ops/points/quantiser';
import type { PointGridEncoding } from './encodings';

const WORD = 2 ** 32;

function fractionOf(value: number): number {
  return value - Math.floor(value);
}

/** The power of two in which the kernel counts a float coordinate: as fine as 31 bits allow. */
function unitOf({ format }: PointChunk, { min, max }: Box, axis: Axis): number {
  const largest = Math.max(-min[axis], max[axis]);
  if (format === 'i32') return 0;
  const finest =
    format === 'f32' ? largest * 2 ** -30 : Math.max((max[axis] - min[axis]) * 2 ** -31, largest * 2 ** -51);
  return Math.max(Math.ceil(Math.log2(finest)), -100);
}

function estimateFor(chunk: PointChunk, bounds: Box, lattice: Lattice, axis: Axis, largestCode: number) {
  const inverse = 1 / lattice.voxelSize[axis];
  const unit = unitOf(chunk, bounds, axis);
  const firstUnit = Math.floor(bounds.min[axis] / 2 ** unit);
  const first = toWorld(chunk, firstUnit * 2 ** unit, axis);
  const voxelsPerUnit = 2 ** unit * chunk.scale[axis] * inverse;
  // Only the fraction matters. Scaling before the floor keeps the low bits of a small negative step.
  const scaled = (voxelsPerUnit % 1) * WORD;
  const largest = Math.max(-bounds.min[axis], bounds.max[axis]) * Math.abs(chunk.scale[axis]);
  const float64Noise = (largest + Math.abs(chunk.offset[axis]) + Math.abs(lattice.anchor[axis])) * inverse * 2 ** -48;
  const truncation = chunk.format === 'i32' ? 0 : 2 * voxelsPerUnit;
  const marginFor = (error: number) => Math.min(Math.ceil((error + 2 ** -29) * largestCode * WORD), WORD - 1);
  return {
    unit,
    firstUnit: firstUnit >>> 0,
    perUnitHigh: Math.floor(scaled) >>> 0,
    perUnitLow: Math.min(Math.floor(fractionOf(scaled) * WORD), WORD - 1),
    firstPlace: Math.floor(fractionOf((first - lattice.anchor[axis]) * inverse + 0.5) * WORD) >>> 0,
    margin: marginFor(float64Noise + truncation),
    wholeMargin: marginFor(float64Noise),
  };
}

/** The `encoder` uniform of shaders/formats/nvdb/point-grid/encode.wgsl, for a chunk that has points. */
export function encoderFor(chunk: PointChunk, bounds: Box, lattice: Lattice, encoding: PointGridEncoding) {
  const largestCode = encoding === 'voxel16' ? 0xffff : 0xff;
  const estimates = AXES.map((axis) => estimateFor(chunk, bounds, lattice, axis, largestCode));
  return {
    firstUnit: estimates.map(({ firstUnit }) => firstUnit),
    unitsPerFloat32: estimates.map(({ unit }) => 2 ** -unit),
    unit: estimates.map(({ unit }) => unit),
    perUnitHigh: estimates.map(({ perUnitHigh }) => perUnitHigh),
    perUnitLow: estimates.map(({ perUnitLow }) => perUnitLow),
    firstPlace: estimates.map(({ firstPlace }) => firstPlace),
    margin: estimates.map(({ margin }) => margin),
    wholeMargin: estimates.map(({ wholeMargin }) => wholeMargin),
    originAndInverse: AXES.map((axis) => float64Pair(lattice.origin[axis], Math.fround(1 / lattice.voxelSize[axis]))),
    shiftAndLargestCode: AXES.map((axis) => float64Pair(lattice.shift[axis] + 0, largestCode)),
  };
}
