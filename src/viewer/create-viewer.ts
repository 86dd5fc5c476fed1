import type { Engine } from '../engine/engine';
import { Viewport, type ViewportInit } from './viewport';

/** A viewer on a canvas, which takes its size from CSS. It draws with the engine's GPU; dispose it before the engine. */
export function createViewer(canvas: HTMLCanvasElement, { gpu }: Pick<Engine, 'gpu'>, init?: ViewportInit) {
  return Viewport.create(canvas, gpu, init);
}
