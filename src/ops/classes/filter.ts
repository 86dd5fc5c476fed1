import countShader from '../../../shaders/ops/classes/count.wgsl';
import filterShader, { POINTS_PER_THREAD } from '../../../shaders/ops/classes/filter.wgsl';
import '../../base/disposable';
import { InputError } from '../../base/errors';
import { type Box, vec3 } from '../../base/vec3';
import type { OwnedBuffer } from '../../gpu/buffer';
import type { Gpu } from '../../gpu/gpu';
import { createLattice } from '../../model/lattice';
import { countItems } from '../../tree/channels/histogram';
import type { Cancellable } from '../../tree/source';
import { type PointChunk, PointCloud } from '../points/cloud';
import { eachChunk } from '../points/each-chunk';
import { bindPoints } from '../points/quantiser';

export type ClassFilter = { readonly keep: readonly number[] } | { readonly drop: readonly number[] };

const CLASSES = 2 ** 16;
const SURVEY_BYTES = filterShader.structs.Survey.size;
/** These kernels read points without placing them. */
const ANY_LATTICE = createLattice(1);
/** As the high word of either float type. */
const NAN_BITS = 0x7fffffff;

function classBits(filter: ClassFilter): Uint32Array {
  const [named, others] = 'keep' in filter ? [filter.keep, 0] : [filter.drop, ~0];
  const bits = new Uint32Array(CLASSES / 32).fill(others);
  for (const label of new Set(named)) {
    if (!Number.isInteger(label) || label < 0 || label >= CLASSES)
      throw new InputError(`A class is a whole number from 0 to ${CLASSES - 1}, not ${label}.`);
    bits[label >>> 5] ^= 1 << label;
  }
  return bits;
}

function coordinateOfKey(format: PointChunk['format'], high: number, low: number): number {
  if (format === 'i32') return high ^ (1 << 31);
  const flip = ~high >> 31;
  const view = new DataView(new ArrayBuffer(8));
  view.setInt32(0, high ^ (flip | (1 << 31)));
  view.setInt32(4, low ^ flip);
  return format === 'f32' ? view.getFloat32(0) : view.getFloat64(0);
}

function boundsOfKeys(format: PointChunk['format'], keys: Uint32Array): Box {
  return {
    min: vec3((axis) => coordinateOfKey(format, ~keys[axis], ~keys[axis + 6])),
    max: vec3((axis) => coordinateOfKey(format, keys[axis + 3], keys[axis + 9])),
  };
}

/** Integers have no NaN, so a skipped record takes an x that no point has. */
function skipMarkFor({ info, skipMark }: PointChunk, kept: Box): number {
  const mark = skipMark ?? [-(2 ** 31), 2 ** 31 - 1].find((x) => x < kept.min[0] || x > kept.max[0]);
  if (mark !== undefined) return mark;
  throw new InputError(`${info.name}: its x coordinates span all 32-bit integers, so it cannot be filtered by class.`);
}

async function filterChunk(gpu: Gpu, chunk: PointChunk, keptClasses: OwnedBuffer, stack: DisposableStack) {
  const { attributes, records, format } = chunk;
  const points = chunk.info.hasClassification && bindPoints(chunk, ANY_LATTICE);
  if (!points || !attributes) return { chunk, dropped: 0 };
  using survey = gpu.zeroed(SURVEY_BYTES);
  const resources = { ...points.resources, attributes, keptClasses, survey };
  for (const LOW_WORDS of format === 'f64' ? [0, 1] : [0]) {
    const constants = { ...points.constants, LOW_WORDS };
    const work = { count: Math.ceil(records / POINTS_PER_THREAD), steps: POINTS_PER_THREAD };
    gpu.forEach(filterShader, 'surveyPoints', work, resources, constants);
  }
  const words = new Uint32Array(await gpu.read(survey));
  const [kept, dropped] = words;
  // Even a chunk that loses nothing needs new bounds: it may share its old ones with a neighbour that does.
  const storedBounds = kept > 0 ? boundsOfKeys(format, words.subarray(2)) : null;
  if (!storedBounds || dropped === 0) return { chunk: { ...chunk, storedBounds }, dropped };

  const skipMark = format === 'i32' ? skipMarkFor(chunk, storedBounds) : undefined;
  const filtered = stack.use(gpu.allocate(chunk.positions.size));
  gpu.copy({ buffer: chunk.positions }, filtered);
  const params = { mark: skipMark ?? NAN_BITS };
  gpu.forEach(filterShader, 'markDropped', records, { ...resources, filtered, params }, points.constants);
  return { chunk: { ...chunk, positions: filtered, storedBounds, skipMark }, dropped };
}

/**
 * The cloud with the points of other classes as skipped records, so that the rest keep their record numbers. A source
 * without classes stays whole.
 */
export async function filterClasses(
  gpu: Gpu,
  cloud: PointCloud,
  options: ClassFilter & Cancellable,
): Promise<PointCloud> {
  using stack = new DisposableStack();
  const held = stack.use(cloud.share());
  const keptClasses = stack.use(gpu.holding(classBits(options)));
  const chunks: PointChunk[] = [];
  let { skipped } = held;
  for (const whole of held.chunks) {
    options.signal?.throwIfAborted();
    const { chunk, dropped } = await filterChunk(gpu, whole, keptClasses, stack);
    chunks.push(chunk);
    skipped += dropped;
  }
  return new PointCloud({ ...held, chunks, skipped }, held.chunks[0]?.firstRecord);
}

/** How many points each class has, from the lowest class up. */
export async function countClasses(gpu: Gpu, cloud: PointCloud): Promise<Map<number, number>> {
  using bins = gpu.zeroed(CLASSES * 4);
  eachChunk(cloud, ANY_LATTICE, ({ info, attributes, records }, resources, constants) => {
    if (info.hasClassification && attributes)
      countItems(gpu, countShader, records, { ...resources, attributes, bins }, constants);
  });
  return new Map([...new Uint32Array(await gpu.read(bins)).entries()].filter(([, points]) => points > 0));
}
