import clip from '../../../shaders/tree/sets/clip.wgsl';
import packFlags from '../../../shaders/tree/sets/pack-flags.wgsl';
import prune from '../../../shaders/tree/sets/prune.wgsl';
import { type Box, intersectionOfBoxes } from '../../base/vec3';
import type { OwnedBuffer } from '../../gpu/buffer';
import type { Gpu } from '../../gpu/gpu';
import type { Constants } from '../../gpu/kernel';
import type { Resources, Shader } from '../../gpu/shader';
import { buildTopology } from '../build';
import { leafListSource } from '../leaf-list';
import type { Cancellable } from '../source';
import { LEAF_BYTES, Topology } from '../topology';

/** A shader that includes shaders/tree/sets/filter.wgsl, and its own resources. */
export interface VoxelFilter {
  readonly shader: Shader;
  readonly resources: Resources;
  readonly constants?: Constants;
  /** Of a thread, which has a slab of 64 voxels. The default allows one look-up for each. */
  readonly steps?: number;
  readonly total?: number;
}

export async function filterTopology(
  gpu: Gpu,
  source: Topology,
  filter: VoxelFilter,
  options: Cancellable,
): Promise<Topology> {
  const { leafCount, bounds } = source;
  using kept = gpu.allocate(leafCount * LEAF_BYTES);
  const resources = { ...filter.resources, ...source.bind('source'), kept, filtering: { leafCount } };
  const { steps = 64, total } = filter;
  gpu.forEach(filter.shader, 'filterSlabs', { count: leafCount * 8, steps, total }, resources, filter.constants);
  return await buildTopology(gpu, leafListSource(gpu, [{ leaves: kept, leafCount, bounds }]), options);
}

/** The voxels whose indices lie in the box. */
export async function clipTopology(gpu: Gpu, source: Topology, box: Box, options: Cancellable): Promise<Topology> {
  const inside = intersectionOfBoxes(source.bounds, box);
  if (!inside) return Topology.empty(gpu);
  return filterTopology(
    gpu,
    source,
    { shader: clip, resources: { params: { boxMin: inside.min, boxMax: inside.max } }, steps: 1 },
    options,
  );
}

const FLAGS_PER_UPLOAD = 2 ** 26;

function asFlagBytes(flags: ArrayLike<number | boolean>): Uint8Array {
  if (flags instanceof Uint8Array) return flags;
  const bytes = new Uint8Array(flags.length);
  for (let at = 0; at < flags.length; at++) bytes[at] = +Boolean(flags[at]);
  return bytes;
}

/** Sets a bit of `mask` for each byte that is not zero. */
async function uploadFlags(gpu: Gpu, bytes: Uint8Array, mask: OwnedBuffer): Promise<void> {
  for (let first = 0; first < bytes.length; first += FLAGS_PER_UPLOAD) {
    const part = bytes.subarray(first, first + FLAGS_PER_UPLOAD);
    const [words, whole] = [Math.ceil(part.length / 32), part.length & ~31];
    using flags = gpu.allocate(words * 32);
    const tail = new Uint8Array(words * 32 - whole);
    tail.set(part.subarray(whole));
    gpu.write(flags, whole, tail);
    await gpu.upload(flags, 0, part.subarray(0, whole));
    gpu.forEach(packFlags, 'packFlags', words, { params: { firstWord: first / 32, words }, flags, mask });
  }
}

/** The voxels whose entry, by rank, is not zero. */
export async function pruneTopology(
  gpu: Gpu,
  source: Topology,
  keep: ArrayLike<number | boolean>,
  options: Cancellable,
): Promise<Topology> {
  using mask = gpu.allocate(Math.ceil(keep.length / 32) * 4);
  await uploadFlags(gpu, asFlagBytes(keep), mask);
  return await filterTopology(gpu, source, { shader: prune, resources: { mask }, steps: 4 }, options);
}
