import type { Emitter } from 'nanoevents';
import type { Box } from '../base/vec3';
import type { CameraState, FrameStats, Legend, Pick, ScreenPoint, ViewOptions } from './types';

/** How a scene is looked at, as plain data. */
export interface Outlook {
  readonly camera: CameraState;
  readonly options: ViewOptions;
  /** Of the canvas, in CSS pixels. */
  readonly width: number;
  readonly height: number;
  /** The screen's pixels for each of those. */
  readonly pixelRatio: number;
}

export interface PickOptions {
  /** How many CSS pixels away the nearest voxel may be, if none is right under the point. */
  readonly reach?: number;
}

export interface PainterEvents {
  /** The scene has changed. */
  bounds(bounds: Box | null): void;
  legend(legends: readonly Legend[]): void;
  frame(stats: FrameStats): void;
  error(error: unknown): void;
}

/** `settled` is the first picture of the latest state, and `refined` the last. */
export type Goal = 'settled' | 'refined';

/** Holds a scene and draws it for a viewport, on the same thread or on another. */
export interface Painter extends Disposable {
  readonly events: Emitter<PainterEvents>;
  setOutlook(outlook: Outlook): void;
  until(goal: Goal): Promise<void>;
  pick(point: ScreenPoint, options?: PickOptions): Promise<Pick | null>;
  /** What the canvas shows now. */
  snapshot(options?: ImageBitmapOptions): Promise<ImageBitmap>;
}
