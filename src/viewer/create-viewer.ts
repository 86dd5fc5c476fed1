import { InputError } from '../base/errors';
import type { Engine } from '../engine/engine';
import { PointCloud } from '../ops/points/cloud';
import { Grid } from '../tree/grid';
import { GpuPainter } from './gpu-painter';
import type { Scene } from './types';
import { Viewport, type ViewportInit } from './viewport';

/** A viewport that draws on its own thread. */
export class Viewer extends Viewport<GpuPainter> {
  /** Takes handles of its own. The first scene that has anything in it is framed. */
  setScene(scene: Scene): void {
    this.painter.setScene(scene);
  }

  /** Shows these in place of all before them. A pick names a grid by its place among the grids: `'0'`, `'1'` and so on. */
  show(...subjects: (Grid | PointCloud)[]): void {
    const grids = subjects.filter((subject) => subject instanceof Grid).map((grid, at) => ({ id: `${at}`, grid }));
    const clouds = subjects.filter((subject) => subject instanceof PointCloud);
    if (grids.length + clouds.length < subjects.length) throw new InputError('A viewer shows grids and point clouds.');
    this.setOptions({ layers: { points: clouds.length > 0 } });
    this.setScene({ grids, clouds });
  }
}

/** A viewer on a canvas, which takes its size from CSS. It draws with the engine's GPU; dispose it before the engine. */
export async function createViewer(canvas: HTMLCanvasElement, { gpu }: Pick<Engine, 'gpu'>, init: ViewportInit = {}) {
  return new Viewer(canvas, await GpuPainter.create(canvas, gpu), init);
}
