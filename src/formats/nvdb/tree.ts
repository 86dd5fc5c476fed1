import { getInt64, viewOf } from '../../base/binary';
import { forEachBit, hasBit } from '../../base/bits';
import type { ByteSource } from '../../base/bytes';
import { readAhead } from '../../base/read-ahead';
import { Progress, type StreamOptions } from '../../base/streams';
import type { Vec3 } from '../../base/vec3';
import { getRootKey } from './binary';
import { GridError, type GridHeader } from './header';
import { nodeLayout } from './layout';
import { type BranchLevel, byOrigin, LOWER, slotOrigin, UPPER } from './levels';
import { ALIGNMENT, INTERNAL, LEAF, LEAF_VOXELS, ROOT_TILE, UPPER_SPAN } from './structs';
import { WINDOW_BYTES } from './windows';

/** A place in bytes that have been read. */
export interface Stored {
  readonly view: DataView;
  readonly at: number;
}

export interface TreeNode extends Stored {
  /** Its number within its level, breadth first, and likewise its parent's. */
  readonly index: number;
  readonly parent: number;
  readonly origin: Vec3;
  /** From the start of the grid. */
  readonly offset: number;
  readonly size: number;
}

export interface Branch extends TreeNode {
  readonly level: BranchLevel;
  /** Places in `view`. */
  readonly valueMask: number;
  readonly childMask: number;
  readonly table: number;
}

/** One value, at `at`, for a cube of voxels. */
export interface Tile extends Stored {
  readonly origin: Vec3;
  readonly span: number;
  readonly active: boolean;
}

export interface Root {
  readonly background: Stored;
  readonly tiles: readonly Tile[];
}

/** Called from the top down, a level at a time. A tile follows the node that holds it. */
export interface TreeVisitor {
  root?(root: Root): unknown;
  branch?(branch: Branch): unknown;
  activeTile?(tile: Tile, holder?: Branch): unknown;
  leaf?(leaf: TreeNode): unknown;
}

const FPN_MAX_LOG2_BITS = 4;

/** The nodes of one level that their parents point to. It admits only places inside that level's section. */
export class NodeList {
  length = 0;
  readonly #offsets: Float64Array;
  readonly #origins: Int32Array;
  readonly #parents: Uint32Array;
  readonly #start: number;
  readonly #nodeBytes: number;
  /** How much longer than `nodeBytes` a node can be: the codes of an `FpN` leaf. */
  readonly #slack: number;

  constructor(
    private readonly header: GridHeader,
    private readonly level: 'upper' | 'lower' | 'leaf',
  ) {
    const count = { upper: header.uppers, lower: header.lowers, leaf: header.leaves }[level];
    this.#offsets = new Float64Array(count);
    this.#origins = new Int32Array(3 * count);
    this.#parents = new Uint32Array(count);
    this.#start = header[level];
    this.#nodeBytes = nodeLayout(header.type)[`${level}Bytes`];
    this.#slack = level === 'leaf' && header.type === 'FpN' ? (LEAF_VOXELS / 8) << FPN_MAX_LOG2_BITS : 0;
  }

  add(offset: number, origin: Vec3, parent: number): void {
    const count = this.#offsets.length;
    if (this.length === count)
      throw new GridError(`the tree has more than the ${count} ${this.level} nodes that it claims`, 'counts');
    const end = this.#slack ? this.header.size : this.#start + count * this.#nodeBytes;
    const stride = this.#slack ? ALIGNMENT : this.#nodeBytes;
    if (offset < this.#start || offset + this.#nodeBytes > end || (offset - this.#start) % stride !== 0) {
      throw new GridError(
        `the ${this.level} node at ${origin.join(', ')} has offset ${offset}, where no such node lies`,
      );
    }
    this.#offsets[this.length] = offset;
    this.#origins.set(origin, 3 * this.length);
    this.#parents[this.length++] = parent;
  }

