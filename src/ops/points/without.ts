import skippedShader from '../../../shaders/ops/points/skipped.wgsl';
import shader, { POINTS_PER_THREAD } from '../../../shaders/ops/points/without.wgsl';
import '../../base/disposable';
import { InputError } from '../../base/errors';
import { type Box, vec3 } from '../../base/vec3';
import type { OwnedBuffer } from '../../gpu/buffer';
import type { Gpu } from '../../gpu/gpu';
import { createLattice } from '../../model/lattice';
import type { Cancellable } from '../../tree/source';
import { type PointChunk, PointCloud } from './cloud';
import { bindPoints } from './quantiser';

const SURVEY_BYTES = shader.structs.Survey.size;
const ANY_LATTICE = createLattice(1);
/** As the high word of either float type. */
const NAN_BITS = 0x7fffffff;

/** For kernels that read points without placing them. */
export const bindUnplaced = (chunk: PointChunk) => bindPoints(chunk, ANY_LATTICE);

// Sets of a chunk's records have a bit for each, as in shaders/ops/points/record-bits.wgsl.
const wordsFor = ({ records }: PointChunk) => Math.ceil(records / 32);
export const noRecords = (gpu: Gpu, chunk: PointChunk) => gpu.zeroed(wordsFor(chunk) * 4);
export const hasRecord = (bits: Uint32Array, record: number) => ((bits[record >>> 5] >>> record) & 1) !== 0;

export function hiddenRecords(gpu: Gpu, chunk: PointChunk): OwnedBuffer {
  const bits = new Uint32Array(wordsFor(chunk));
  for (const part of chunk.hidden ?? []) for (const record of part) bits[record >>> 5] |= 1 << record;
  return gpu.holding(bits);
}

/** The records that are no points. Bits past the last record may be anything. */
export function skippedRecords(gpu: Gpu, chunk: PointChunk): OwnedBuffer {
  const points = bindUnplaced(chunk);
  if (!points) return gpu.holding(new Uint32Array(wordsFor(chunk)).fill(~0));
  using removed = noRecords(gpu, chunk);
  gpu.forEach(skippedShader, 'markSkipped', chunk.records, { ...points.resources, removed }, points.constants);
  return removed.share();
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
  throw new InputError(`${info.name}: its x coordinates span all 32-bit integers, so it cannot be filtered.`);
}

/** How many points the chunk has without these records, how many it loses, and the exact bounds of the rest. */
export async function surveyChunk(gpu: Gpu, chunk: PointChunk, removed: OwnedBuffer) {
  const { records, format } = chunk;
  const points = bindUnplaced(chunk);
  if (!points) return { kept: 0, dropped: 0, storedBounds: null };
  using survey = gpu.zeroed(SURVEY_BYTES);
  const resources = { ...points.resources, removed, survey };
  for (const LOW_WORDS of format === 'f64' ? [0, 1] : [0]) {
    const constants = { ...points.constants, LOW_WORDS };
    const work = { count: Math.ceil(records / POINTS_PER_THREAD), steps: POINTS_PER_THREAD };
    gpu.forEach(shader, 'surveyPoints', work, resources, constants);
  }
  const words = new Uint32Array(await gpu.read(survey));
  const [kept, dropped] = words;
  return { kept, dropped, storedBounds: kept > 0 ? boundsOfKeys(format, words.subarray(2)) : null };
}

async function filterChunk(gpu: Gpu, chunk: PointChunk, removed: OwnedBuffer | undefined, stack: DisposableStack) {
  const { records, format } = chunk;
  const points = bindUnplaced(chunk);
  if (!points || !removed) return { chunk, dropped: 0 };
  // Even a chunk that loses nothing needs new bounds: it may share its old ones with a neighbour that does.
  const { dropped, storedBounds } = await surveyChunk(gpu, chunk, removed);
  if (!storedBounds || dropped === 0) return { chunk: { ...chunk, storedBounds }, dropped };

  const skipMark = format === 'i32' ? skipMarkFor(chunk, storedBounds) : undefined;
  const filtered = stack.use(gpu.allocate(chunk.positions.size));
  gpu.copy({ buffer: chunk.positions }, filtered);
  const params = { mark: skipMark ?? NAN_BITS };
  gpu.forEach(shader, 'markDropped', records, { ...points.resources, removed, filtered, params }, points.constants);
  return { chunk: { ...chunk, positions: filtered, storedBounds, skipMark }, dropped };
}

/** The cloud with some records as skipped ones, so that the rest keep their record numbers. */
export async function withoutRecords(
  gpu: Gpu,
  cloud: PointCloud,
  removedIn: (chunk: PointChunk) => Promise<OwnedBuffer | undefined>,
  { signal }: Cancellable,
): Promise<PointCloud> {
  using stack = new DisposableStack();
  const held = stack.use(cloud.share());
  const chunks: PointChunk[] = [];
  let { skipped } = held;
  for (const whole of held.chunks) {
    signal?.throwIfAborted();
    using removed = await removedIn(whole);
    const { chunk, dropped } = await filterChunk(gpu, whole, removed, stack);
    chunks.push(chunk);
    skipped += dropped;
  }
  return new PointCloud({ ...held, chunks, skipped }, held.firstRecord);
}

/** The cloud less what its files withhold, which stays within reach as `withHidden`. */
export async function withoutHidden(gpu: Gpu, cloud: PointCloud, options: Cancellable): Promise<PointCloud> {
  if (!cloud.chunks.some(({ hidden }) => hidden)) return cloud.share();
  using withHidden = cloud.share();
  using shown = await withoutRecords(gpu, withHidden, async (chunk) => hiddenRecords(gpu, chunk), options);
  return new PointCloud({ ...shown, withHidden }, shown.firstRecord);
}
