import count from '../../shaders/tree/build/count.wgsl';
import linkLowers from '../../shaders/tree/build/link-lowers.wgsl';
import linkUppers from '../../shaders/tree/build/link-uppers.wgsl';
import { dispose } from '../base/disposable';
import type { Vec3 } from '../base/vec3';
import type { OwnedBuffer } from '../gpu/buffer';
import type { Gpu } from '../gpu/gpu';
import type { Candidates } from './candidates';
import { markPass, type VoxelSource } from './source';
import { type Tallied, Tally } from './tally';
import { LEAF_BYTES, LOWER_BYTES, rootBytes, Tree, type TreeNodes } from './topology';

/** How many nodes a tree has, or has room for. */
export type NodeCounts = Pick<TreeNodes, 'upperOrigins' | 'lowerCount' | 'leafCount'>;

const originOf = ([x, y, z]: Vec3): Vec3 => [x * 4096, y * 4096, z * 4096];

/** The leaves that a source says it has, as a bit for each, from which the nodes that lead to them are made. */
export class MarkedLeaves implements Disposable {
  private constructor(
    private readonly gpu: Gpu,
    private readonly source: VoxelSource,
    private readonly found: Candidates,
    private readonly marks: OwnedBuffer,
    readonly tally: Tally,
  ) {}

  /** The candidates must outlive the result. */
  static async of(gpu: Gpu, source: VoxelSource, found: Candidates): Promise<MarkedLeaves> {
    const { count: candidateCount, list: candidates } = found;
    using marks = gpu.zeroed(candidateCount * 512);
    using tally = Tally.zeroed(gpu, candidateCount, found.tiles.length);
    await source.mark(markPass('leaves', marks, found.root));
    gpu.forEach(count, 'countLeaves', candidateCount, {
      params: { candidateCount },
      marks,
      candidates,
      tally: tally.buffer,
    });
    return new MarkedLeaves(gpu, source, found, marks.share(), tally.share());
  }

  /** Room for every candidate, and for so many leaves. */
  roomFor(leafCount: number): NodeCounts {
    return { upperOrigins: this.found.tiles.map(originOf), lowerCount: this.found.count, leafCount };
  }

  countsIn({ totals: [lowerCount, leafCount], report }: Tallied): NodeCounts {
    return {
      upperOrigins: this.found.tiles.filter((_, tile) => report[tile] > 0).map(originOf),
      lowerCount,
      leafCount,
    };
  }

  /** The nodes come first in their buffers, which may have room to spare. */
  link(room: NodeCounts): Tree {
    const { gpu, found, marks } = this;
    const { count: candidateCount, list: candidates, root: candidateRoot } = found;
    const tileCount = room.upperOrigins.length;
    using leaves = gpu.allocate(room.leafCount * LEAF_BYTES);
    using lowers = gpu.allocate(room.lowerCount * LOWER_BYTES);
    using root = gpu.allocate(rootBytes(tileCount));
    using tiles = gpu.allocate(tileCount * linkLowers.structs.TileEntry.size);
    using lowerOfCandidate = gpu.allocate(candidateCount * 4);
    const params = {
      candidateCount,
      candidateTiles: found.tiles.length,
      clearsLeaves: !this.source.fill,
      lowerRoom: room.lowerCount,
      leafRoom: room.leafCount,
      tileCount,
    };
    const tally = this.tally.buffer;
    const resources = {
      params,
      marks,
      candidates,
      tally,
      lowerOfCandidate,
      lowers,
      leafParts: leaves,
      candidateRoot,
      tiles,
      root,
    };
    gpu.run(linkLowers, 'linkLowers', candidateCount + 1, resources);
    gpu.forEach(linkUppers, 'linkUppers', tileCount * 1024, resources);
    return new Tree({ ...room, root, lowers, leaves });
  }

  [Symbol.dispose](): void {
    [this.marks, this.tally].forEach(dispose);
  }
}

/** The nodes that lead to a source's leaves, with no voxels in them yet. Null if it has none. */
export async function linkNodes(gpu: Gpu, source: VoxelSource, found: Candidates): Promise<Tree | null> {
  using marked = await MarkedLeaves.of(gpu, source, found);
  const counts = marked.countsIn((await Tally.read(marked.tally))[0]);
  return counts.leafCount > 0 ? marked.link(counts) : null;
}