  /** The nodes in batches, each from one read. */
  read(grid: ByteSource, signal?: AbortSignal): AsyncGenerator<Iterable<TreeNode>> {
    const load = async ([first, end]: [number, number]) => {
      const start = this.#offsets[first];
      const stop = Math.min(this.#offsets[end - 1] + this.#nodeBytes + this.#slack, grid.size);
      return this.#nodes(viewOf(await grid.read(start, stop - start)), first, end);
    };
    return readAhead(this.#runs(), load, signal);
  }

  /** Ranges of nodes that follow each other in the file. */
  *#runs(): Generator<[number, number]> {
    const offsets = this.#offsets;
    for (let first = 0, end = 1; first < this.length; first = end++) {
      for (; end < this.length && offsets[end] - offsets[first] < WINDOW_BYTES; end++) {
        const step = offsets[end] - offsets[end - 1];
        if (step <= 0 || step > this.#nodeBytes + this.#slack) break;
      }
      yield [first, end];
    }
  }

  *#nodes(view: DataView, first: number, end: number): Generator<TreeNode> {
    const origins = this.#origins;
    for (let index = first; index < end; index++) {
      const offset = this.#offsets[index];
      const at = offset - this.#offsets[first];
      const origin: Vec3 = [origins[3 * index], origins[3 * index + 1], origins[3 * index + 2]];
      const codeBytes = this.#slack && (LEAF_VOXELS / 8) << fpnLog2Bits({ view, at });
      const size = this.#nodeBytes + codeBytes;
      if (codeBytes > this.#slack || at + size > view.byteLength) {
        throw new GridError(`the codes of the leaf at ${origin.join(', ')} do not fit in the grid`);
      }
      yield { view, at, index, parent: this.#parents[index], origin, offset, size };
    }
  }
}

export function fpnLog2Bits({ view, at }: Stored): number {
  return view.getUint8(at + LEAF.flags) >> 5;
}

export async function readBackground(grid: ByteSource, { type, root }: GridHeader): Promise<Stored> {
  const { rootBytes, rootBackgroundOffset } = nodeLayout(type);
  return { view: viewOf(await grid.read(root, rootBytes)), at: rootBackgroundOffset };
}

async function readRoot(grid: ByteSource, header: GridHeader, uppers: NodeList): Promise<Root> {
  const nodes = nodeLayout(header.type);
  const view = viewOf(await grid.read(header.root, nodes.rootBytes + header.rootTiles * nodes.rootTileBytes));
  const entries = new Map<string, { origin: Vec3; at: number }>();
  for (let at = nodes.rootBytes; at < view.byteLength; at += nodes.rootTileBytes) {
    const origin = getRootKey(view, at + ROOT_TILE.key);
    const place = origin.join(', ');
    if (entries.has(place)) throw new GridError(`the root has two entries for ${place}`, 'counts');
    entries.set(place, { origin, at });
  }
  const tiles = [];
  for (const { origin, at } of [...entries.values()].sort(byOrigin)) {
    const child = getInt64(view, at + ROOT_TILE.child);
    const active = view.getUint32(at + ROOT_TILE.active, true) !== 0;
    if (child) uppers.add(header.root + child, origin, 0);
    else tiles.push({ view, at: at + nodes.rootTileValueOffset, origin, span: UPPER_SPAN, active });
  }
  return { background: { view, at: nodes.rootBackgroundOffset }, tiles };
}

/** Visits all but the leaves, and returns the list of those. Every offset is checked before it is followed. */
export async function walkBranches(
  grid: ByteSource,
  header: GridHeader,
  visitor: TreeVisitor,
  progress: Progress,
  signal?: AbortSignal,
): Promise<NodeList> {
  const layout = nodeLayout(header.type);
  let nodes = new NodeList(header, 'upper');
  const root = await readRoot(grid, header, nodes);
  visitor.root?.(root);
  for (const tile of root.tiles) if (tile.active) visitor.activeTile?.(tile);

  for (const level of [UPPER, LOWER]) {
    const children = new NodeList(header, level === UPPER ? 'lower' : 'leaf');
    for await (const batch of nodes.read(grid, signal)) {
      let bytes = 0;
      for (const node of batch) {
        const { view, origin } = node;
        const valueMask = node.at + INTERNAL.valueMask;
        const childMask = valueMask + level.slots / 8;
        const table = node.at + layout[`${level.name}TableOffset`];
        const branch = { ...node, level, valueMask, childMask, table };
        visitor.branch?.(branch);
        forEachBit(view, childMask, level.slots, (slot) => {
          const offset = node.offset + getInt64(view, table + slot * layout.tableEntryBytes);
          children.add(offset, slotOrigin(level, origin, slot), node.index);
        });
        forEachBit(view, valueMask, level.slots, (slot) => {
          if (hasBit(view, childMask, slot)) return;
          const at = table + slot * layout.tableEntryBytes;
          visitor.activeTile?.(
            { view, at, origin: slotOrigin(level, origin, slot), span: level.slotSpan, active: true },
            branch,
          );
        });
        bytes += node.size;
      }
      progress.add(bytes);
    }
    nodes = children;
  }
  return nodes;
}

/** The bytes of a grid's nodes, by which progress is measured. */
export function treeBytes({ type, uppers, lowers, leaves }: GridHeader): number {
  const { upperBytes, lowerBytes, leafBytes } = nodeLayout(type);
  return uppers * upperBytes + lowers * lowerBytes + leaves * leafBytes;
}

export async function walkTree(
  grid: ByteSource,
  header: GridHeader,
  visitor: TreeVisitor,
  options: StreamOptions = {},
): Promise<void> {
  const progress = new Progress(treeBytes(header), options);
  const leaves = await walkBranches(grid, header, visitor, progress, options.signal);
  for await (const batch of leaves.read(grid, options.signal)) {
    let bytes = 0;
    for (const leaf of batch) {
      visitor.leaf?.(leaf);
      bytes += leaf.size;
    }
    progress.add(bytes);
  }
}
