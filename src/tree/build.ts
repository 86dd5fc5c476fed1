import { CapacityError } from '../base/errors';
import { formatCount } from '../base/format';
import type { Box } from '../base/vec3';
import type { Gpu } from '../gpu/gpu';
import { findCandidates } from './candidates';
import { leafListSource } from './leaf-list';
import { linkNodes } from './link';
import { measureTree } from './measure';
import { type Cancellable, markPass, type VoxelSource } from './source';
import { Topology } from './topology';

function checkIndexRange({ min, max }: Box): void {
  const outside = [...min, ...max].find((index) => !(index >= -(2 ** 31) && index < 2 ** 31));
  if (outside === undefined) return;
  throw new CapacityError(
    `Voxel index ${formatCount(outside)} is outside the 32-bit range. Use a larger voxel size or an origin nearer the data.`,
    // An index falls with the size itself, where memory falls with its cube.
    (Math.abs(outside) / 2 ** 31) ** 3 || Infinity,
  );
}

/**
 * The one way to make a topology. The source sets bits level by level and prefix sums rank them, which gives NanoVDB's
 * order with no sort, and with scratch for nodes only.
 */
export async function buildTopology(gpu: Gpu, source: VoxelSource, options: Cancellable = {}): Promise<Topology> {
  const { bounds } = source;
  const { signal } = options;
  signal?.throwIfAborted();
  if (!bounds) return Topology.empty(gpu);
  checkIndexRange(bounds);

  using candidates = await findCandidates(gpu, source, bounds, options);
  using tree = candidates && (await linkNodes(gpu, source, candidates));
  signal?.throwIfAborted();
  if (!tree) return Topology.empty(gpu);

  if (source.fill) source.fill(tree);
  else await source.mark(markPass('voxels', tree.leaves, tree.root, { lowers: tree.lowers }));
  const topology = await measureTree(gpu, tree);
  return topology ?? (await buildTopology(gpu, leafListSource(gpu, [{ ...tree, bounds }]), options));
}
