import link from '../../../shaders/ops/level-set/link.wgsl';
import load from '../../../shaders/ops/level-set/load.wgsl';
import markNear from '../../../shaders/ops/level-set/mark-near.wgsl';
import { dispose } from '../../base/disposable';
import { CapacityError } from '../../base/errors';
import { formatCount } from '../../base/format';
import { type Box, product, toVec3, unionOfBoxes, vec3 } from '../../base/vec3';
import type { OwnedBuffer } from '../../gpu/buffer';
import type { Gpu } from '../../gpu/gpu';
import { Pace } from '../../gpu/pace';
import type { BoundBesides, KernelTable, Resources, Shader } from '../../gpu/shader';
import { findCandidates } from '../../tree/candidates';
import { maxChannelWords } from '../../tree/channels/channel';
import type { Grid } from '../../tree/grid';
import { linkNodes } from '../../tree/link';
import type { Cancellable, VoxelSource } from '../../tree/source';
import { Topology, Tree } from '../../tree/topology';
import { bindLevelSet } from './band';

const BRICK_VOXELS = 512;

type Supplied = 'bricks' | 'brickRoot' | 'brickLowers' | 'brickLeaves' | 'around' | 'words' | 'result';

export interface BrickWork {
  /** For each brick. The default is one for each voxel. */
  readonly threads?: number;
  /** Of a thread. */
  readonly steps?: number;
  /** The kernel reads other voxels' words, so it writes `result`, which then takes their place. */
  readonly rewrites?: boolean;
}

export const BY_ROW = { threads: BRICK_VOXELS / 8, steps: 4 };

/**
 * The leaves that an operation on a level set computes, with a fixed-point distance for every voxel, so that kernels
 * read their neighbours without the tree. No surface that the operation changes may lie outside them.
 */
export class Bricks implements Disposable {
  readonly tree: Tree;
  words: OwnedBuffer;
  private readonly around: OwnedBuffer;

  private constructor(
    readonly gpu: Gpu,
    tree: Tree,
    /** Holds every voxel. */
    readonly bounds: Box | null,
    readonly pace: Pace,
  ) {
    const excess = (tree.leafCount * BRICK_VOXELS) / maxChannelWords(gpu);
    if (excess > 1) {
      const need = `This level set needs ${formatCount(tree.leafCount)} leaves at once, which is more than this GPU can hold.`;
      // A band grows only with the square of the resolution.
      throw new CapacityError(`${need} Use a larger voxel size.`, excess ** 1.5);
    }
    using around = gpu.allocate(tree.leafCount * 27 * 4);
    this.words = gpu.allocateSpanning(tree.leafCount * BRICK_VOXELS * 4);
    this.around = around.share();
    this.tree = new Tree(tree);
  }

  /** The leaves that a source marks, with any words. */
  static async marked(gpu: Gpu, source: VoxelSource, options: Cancellable): Promise<Bricks> {
    options.signal?.throwIfAborted();
    const { bounds } = source;
    using candidates = bounds && (await findCandidates(gpu, source, bounds, options));
    using tree = (candidates && (await linkNodes(gpu, source, candidates))) ?? Topology.empty(gpu);
    using stack = new DisposableStack();
    const leaves = bounds && { min: vec3((axis) => bounds.min[axis] & ~7), max: vec3((axis) => bounds.max[axis] | 7) };
    const bricks = stack.use(new Bricks(gpu, tree, leaves, new Pace(gpu, options.signal)));
    bricks.run(link, 'linkBricks', { neighbours: bricks.around }, { threads: 27 });
    stack.move();
    return bricks;
  }

  /** The leaves within `reach` of these voxels: so many along every axis, or a box of offsets. */
  static near(gpu: Gpu, topologies: readonly Topology[], reach: number | Box, options: Cancellable): Promise<Bricks> {
    const { min: low, max: high } =
      typeof reach === 'number' ? { min: toVec3(-Math.ceil(reach)), max: toVec3(Math.ceil(reach)) } : reach;
    const held = unionOfBoxes(topologies.map(({ bounds }) => bounds));
    const steps = product(vec3((axis) => (high[axis] - low[axis]) / 8 + 2));
    const source: VoxelSource = {
      bounds: held && {
        min: vec3((axis) => held.min[axis] + low[axis]),
        max: vec3((axis) => held.max[axis] + high[axis]),
      },
      items: topologies.reduce((total, { leafCount }) => total + leafCount * steps, 0),
      mark({ resources, constants }) {
        for (const { leaves, leafCount } of topologies) {
          const bound = { ...resources, leaves, params: { low, high, leafCount } };
          gpu.forEach(markNear, 'markNear', { count: leafCount, steps }, bound, constants);
        }
      },
    };
    return Bricks.marked(gpu, source, options);
  }

  get count(): number {
    return this.tree.leafCount;
  }

  /** Runs a kernel that includes shaders/ops/level-set/bricks.wgsl. */
  run<Kernels extends KernelTable, Entry extends keyof Kernels & string>(
    shader: Shader<Kernels>,
    entry: Entry,
    resources: BoundBesides<Kernels[Entry], Supplied>,
    { threads = BRICK_VOXELS, steps = 1, rewrites = false }: BrickWork = {},
  ): void {
    const { gpu, count, around, words } = this;
    using result = rewrites ? gpu.allocateSpanning(words.size) : words.share();
    const bound = { ...(resources as Resources), ...this.tree.bind('brick'), bricks: { count }, around, words, result };
    gpu.forEach(shader as Shader, entry, { count: count * threads, steps }, bound);
    if (!rewrites) return;
    this.replaceWords(result);
    // The words before are free only once this is submitted, and the next pass can then reuse them.
    if (words.size > 2 ** 24) gpu.flush();
  }

  replaceWords(words: OwnedBuffer): void {
    dispose(this.words);
    this.words = words.share();
  }

  /**
   * Takes the distances of a closed band on the same lattice.
   * @param how `swaps` exchanges its inside and outside, and `unites` adds it to what the bricks hold.
   */
  load(grid: Grid, { swaps = false, unites = false } = {}): void {
    this.run(load, 'loadRows', { ...bindLevelSet('source', grid), params: { swaps, unites } }, BY_ROW);
  }

  [Symbol.dispose](): void {
    [this.tree, this.words, this.around].forEach(dispose);
  }
}
