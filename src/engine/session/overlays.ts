import { dispose } from '../../base/disposable';
import { lazy } from '../../base/lazy';
import type { Gpu } from '../../gpu/gpu';
import { movedLattice, offsetBetween } from '../../model/lattice';
import { difference } from '../../ops/difference/difference';
import { restOfStroke } from '../../ops/edit/stamps';
import type { Selection, Smoothing, Stroke } from '../../ops/edit/types';
import type { Grid } from '../../tree/grid';
import type { GridResult } from '../evaluate/evaluation';
import type { SelectionMove } from './session';

const applyEdits = lazy(async () => (await import('../../ops/edit/apply')).applyEdits);

/** The selected voxels of one grid. */
export class Tint implements Disposable {
  gridId?: string;
  voxels?: Grid;
  /** Where they were before any move. */
  private found?: Grid;

  constructor(private readonly gpu: Gpu) {}

  async select(result: GridResult, selection: Selection): Promise<number> {
    using grid = result.grid.share();
    const { selectVoxels } = await import('../../ops/edit/select');
    const found = await selectVoxels(this.gpu, grid, selection);
    dispose(this.found);
    this.found = found;
    return this.show(result.id, found.share());
  }

  async followMove(result: GridResult, { offset, isInverted }: SelectionMove): Promise<number | undefined> {
    const { found } = this;
    using grid = result.grid.share();
    if (!found || this.gridId !== result.id) return undefined;
    using moved = found.with({ lattice: movedLattice(found.lattice, offset) });
    if (!offsetBetween(moved.lattice, grid.lattice)) return undefined;
    if (!isInverted) return this.show(result.id, moved.share());
    using shape = grid.with({ channels: [] });
    return this.show(result.id, await difference(this.gpu, shape, moved));
  }

  [Symbol.dispose](): void {
    [this.voxels, this.found].forEach(dispose);
    this.gridId = this.voxels = this.found = undefined;
  }

  private show(gridId: string, voxels: Grid): number {
    dispose(this.voxels);
    [this.gridId, this.voxels] = [gridId, voxels];
    return voxels.voxelCount;
  }
}

/**
 * A grid with a stroke that is being drawn. It takes only the points that are new, so a pointer move costs the same
 * however long the stroke is and however many came before it.
 */
export class Draft implements Disposable {
  readonly gridId: string;
  /** As it was when the stroke began. */
  readonly before: Grid;
  grid: Grid;
  private points = 0;
  private isDisposed = false;

  constructor(
    private readonly gpu: Gpu,
    { id, grid }: GridResult,
  ) {
    [this.gridId, this.before, this.grid] = [id, grid.share(), grid.share()];
  }

  async extend(stroke: Stroke | Smoothing): Promise<void> {
    const { gpu, points } = this;
    if (stroke.path.length === points) return;
    // Where two parts of these would meet, they would act twice.
    const isWhole = stroke.kind === 'smooth' || (stroke.kind !== 'paint' && Boolean(stroke.blend));
    using earlier = (isWhole ? this.before : this.grid).share();
    const grid = await gpu.confirmed(() => applyEdits(gpu, earlier, [isWhole ? stroke : restOfStroke(stroke, points)]));
    if (this.isDisposed) return dispose(grid);
    dispose(this.grid);
    [this.grid, this.points] = [grid, stroke.path.length];
  }

  [Symbol.dispose](): void {
    this.isDisposed = true;
    [this.before, this.grid].forEach(dispose);
  }
}
