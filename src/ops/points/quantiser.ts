import { AXES, type Axis, type Box } from '../../base/vec3';
import type { Lattice } from '../../model/lattice';
import { type PointChunk, toWorld } from './cloud';

export const FORMATS = { f32: 0, f64: 1, i32: 2 };

const floats = new Float64Array(2);
const floatWords = new Uint32Array(floats.buffer);
const single = new Float32Array(floats.buffer);

export function float64Pair(first: number, second: number): number[] {
  floats[0] = first;
  floats[1] = second;
  return [floatWords[0], floatWords[1], floatWords[2], floatWords[3]];
}

/** A coordinate in the middle of the chunk that the kernel can subtract before it loses precision to float32. */
function centreOf(chunk: PointChunk, { min, max }: Box, axis: Axis) {
  const middle = min[axis] / 2 + max[axis] / 2;
  if (chunk.format === 'i32') {
    const whole = Math.ceil(middle);
    return {
      bits: whole >>> 0,
      world: toWorld(chunk, whole, axis),
      unit: 0,
      unitSize: chunk.scale[axis],
      truncation: 0,
    };
  }
  if (chunk.format === 'f32') {
    single[0] = middle;
    // A GPU may flush subnormal numbers to zero.
    return { bits: floatWords[0], world: single[0], unit: 0, unitSize: 1, truncation: 2 ** -124 };
  }
  // Fine enough to spread the chunk over 30 bits, but no finer than its coordinates are.
  const finest = Math.max((max[axis] - middle) * 2 ** -29, Math.max(-min[axis], max[axis]) * 2 ** -51, 2 ** -900);
  const unit = Math.ceil(Math.log2(finest));
  const units = Math.round(middle / 2 ** unit);
  return { bits: units >>> 0, world: units * 2 ** unit, unit, unitSize: 2 ** unit, truncation: 2 ** unit };
}

function estimateFor(chunk: PointChunk, bounds: Box, lattice: Lattice, axis: Axis) {
  const inverse = 1 / lattice.voxelSize[axis];
  const { bits, world, unit, unitSize, truncation } = centreOf(chunk, bounds, axis);
  const position = (world - lattice.anchor[axis]) * inverse + 0.5;
  const voxel = Math.floor(position);
  const largest = Math.max(-bounds.min[axis], bounds.max[axis]) * Math.abs(chunk.scale[axis]);
  const float64Noise = (largest + Math.abs(chunk.offset[axis]) + Math.abs(lattice.anchor[axis])) * 2 ** -49;
  const slack = 2 ** -19 + (float64Noise + truncation) * inverse;
  const perUnit = unitSize * inverse;
  const reach = (bounds.max[axis] - bounds.min[axis]) * Math.abs(chunk.scale[axis]) * inverse;
  // Where float32 could not hold the estimate, a slack of a whole voxel sends every point down the exact path.
  const usable = reach < 2 ** 28 && slack < 1 && Math.abs(perUnit) < 2 ** 100;
  return {
    bits,
    unit,
    voxel: (voxel - lattice.shift[axis]) | 0,
    fraction: position - voxel,
    perUnit: usable ? perUnit : 0,
    slack: usable ? slack : 1,
  };
}

/** What a kernel that includes shaders/ops/points/points.wgsl must be run with. Null if the chunk has no points. */
export function bindPoints(chunk: PointChunk, lattice: Lattice) {
  const bounds = chunk.storedBounds;
  if (!bounds) return null;
  const estimates = AXES.map((axis) => estimateFor(chunk, bounds, lattice, axis));
  const uniform = {
    count: chunk.records,
    skipMark: chunk.skipMark ?? 0,
    hasSkipMark: chunk.skipMark !== undefined,
    firstRecord: chunk.firstRecord,
    colorScale: chunk.colorScale,
    centre: estimates.map(({ bits }) => bits),
    centreVoxel: estimates.map(({ voxel }) => voxel),
    centreFraction: estimates.map(({ fraction }) => fraction),
    voxelsPerUnit: estimates.map(({ perUnit }) => perUnit),
    slack: estimates.map(({ slack }) => slack),
    unit: estimates.map(({ unit }) => unit),
    shift: lattice.shift,
    anchorAndInverse: AXES.map((axis) => float64Pair(lattice.anchor[axis], 1 / lattice.voxelSize[axis])),
    scaleAndOffset: AXES.map((axis) => float64Pair(chunk.scale[axis], chunk.offset[axis])),
  };
  return { resources: { chunk: uniform, positions: chunk.positions }, constants: { FORMAT: FORMATS[chunk.format] } };
}

export type BoundPoints = NonNullable<ReturnType<typeof bindPoints>>['resources'];
