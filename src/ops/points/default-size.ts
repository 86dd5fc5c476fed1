import shader from '../../../shaders/ops/points/sample.wgsl';
import { pause } from '../../base/pause';
import { type Box, extentOf } from '../../base/vec3';
import type { Gpu } from '../../gpu/gpu';
import { createLattice, roundSizeUp } from '../../model/lattice';
import type { PointCloud } from './cloud';
import { eachChunk } from './each-chunk';

const SAMPLES = 2 ** 15;
const SAMPLE_NUMBERS = 4;
const PROBES = 127;
const COMPARISONS_PER_TASK = 2 ** 20;
const NEIGHBOURS = 16;
/** A voxel this many times the distance to the last neighbour holds about two points; rounding up adds to that. */
const SIZE_PER_RADIUS = 0.6;
/** Four times the neighbours lie at 2 times the distance on a surface, and at 1.59 times in a volume. */
const VOLUME_SPREAD = 1.76;
/** A handful of points says little about spacing, and should not end up in a voxel or two. */
const FEWEST_VOXELS_ACROSS = 16;

/** World positions, `SAMPLE_NUMBERS` apart, of records chosen by their numbers alone. */
async function samplePoints(gpu: Gpu, cloud: PointCloud): Promise<Float64Array> {
  const stride = Math.ceil(cloud.records / SAMPLES);
  const runs = Math.ceil(cloud.records / stride);
  using samples = gpu.zeroed(runs * SAMPLE_NUMBERS * 8);
  eachChunk(cloud, createLattice(1), (chunk, resources, constants) => {
    const params = { runs, stride, start: chunk.firstRecord - cloud.chunks[0].firstRecord };
    gpu.forEach(shader, 'samplePoints', runs, { ...resources, params, samples }, constants);
  });
  const numbers = new Float64Array(await gpu.read(samples));
  let kept = 0;
  for (let at = 0; at < numbers.length; at += SAMPLE_NUMBERS) {
    if (numbers[at + 3] !== 0) numbers.copyWithin(SAMPLE_NUMBERS * kept++, at, at + SAMPLE_NUMBERS);
  }
  return numbers.subarray(0, kept * SAMPLE_NUMBERS);
}

function coincide(sample: Float64Array, a: number, b: number): boolean {
  return sample[a] === sample[b] && sample[a + 1] === sample[b + 1] && sample[a + 2] === sample[b + 2];
}

interface Neighbour {
  readonly at: number;
  readonly squared: number;
}

/** Keeps the nearest positions in order, each once however often it is repeated. Gives the square to beat. */
function offer(sample: Float64Array, nearest: Neighbour[], at: number, squared: number): number {
  if (!nearest.some((other) => coincide(sample, other.at, at))) {
    nearest.splice(nearest.findLastIndex((other) => other.squared <= squared) + 1, 0, { at, squared });
    nearest.splice(NEIGHBOURS);
  }
  return nearest.length === NEIGHBOURS ? nearest[NEIGHBOURS - 1].squared : Infinity;
}

/** The distances from one point to the nearest other positions. */
function nearestDistances(sample: Float64Array, probe: number): number[] {
  const nearest: Neighbour[] = [];
  let limit = Infinity;
  // Going outwards from the probe meets the neighbours of an ordered scan first, so that few later points qualify.
  for (let step = SAMPLE_NUMBERS; step < sample.length; step += SAMPLE_NUMBERS) {
    const at = probe + step < sample.length ? probe + step : sample.length - step - SAMPLE_NUMBERS;
    const dx = sample[at] - sample[probe];
    if (dx * dx >= limit) continue;
    const dy = sample[at + 1] - sample[probe + 1];
    const dz = sample[at + 2] - sample[probe + 2];
    const squared = dx * dx + dy * dy + dz * dz;
    if (squared < limit && squared > 0) limit = offer(sample, nearest, at, squared);
  }
  return nearest.map(({ squared }) => Math.sqrt(squared));
}

function median(values: number[]): number {
  return values.sort((a, b) => a - b)[values.length >> 1];
}

/** The typical distance to a point's last neighbour in the whole cloud. Medians leave outliers and dense spots out. */
async function typicalRadius(sample: Float64Array, pointCount: number): Promise<number> {
  const count = sample.length / SAMPLE_NUMBERS;
  const places = Array.from(
    { length: PROBES },
    (_, i) => Math.floor(((i * 0.6180339887) % 1) * count) * SAMPLE_NUMBERS,
  );
  const probes: number[][] = [];
  for (const [index, probe] of places.entries()) {
    if (places.findIndex((other) => coincide(sample, other, probe)) < index) continue;
    const distances = nearestDistances(sample, probe);
    if (distances.length > 0) probes.push(distances);
    // All of it in one task would hold up a page for several frames.
    if ((index + 1) % Math.ceil(COMPARISONS_PER_TASK / count) === 0) await pause();
  }
  if (probes.length === 0) return Infinity;
  // Among few points, the farther half may be outliers.
  const radius = median(probes.map((distances) => distances[Math.min(distances.length, count >> 1) - 1]));
  const spread = median(
    probes.map((distances) => distances[distances.length - 1] / distances[(distances.length - 1) >> 2]),
  );
  const share = count / pointCount;
  return radius * (spread < VOLUME_SPREAD ? Math.cbrt(share) : Math.sqrt(share));
}

/** The size nearest `size` at which these bounds have 32-bit indices and float64 can tell the voxels apart. */
export function usableSize(size: number, bounds: Box): number {
  const largest = Math.max(...[...bounds.min, ...bounds.max].map(Math.abs));
  return Math.min(Math.max(size, extentOf(bounds) * 2 ** -30, largest * 2 ** -44, 1e-30), 1e30);
}

/** A round size that puts a few points in each voxel, so that a scanned surface looks solid. */
export async function defaultVoxelSize(gpu: Gpu, cloud: PointCloud): Promise<number> {
  const { bounds, pointCount } = cloud;
  if (!bounds) return 1;
  if (extentOf(bounds) === 0) return roundSizeUp(usableSize(1, bounds));
  const radius = await typicalRadius(await samplePoints(gpu, cloud), pointCount);
  return roundSizeUp(usableSize(Math.min(radius * SIZE_PER_RADIUS, extentOf(bounds) / FEWEST_VOXELS_ACROSS), bounds));
}
