import shader from '../../../shaders/ops/points/bin.wgsl';
import '../../base/disposable';
import { extentOf } from '../../base/vec3';
import type { Gpu } from '../../gpu/gpu';
import { exclusiveScan } from '../../gpu/scan';
import { createLattice } from '../../model/lattice';
import type { Cancellable } from '../../tree/source';
import { boundsOfChunk, type PointChunk, PointCloud } from './cloud';
import { bindPoints } from './quantiser';

const BINS_ACROSS = 128;
const JUMP_SAMPLING = 4096;
/** A smaller chunk is voxelised within the GPU's caches in any order. */
const MIN_RECORDS = 2 ** 20;

/** What a kernel that includes shaders/ops/points/bin-cell.wgsl must be run with. Null if the chunk is in scan order. */
export async function binningOf(gpu: Gpu, chunk: PointChunk): Promise<ReturnType<typeof bindPoints>> {
  const bounds = boundsOfChunk(chunk);
  const binSize = bounds ? extentOf(bounds) / (BINS_ACROSS - 1) : 0;
  const bound = bounds && binSize > 1e-30 && binSize < 1e30 && bindPoints(chunk, createLattice(binSize, bounds.min));
  if (!bound) return null;
  using jumps = gpu.zeroed(4);
  const samples = Math.ceil(chunk.records / JUMP_SAMPLING);
  gpu.forEach(shader, 'countJumps', samples, { ...bound.resources, jumps }, bound.constants);
  return new Uint32Array(await gpu.read(jumps))[0] < samples / 2 ? null : bound;
}

async function binChunk(gpu: Gpu, chunk: PointChunk, stack: DisposableStack): Promise<PointChunk> {
  const bound = await binningOf(gpu, chunk);
  if (!bound) return chunk;
  const constants = { ...bound.constants, HAS_ATTRIBUTES: Number(Boolean(chunk.attributes)) };
  using bins = gpu.zeroed(BINS_ACROSS ** 3 * 4);
  gpu.forEach(shader, 'countPoints', chunk.records, { ...bound.resources, bins }, constants);
  using total = exclusiveScan(gpu, bins, BINS_ACROSS ** 3);
  const positions = stack.use(gpu.allocate(chunk.positions.size));
  const attributes = chunk.attributes && stack.use(gpu.allocate(chunk.attributes.size));
  // Without attributes, any buffers will do for the bindings that the kernel then ignores.
  const targets = {
    binnedPositions: positions,
    attributes: chunk.attributes ?? chunk.positions,
    binnedAttributes: attributes ?? total,
  };
  gpu.forEach(shader, 'movePoints', chunk.records, { ...bound.resources, ...targets, bins }, constants);
  return { ...chunk, positions, attributes, origin: undefined, hidden: undefined };
}

/**
 * The same points with neighbours stored together, which makes voxelising them again and again several times faster.
 * Chunks that are in scan order already are shared, not copied. Record numbers are lost, so the result serves
 * topologies and channels but not point grids.
 */
export async function binnedCloud(
  gpu: Gpu,
  cloud: PointCloud,
  { signal, minRecords = MIN_RECORDS }: Cancellable & { readonly minRecords?: number } = {},
): Promise<PointCloud> {
  using stack = new DisposableStack();
  const held = stack.use(cloud.share());
  const chunks: PointChunk[] = [];
  for (const chunk of held.chunks) {
    signal?.throwIfAborted();
    chunks.push(chunk.records < minRecords ? chunk : await binChunk(gpu, chunk, stack));
  }
  if (chunks.some((chunk, index) => chunk !== held.chunks[index])) await gpu.idle();
  return new PointCloud({ ...held, chunks, withHidden: undefined });
}
