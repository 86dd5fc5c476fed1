import clip from '../../../shaders/tree/sets/clip.wgsl';
import prune from '../../../shaders/tree/sets/prune.wgsl';
import { InputError } from '../../base/errors';
import { formatCount } from '../../base/format';
import { type Box, intersectionOfBoxes } from '../../base/vec3';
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

function packedBits(flags: ArrayLike<number | boolean>): Int32Array {
  const words = new Int32Array(Math.ceil(flags.length / 32));
  for (let word = 0; word < words.length; word++) {
    const end = Math.min(word * 32 + 32, flags.length);
    let bits = 0;
    // Without a branch, which a scattered mask would defeat.
    for (let at = word * 32; at < end; at++) bits |= +Boolean(flags[at]) << at;
    words[word] = bits;
  }
  return words;
}

/** The voxels whose entry, by rank, is not zero. */
export async function pruneTopology(
  gpu: Gpu,
  source: Topology,
  keep: ArrayLike<number | boolean>,
  options: Cancellable,
): Promise<Topology> {
  if (keep.length !== source.voxelCount) {
    throw new InputError(
      `The mask has ${formatCount(keep.length)} entries for ${formatCount(source.voxelCount)} voxels.`,
    );
  }
  using mask = gpu.holding(packedBits(keep));
  return await filterTopology(gpu, source, { shader: prune, resources: { mask }, steps: 4 }, options);
}
