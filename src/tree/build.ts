import { CapacityError } from '../base/errors';
import { formatCount } from '../base/format';
import type { Box } from '../base/vec3';
import type { OwnedBuffer } from '../gpu/buffer';
import type { Gpu } from '../gpu/gpu';
import { type Candidates, findCandidates } from './candidates';
import { leafListSource } from './leaf-list';
import { MarkedLeaves, type NodeCounts } from './link';
import { measuredTopology, measureTree } from './measure';
import { inNodes, volumeOf } from './root-entries';
import { type Cancellable, markPass, type VoxelSource } from './source';
import { Tally } from './tally';
import { LEAF_BYTES, LOWER_BYTES, rootBytes, Topology, Tree } from './topology';

function checkIndexRange({ min, max }: Box): void {
  const outside = [...min, ...max].find((index) => !(index >= -(2 ** 31) && index < 2 ** 31));
  if (outside === undefined) return;
  throw new CapacityError(
    `Voxel index ${formatCount(outside)} is outside the 32-bit range. Use a larger voxel size or an origin nearer the data.`,
    // An index falls with the size itself, where memory falls with its cube.
    (Math.abs(outside) / 2 ** 31) ** 3 || Infinity,
  );
}

/** Beyond these, a wait costs less than the room for a guess. */
const MAX_GUESSED_LEAVES = 2 ** 20;
const MAX_GUESSED_LOWERS = 2 ** 14;
const MAX_GUESSED_UPPERS = 64;
/** A result keeps the buffers that it was built in unless more than this, and more than half, is spare. */
const SPARE_BYTES = 2 ** 20;

/** Zero where the builder should wait for the true number. */
function guessedLeaves(
  gpu: Gpu,
  { expectedLeaves = Infinity }: VoxelSource,
  bounds: Box,
  candidates: Candidates,
): number {
  const leaves = Math.ceil(Math.min(expectedLeaves, volumeOf(inNodes(bounds, 3))));
  const isSmall =
    leaves <= MAX_GUESSED_LEAVES &&
    candidates.count <= MAX_GUESSED_LOWERS &&
    candidates.tiles.length <= MAX_GUESSED_UPPERS;
  return expectedLeaves < Infinity && isSmall && gpu.hasRoomFor(leaves * LEAF_BYTES + candidates.count * LOWER_BYTES)
    ? leaves
    : 0;
}

function trimmed(gpu: Gpu, tree: Tree, counts: NodeCounts): Tree {
  const fitting = (buffer: OwnedBuffer, size: number) => {
    if (buffer.size - size <= Math.max(size, SPARE_BYTES)) return buffer.share(size);
    const smaller = gpu.allocate(size);
    gpu.copy({ buffer, size }, smaller);
    return smaller;
  };
  using lowers = fitting(tree.lowers, counts.lowerCount * LOWER_BYTES);
  using leaves = fitting(tree.leaves, counts.leafCount * LEAF_BYTES);
  using root = tree.root.share(rootBytes(counts.upperOrigins.length));
  return new Tree({ ...counts, root, lowers, leaves });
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
  if (!candidates) return Topology.empty(gpu);
  using marked = await MarkedLeaves.of(gpu, source, candidates);

  const guess = guessedLeaves(gpu, source, bounds, candidates);
  let room = guess ? marked.roomFor(guess) : marked.countsIn((await Tally.read(marked.tally))[0]);
  for (let isExact = !guess; ; isExact = true) {
    signal?.throwIfAborted();
    if (room.leafCount === 0) return Topology.empty(gpu);
    using tree = marked.link(room);
    if (source.fill) source.fill(tree);
    else await source.mark(markPass('voxels', tree.leaves, tree.root, { lowers: tree.lowers }));
    using tally = measureTree(gpu, tree);
    const [measured, linked] = await Tally.read(tally, ...(isExact ? [] : [marked.tally]));
    signal?.throwIfAborted();
    if (linked) room = marked.countsIn(linked);
    if (room.leafCount === 0 || room.leafCount > tree.leafCount) continue;
    using nodes = trimmed(gpu, tree, room);
    return (
      measuredTopology(nodes, measured) ??
      (await buildTopology(gpu, leafListSource(gpu, [{ ...nodes, bounds }]), options))
    );
  }
}
