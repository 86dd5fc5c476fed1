import shader from '../../shaders/tree/build/split.wgsl';
import { alignUp } from '../base/bytes';
import '../base/disposable';
import { AXES, type Box, moveBox, unionOfBoxes, vec3, type Vec3, ZERO } from '../base/vec3';
import type { Gpu } from '../gpu/gpu';
import type { KernelName } from '../gpu/kernel';
import { packedStructs } from '../gpu/shader';
import { sliceOf } from '../gpu/slice';
import { buildTopology } from './build';
import { inNodes, volumeOf } from './root-entries';
import type { Cancellable, VoxelSource } from './source';
import { LEAF_BYTES, LOWER_BYTES, rootBytes, Topology, UPPER_BYTES } from './topology';

const TILE_BITS = 12;
const MAX_TILES_ACROSS = 4;
const MAX_INDEX = 2 ** 30;
/** So many nodes of any level take a multiple of 256 bytes, which is where WebGPU can bind a part of a buffer. */
const NODE_ALIGNMENT = 16;

/** More root tiles than this in one batch would make searching its root slow. */
export const MAX_BATCH_TILES = 4096;

export const SPLIT_KERNELS = Object.keys(shader.entries).map((entry): KernelName => [shader, entry, {}]);

/** The root tiles that voxels within these bounds take in a batch: infinitely many, if they should be built alone. */
export function batchTiles(bounds: Box): number {
  const tiles = inNodes(bounds, TILE_BITS);
  const fits = AXES.every(
    (axis) =>
      tiles.max[axis] - tiles.min[axis] < MAX_TILES_ACROSS && Math.max(-bounds.min[axis], bounds.max[axis]) < MAX_INDEX,
  );
  return fits ? volumeOf(tiles) : Infinity;
}

/** Moves each box by whole root tiles to a place of its own in a row along x, so that each one's nodes stay together. */
export function offsetsInRow(boxes: readonly Box[]): Vec3[] {
  let next = 0;
  return boxes.map((box) => {
    const { min, max } = inNodes(box, TILE_BITS);
    const start = next;
    next += max[0] - min[0] + 1;
    return vec3((axis) => ((axis === 0 ? start : 0) - min[axis]) * 2 ** TILE_BITS);
  });
}

/** Where each upper node's descendants begin, as numbers of upper nodes, lower nodes and leaves, and then where all end. */
async function readStarts(gpu: Gpu, joint: Topology) {
  const { upperCount, lowerCount, leafCount, voxelCount } = joint;
  const { size, fields } = shader.structs.UpperStart;
  using starts = gpu.allocate(upperCount * size);
  gpu.forEach(shader, 'findStarts', upperCount, { ...joint.bind('joint'), params: { upperCount, lowerCount }, starts });
  const words = new Int32Array(await gpu.read(starts));
  const at = Object.fromEntries(fields.map(({ name, offset }) => [name, offset / 4]));
  const found = joint.upperOrigins.map((_, upper) => {
    const word = (offset: number) => words[(upper * size) / 4 + offset];
    const box: Box | null = {
      min: vec3((axis) => word(at.boxMin + axis)),
      max: vec3((axis) => word(at.boxMax + axis)),
    };
    return { nodes: [upper, word(at.lower), word(at.leaf)] as Vec3, voxel: word(at.voxel), box };
  });
  return [...found, { nodes: [upperCount, lowerCount, leafCount] as Vec3, voxel: voxelCount, box: null }];
}

async function membersOf(gpu: Gpu, joint: Topology, boxes: readonly Box[], offsets: readonly Vec3[]) {
  const starts = await readStarts(gpu, joint);
  let [upper, room] = [0, ZERO];
  const members = offsets.map((offset, index) => {
    const from = upper;
    while (upper < joint.upperCount && joint.upperOrigins[upper][0] <= boxes[index].max[0] + offset[0]) upper++;
    const [first, end, destination] = [starts[from], starts[upper], room];
    const counts = vec3((level) => end.nodes[level] - first.nodes[level]);
    // A root's buckets take the end of the room of an upper node before its own.
    room = vec3((level) => destination[level] + alignUp(counts[level] + Number(level === 0), NODE_ALIGNMENT));
    const back = vec3((axis) => 0 - offset[axis]);
    return {
      counts,
      voxels: end.voxel - first.voxel,
      bounds: moveBox(unionOfBoxes(starts.slice(from, upper).map(({ box }) => box)), back),
      upperOrigins: joint.upperOrigins.slice(from, upper).map((origin) => vec3((axis) => origin[axis] + back[axis])),
      struct: {
        first: first.nodes,
        firstVoxel: first.voxel,
        destination,
        upperCount: counts[0],
        offset,
        rootWord: (destination[0] * UPPER_BYTES) / 4,
      },
    };
  });
  return { members, room };
}

/**
 * Many topologies from one build. They share three buffers, which are freed with the last of them.
 * @param source Marks the voxels within each of `boxes`, moved by `offsetsInRow(boxes)`.
 * @param owned Takes the results.
 */
export async function buildTopologies(
  gpu: Gpu,
  boxes: readonly Box[],
  source: Omit<VoxelSource, 'bounds'>,
  owned: DisposableStack,
  options: Cancellable,
): Promise<Topology[]> {
  const offsets = offsetsInRow(boxes);
  const bounds = unionOfBoxes(boxes.map((box, index) => moveBox(box, offsets[index])));
  using joint = await buildTopology(gpu, { ...source, bounds }, options);
  const { upperCount, lowerCount } = joint;
  if (upperCount === 0) return boxes.map(() => owned.use(joint.share()));
  const { members, room } = await membersOf(gpu, joint, boxes, offsets);
  options.signal?.throwIfAborted();

  const ofUppers = members.flatMap(({ struct, upperOrigins }) => upperOrigins.map(() => struct));
  using table = gpu.holding(packedStructs(shader.structs.Member, ofUppers));
  using root = gpu.allocate(rootBytes(room[0]));
  using lowers = gpu.allocate(room[1] * LOWER_BYTES);
  using leaves = gpu.allocate(room[2] * LEAF_BYTES);
  const resources = { ...joint.bind('joint'), params: { upperCount, lowerCount }, members: table };
  gpu.run(shader, 'moveNodes', upperCount + lowerCount, { ...resources, root, lowers, leaves });
  gpu.run(shader, 'hashRoots', upperCount, { ...resources, rootWords: root });

  return members.map(({ counts: [uppers, lowerCount, leafCount], struct, upperOrigins, voxels, bounds }) => {
    if (uppers === 0) return owned.use(Topology.empty(gpu));
    const [upper, lower, leaf] = struct.destination;
    using ownRoot = sliceOf(gpu, root, upper * UPPER_BYTES, rootBytes(uppers));
    using ownLowers = sliceOf(gpu, lowers, lower * LOWER_BYTES, lowerCount * LOWER_BYTES);
    using ownLeaves = sliceOf(gpu, leaves, leaf * LEAF_BYTES, leafCount * LEAF_BYTES);
    const nodes = { root: ownRoot, lowers: ownLowers, leaves: ownLeaves, upperOrigins, lowerCount, leafCount };
    return owned.use(new Topology(nodes, voxels, bounds));
  });
}
