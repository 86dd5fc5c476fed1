import type { Lens } from './lens';
import type { HeldScene } from './scene';
import type { ViewOptions } from './types';

/** How much work goes into a frame. */
export interface Quality {
  readonly width: number;
  readonly height: number;
  /** 0 starts a picture. Each later sample is averaged into it. */
  readonly sample: number;
  readonly shadows: boolean;
  /** Of ambient occlusion. */
  readonly taps: number;
  /** The most points to draw. */
  readonly points: number;
  /** The most pixels in one submission. */
  readonly batchPixels: number;
}

/** What is to be shown. */
export interface Shot {
  readonly scene: HeldScene;
  readonly options: ViewOptions;
  readonly lens: Lens;
}

export interface Frame extends Shot {
  readonly quality: Quality;
}
