import { dispose } from '../../base/disposable';
import type { Grid } from '../../tree/grid';
import type { Device } from '../device';
import type { CacheNode, ResultCache, StageReport } from './cache';

export interface StageResult extends Partial<Pick<StageReport, 'notices' | 'mostPointsInVoxel'>> {
  readonly grid: Grid;
}

export interface Stage<Input = Grid> {
  /** With the keys before it, this says all that the result depends on. */
  readonly key: string;
  /** @param following The stages after this one that it `joins`, and so must do as well. */
  run(input: Input, following: readonly Stage<Input>[]): Promise<StageResult>;
  joins?(next: Stage<Input>): boolean;
}

export interface ChainResult extends Disposable {
  readonly node: CacheNode;
  readonly grid: Grid;
  /** One a stage. Stages that ran as one share its time, and report the voxels at its end. */
  readonly reports: readonly StageReport[];
}

export interface ChainContext {
  readonly device: Device;
  readonly cache: ResultCache;
  readonly signal?: AbortSignal;
}

/** Joined stages stop at multiples of this, so that undoing the last of a thousand strokes repeats only a few. */
const CHECKPOINT = 32;

function endOfRun<Input>(stages: readonly Stage<Input>[], first: number): number {
  let end = first + 1;
  while (end < stages.length && stages[first].joins?.(stages[end])) end++;
  const checkpoint = Math.floor((end - 1) / CHECKPOINT) * CHECKPOINT;
  return checkpoint > first ? checkpoint : end;
}

/** Runs the stages that follow the last cached one. `start.grid` is the result at `start.node`. */
export async function runChain<Input extends Grid | undefined>(
  { device, cache, signal }: ChainContext,
  start: { readonly node: CacheNode; readonly grid: Input },
  stages: readonly Stage<Input | Grid>[],
): Promise<ChainResult> {
  const nodes: CacheNode[] = [];
  for (const { key } of stages) nodes.push(cache.child(nodes.at(-1) ?? start.node, key));
  let done = nodes.findLastIndex((node) => cache.has(node)) + 1;
  let grid = done > 0 ? cache.take(nodes[done - 1]) : undefined;
  try {
    while (done < stages.length) {
      signal?.throwIfAborted();
      const [first, end, began] = [done, endOfRun(stages, done), performance.now()];
      const input: Input | Grid = grid ?? start.grid;
      const {
        grid: made,
        notices = [],
        mostPointsInVoxel,
      } = await device.memory.measure(() =>
        // A failed allocation shows only later, and its result must not be cached.
        device.gpu.confirmed(async () => {
          const result = await stages[first].run(input, stages.slice(first + 1, end));
          return { ...result, [Symbol.dispose]: () => dispose(result.grid) };
        }),
      );
      dispose(grid);
      grid = made;
      const milliseconds = (performance.now() - began) / (end - first);
      const report = { notices, mostPointsInVoxel, milliseconds, scratchBytes: device.memory.scratchBytes };
      for (; done < end; done++) nodes[done].report = { ...report, voxels: made.voxelCount };
      cache.put(nodes[end - 1], made);
    }
    const result = (grid ?? start.grid)?.share();
    if (!result) throw new Error('A chain without a grid to start from needs a stage');
    const reports = nodes.flatMap(({ report }) => report ?? []);
    return { node: nodes.at(-1) ?? start.node, grid: result, reports, [Symbol.dispose]: () => dispose(result) };
  } finally {
    dispose(grid);
  }
}
