import { type Axis, type Box, mapBox, vec3, type Vec3, ZERO } from '../../base/vec3';

/** The uniform of shaders/tree/channels/index-map.wgsl. */
export type IndexMap = Readonly<Record<'start' | 'base' | 'phase' | 'whole' | 'high' | 'low', Vec3>>;

const WORD = 2 ** 32;

const fractionWord = (value: number) => Math.floor((value - Math.floor(value)) * WORD) % WORD;

/** Maps `start + n` to `floor(first + n * slope)`. */
export function indexMap(start: Vec3, first: Vec3, slope: Vec3): IndexMap {
  return {
    start,
    base: vec3((axis) => Math.floor(first[axis])),
    phase: vec3((axis) => fractionWord(first[axis])),
    whole: vec3((axis) => Math.floor(slope[axis])),
    high: vec3((axis) => fractionWord(slope[axis])),
    low: vec3((axis) => fractionWord(slope[axis] * WORD)),
  };
}

export function translation(offset: Vec3): IndexMap {
  return indexMap(ZERO, offset, [1, 1, 1]);
}

/** Maps the indices of a box to `floor((index + phase) / factor)`. */
export function division(bounds: Box | null, factor: Vec3, phase: Vec3 = ZERO): IndexMap {
  const start = bounds?.min ?? ZERO;
  // The half keeps every quotient further from a whole number than the rounded slope can err.
  const first = vec3((axis) => (start[axis] + phase[axis] + 0.5) / factor[axis]);
  const slope = vec3((axis) => 1 / factor[axis]);
  return indexMap(start, first, slope);
}

export function slopeOf({ whole, high, low }: IndexMap, axis: Axis): number {
  return whole[axis] + (high[axis] + low[axis] / WORD) / WORD;
}

/** Exactly what the kernels compute, but without wrapping. */
function mapAxis({ start, base, phase, whole, high, low }: IndexMap, index: number, axis: Axis): number {
  const steps = index - start[axis];
  const scaled = (word: Vec3) => BigInt(steps) * BigInt(word[axis]);
  const fraction = scaled(high) + (scaled(low) >> 32n) + BigInt(phase[axis]);
  return base[axis] + steps * whole[axis] + Number(fraction >> 32n);
}

export function mappedBox(map: IndexMap, box: Box): Box {
  return mapBox(box, (index, axis) => mapAxis(map, index, axis));
}
