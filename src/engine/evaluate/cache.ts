import { dispose } from '../../base/disposable';
import { sizeOfBuffer } from '../../gpu/allocators';
import type { Grid } from '../../tree/grid';

const MAX_GRIDS = 96;

export interface StageReport {
  readonly milliseconds: number;
  readonly scratchBytes: number;
  readonly voxels: number;
  readonly notices: readonly string[];
  readonly mostPointsInVoxel?: number;
}

/** The result of the stages on the way from the root. Its report outlives its grid while later stages are cached. */
export interface CacheNode {
  readonly id: number;
  readonly key: string;
  readonly parent?: CacheNode;
  /** The ids of the sources that the first stage read. */
  readonly sources: readonly string[];
  readonly children: Map<string, CacheNode>;
  report?: StageReport;
}

/** By the whole of each buffer, which may be far more than a drag's result asked for. A batch shares its own. */
function bytesOf({ topology: { root, lowers, leaves }, channels }: Grid): number {
  const buffers = [root, lowers, leaves, ...channels.map(({ values }) => values)];
  return buffers
    .flatMap((buffer) => buffer.piecesOf())
    .reduce((total, { allocation: { slice, raw }, size }) => total + (slice ? size : sizeOfBuffer(raw)), 0);
}

/** Results in a tree of the stages that made them, so that recipes which start alike share their work. */
export class ResultCache implements Disposable {
  private readonly roots = new Map<string, CacheNode>();
  /** Least recently used first. */
  private readonly grids = new Map<CacheNode, Grid>();
  /** Put since the last `settle`, and those of the one before that nothing has asked for again. */
  private recent = new Set<CacheNode>();
  private passing = new Set<CacheNode>();
  private bytes = 0;
  private lastId = 0;

  constructor(private readonly maxBytes: number) {}

  get isEmpty(): boolean {
    return this.grids.size === 0;
  }

  has(node: CacheNode): boolean {
    return this.grids.has(node);
  }

  /** A handle for the caller to dispose. */
  take(node: CacheNode): Grid | undefined {
    const grid = this.grids.get(node);
    this.passing.delete(node);
    if (grid && this.grids.delete(node)) this.grids.set(node, grid);
    return grid?.share();
  }

  /** The node after `parent`. A new one joins the tree only when it or a descendant gets a grid. */
  child(parent: CacheNode, key: string): CacheNode {
    return parent.children.get(key) ?? { id: ++this.lastId, key, parent, sources: parent.sources, children: new Map() };
  }

  put(node: CacheNode, grid: Grid): void {
    this.evict(node);
    if (bytesOf(grid) > this.maxBytes) return;
    for (let link = node; link.parent && link.parent.children.get(link.key) !== link; link = link.parent) {
      link.parent.children.set(link.key, link);
    }
    this.grids.set(node, grid.share());
    this.recent.add(node);
    this.bytes += bytesOf(grid);
    for (const oldest of this.grids.keys()) {
      if (this.bytes <= this.maxBytes && this.grids.size <= MAX_GRIDS) break;
      this.evict(oldest);
    }
  }

  /** Ends an evaluation. The results of a passing one go after the next, which can then reuse their buffers. */
  settle(isPassing: boolean): void {
    for (const node of this.passing) this.evict(node);
    [this.passing, this.recent] = [isPassing ? this.recent : new Set(), new Set()];
  }

  /** The node from which the results of these sources start. */
  rootOf(sources: readonly string[]): CacheNode {
    const key = JSON.stringify(sources);
    const root = this.roots.get(key) ?? { id: ++this.lastId, key, sources, children: new Map() };
    this.roots.set(key, root);
    return root;
  }

  /** Frees the results that come from any source not named. */
  retain(ids: ReadonlySet<string>): void {
    const hasLeft = ({ sources }: CacheNode) => !sources.every((id) => ids.has(id));
    for (const node of this.grids.keys()) if (hasLeft(node)) this.evict(node);
    for (const root of this.roots.values()) if (hasLeft(root)) this.roots.delete(root.key);
  }

  clear(): void {
    for (const node of this.grids.keys()) this.evict(node);
  }

  [Symbol.dispose](): void {
    this.clear();
  }

  private evict(node: CacheNode): void {
    const grid = this.grids.get(node);
    if (!grid) return;
    for (const nodes of [this.grids, this.recent, this.passing]) nodes.delete(node);
    this.bytes -= bytesOf(grid);
    dispose(grid);
    for (let link = node; link.parent && link.children.size === 0 && !this.has(link); link = link.parent) {
      if (link.parent.children.get(link.key) === link) link.parent.children.delete(link.key);
    }
  }
}
