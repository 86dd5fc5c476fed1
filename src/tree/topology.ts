import nodes from '../../shaders/tree/nodes.wgsl';
import { dispose } from '../base/disposable';
import type { Box, Vec3 } from '../base/vec3';
import type { OwnedBuffer } from '../gpu/buffer';
import type { Gpu } from '../gpu/gpu';

export const LEAF_BYTES = nodes.structs.Leaf.size;
export const LOWER_BYTES = nodes.structs.Lower.size;
export const UPPER_BYTES = nodes.structs.Upper.size;
const [, UPPERS] = nodes.structs.Root.fields;

export function rootBytes(uppers: number): number {
  return UPPERS.offset + Math.max(uppers, 1) * UPPER_BYTES;
}

/** The buffers of shaders/tree/nodes.wgsl, and how many nodes they hold. */
export interface TreeNodes {
  readonly root: OwnedBuffer;
  readonly lowers: OwnedBuffer;
  readonly leaves: OwnedBuffer;
  /** In file order: by signed x, then y, then z. */
  readonly upperOrigins: readonly Vec3[];
  readonly lowerCount: number;
  readonly leafCount: number;
}

export type BoundTree<Name extends string> = Record<`${Name}${'Root' | 'Lowers' | 'Leaves'}`, OwnedBuffer>;

/** A key that is joined anew must be hashed anew, which costs as much as recording a dispatch. */
const bindingNames: Record<string, string[]> = {};

/** Nodes on the GPU. While a tree is being built, its leaves have origins but no counts, ranks or boxes. */
export class Tree implements TreeNodes, Disposable {
  readonly root: OwnedBuffer;
  readonly lowers: OwnedBuffer;
  readonly leaves: OwnedBuffer;
  readonly upperOrigins: readonly Vec3[];
  readonly lowerCount: number;
  readonly leafCount: number;

  /** Takes handles of its own to the buffers. */
  constructor(nodes: TreeNodes) {
    this.root = nodes.root.share();
    this.lowers = nodes.lowers.share();
    this.leaves = nodes.leaves.share();
    this.upperOrigins = nodes.upperOrigins;
    this.lowerCount = nodes.lowerCount;
    this.leafCount = nodes.leafCount;
  }

  get upperCount(): number {
    return this.upperOrigins.length;
  }

  /** The resources of `#include "tree/tree.wgsl" as name`. */
  bind<Name extends string>(name: Name): BoundTree<Name> {
    const [root, lowers, leaves] = (bindingNames[name] ??= ['Root', 'Lowers', 'Leaves'].map((level) => name + level));
    return { [root]: this.root, [lowers]: this.lowers, [leaves]: this.leaves } as BoundTree<Name>;
  }

  [Symbol.dispose](): void {
    [this.root, this.lowers, this.leaves].forEach(dispose);
  }
}

/** A finished set of voxels. It never changes. */
export class Topology extends Tree {
  constructor(
    nodes: TreeNodes,
    readonly voxelCount: number,
    /** The indices of the active voxels, or null if there are none. */
    readonly bounds: Box | null,
  ) {
    super(nodes);
  }

  /** An empty topology can be bound and searched like any other. */
  static empty(gpu: Gpu): Topology {
    using root = gpu.allocate(rootBytes(0));
    gpu.write(root, 0, new Int32Array(UPPERS.offset / 4).fill(-1));
    using lowers = gpu.allocate(LOWER_BYTES);
    using leaves = gpu.allocate(LEAF_BYTES);
    return new Topology({ root, lowers, leaves, upperOrigins: [], lowerCount: 0, leafCount: 0 }, 0, null);
  }

  share(): Topology {
    return new Topology(this, this.voxelCount, this.bounds);
  }
}
