import { dispose } from '../../base/disposable';
import type { Gpu } from '../../gpu/gpu';
import { restOfStroke } from '../../ops/edit/stamps';
import type { Stroke } from '../../ops/edit/types';
import type { Grid } from '../../tree/grid';
import { showDraft } from '../session/scene';

/**
 * Shows a stroke while it is drawn. It stays out of the recipe until it ends and takes only the points that are new, so
 * a pointer move costs the same however long the stroke is and however many came before it.
 */
export class Draft implements Disposable {
  private grid: Grid;
  private points = 0;

  constructor(
    private readonly gpu: Gpu,
    readonly gridId: string,
    grid: Grid,
  ) {
    this.grid = grid.share();
  }

  /** @param stroke The whole stroke so far. */
  async show(stroke: Stroke): Promise<void> {
    const { gpu, gridId, points } = this;
    if (stroke.path.length === points) return;
    const { applyEdits } = await import('../../ops/edit/apply');
    const grid = await gpu.confirmed(() => applyEdits(gpu, this.grid, [restOfStroke(stroke, points)]));
    dispose(this.grid);
    [this.grid, this.points] = [grid, stroke.path.length];
    showDraft({ gridId, voxels: grid });
  }

  [Symbol.dispose](): void {
    showDraft();
    dispose(this.grid);
  }
}
