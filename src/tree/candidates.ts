import boxShader from '../../shaders/tree/build/candidates-box.wgsl';
import shader from '../../shaders/tree/build/candidates-marked.wgsl';
import { UPPER_WORDS } from '../../shaders/tree/nodes.wgsl';
import { dispose } from '../base/disposable';
import { CapacityError } from '../base/errors';
import { formatCount } from '../base/format';
import type { Box, Vec3 } from '../base/vec3';
import type { OwnedBuffer } from '../gpu/buffer';
import type { Gpu } from '../gpu/gpu';
import { exclusiveScan } from '../gpu/scan';
import { inNodes, positionsIn, uploadTiles, volumeOf } from './root-entries';
import { type Cancellable, markPass, type VoxelSource } from './source';
import { rootBytes } from './topology';

const LOWER_BITS = 7;
const UPPER_BITS = 12;
/** At 270 KB each, these alone make a file of 4 GB. */
const MAX_UPPERS = 2 ** 14;
const MAX_LOWERS = 2 ** 20;
const MAX_BOX_TILES = 64;
const MAX_BOX_LOWERS = 2 ** 17;

/** Lower nodes that may hold voxels, in file order, with a root that leads to them. */
export class Candidates implements Disposable {
  readonly root: OwnedBuffer;
  /** For each, its position in lower nodes and the index of its tile. */
  readonly list: OwnedBuffer;

  constructor(
    readonly tiles: readonly Vec3[],
    readonly count: number,
    root: OwnedBuffer,
    list: OwnedBuffer,
  ) {
    this.root = root.share();
    this.list = list.share();
  }

  [Symbol.dispose](): void {
    [this.root, this.list].forEach(dispose);
  }
}

function checkCount(count: number, limit: number, level: string): void {
  if (count <= limit) return;
  const message = `This needs ${formatCount(count)} ${level} nodes or more, and a grid may have ${formatCount(limit)}.`;
  throw new CapacityError(message, count / limit);
}

/** Every lower node in the bounds. This saves a pass over the source and a round trip. */
function wholeBox(gpu: Gpu, lowers: Box, tiles: Box): Candidates {
  const [count, tileCount] = [volumeOf(lowers), volumeOf(tiles)];
  using root = gpu.allocate(rootBytes(tileCount));
  using candidates = gpu.allocate(count * 16);
  const params = { boxMin: lowers.min, boxMax: lowers.max, tileCount };
  gpu.forEach(boxShader, 'listBox', tileCount * UPPER_WORDS, { params, root, candidates });
  return new Candidates(positionsIn(tiles), count, root, candidates);
}

function markedChildren(parents: readonly Vec3[], marks: Uint32Array): Vec3[] {
  const children: Vec3[] = [];
  for (let word = 0; word < marks.length && children.length <= MAX_UPPERS * 64; word++) {
    for (let bits = marks[word]; bits !== 0; bits &= bits - 1) {
      const [x, y, z] = parents[word >> 10];
      children.push([x * 32 + ((word >> 5) & 31), y * 32 + (word & 31), z * 32 + 31 - Math.clz32(bits & -bits)]);
    }
  }
  checkCount(children.length, MAX_UPPERS, 'upper');
  return children.sort((a, b) => a[0] - b[0] || a[1] - b[1] || a[2] - b[2]);
}

/**
 * Only the lower nodes that the source marks. Where the bounds span many root tiles, the same pass first narrows down
 * regions 32, 1,024 or 32,768 tiles wide, so that any int32 coordinates work without a sort or a lock.
 */
async function markedLowers(gpu: Gpu, source: VoxelSource, bounds: Box, { signal }: Cancellable) {
  let bits = UPPER_BITS;
  while (volumeOf(inNodes(bounds, bits)) > MAX_BOX_TILES) bits += 5;
  for (let regions = positionsIn(inNodes(bounds, bits)); regions.length > 0; bits -= 5) {
    signal?.throwIfAborted();
    const words = regions.length * UPPER_WORDS;
    using tiles = uploadTiles(
      gpu,
      regions.map((tile) => ({ tile, firstLower: 0, lowerCount: 0, candidate: 0 })),
    );
    using root = gpu.allocate(rootBytes(regions.length));
    using marks = gpu.zeroed(words * 4);
    const resources = { params: { tileCount: regions.length }, tiles, root, marks };
    gpu.run(shader, 'hashOnly', 1, resources);
    await source.mark(markPass('nodes', marks, root, { shift: bits - 3 }));
    if (bits > UPPER_BITS) {
      regions = markedChildren(regions, new Uint32Array(await gpu.read(marks)));
      continue;
    }
    using ranks = gpu.allocate(words * 4);
    gpu.forEach(shader, 'countMarked', words, { ...resources, ranks });
    using total = exclusiveScan(gpu, ranks, words);
    const [count] = new Uint32Array(await gpu.read(total));
    if (count === 0) break;
    checkCount(count, MAX_LOWERS, 'lower');
    using candidates = gpu.allocate(count * 16);
    gpu.forEach(shader, 'listMarked', words, { ...resources, ranks, candidates });
    return new Candidates(regions, count, root, candidates);
  }
  return null;
}

/** Null if the source turns out to be empty. */
export async function findCandidates(gpu: Gpu, source: VoxelSource, bounds: Box, options: Cancellable) {
  // An empty candidate costs about as much as passing over a few dozen items.
  const affordable = Math.min(MAX_BOX_LOWERS, 64 + source.items / 32);
  const [lowers, tiles] = [inNodes(bounds, LOWER_BITS), inNodes(bounds, UPPER_BITS)];
  const isCompact = volumeOf(lowers) <= affordable && volumeOf(tiles) <= MAX_BOX_TILES;
  return isCompact ? wholeBox(gpu, lowers, tiles) : markedLowers(gpu, source, bounds, options);
}
