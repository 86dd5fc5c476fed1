import type { Quality, Shot } from './frame';
import { pointCount } from './splats';
import { clamp } from './vectors';

const PROFILES = {
  hardware: {
    frameMs: 24,
    quietMs: 90,
    firstCost: 4e-6,
    fewestPixels: 250_000,
    batchPixels: 2 ** 22,
    pointsPerPixel: 16,
    samples: 24,
  },
  software: {
    frameMs: 110,
    quietMs: 300,
    firstCost: 2e-3,
    fewestPixels: 40_000,
    batchPixels: 2 ** 15,
    pointsPerPixel: 4,
    samples: 1,
  },
};
/** Anti-aliasing stops early on a GPU where it would take longer than this. */
const REFINING_MS = 2000;
const BATCH_MS = 60;

/** Chooses how much work goes into each frame, from what recent ones cost. */
export class Pacer {
  private readonly profile;
  /** Milliseconds a pixel. */
  private costs: number[];

  constructor(readonly isSoftware: boolean) {
    this.profile = PROFILES[isSoftware ? 'software' : 'hardware'];
    this.costs = [this.profile.firstCost];
  }

  /** How long the state must rest before the picture is refined. */
  get quietMs(): number {
    return this.profile.quietMs;
  }

  /** The most that are taken of a still picture. */
  get samples(): number {
    return this.profile.samples;
  }

  /** For the first picture of a state, on a canvas of this size. */
  first(shot: Shot, width: number, height: number): Quality {
    const { frameMs, fewestPixels, pointsPerPixel } = this.profile;
    const share = Math.max(frameMs / this.cost, fewestPixels) / (width * height);
    // In steps, so that the resolution does not shimmer.
    const scale = Math.min(2 ** (Math.round(Math.log2(share) * 1.5) / 3), 1);
    const size = { width: Math.ceil(width * scale), height: Math.ceil(height * scale) };
    const full = this.full(shot, width, height);
    const points = Math.min(full.points, size.width * size.height * pointsPerPixel);
    return { ...full, ...size, points, ...(this.isSoftware && { shadows: false, taps: 4 }) };
  }

  /** What improves on `last`, or null if nothing is worth the time. */
  next(shot: Shot, last: Quality, width: number, height: number): Quality | null {
    const full = this.full(shot, width, height);
    if (last.width < width || last.points < full.points || last.taps < full.taps) return full;
    const sample = last.sample + 1;
    return sample < Math.min(this.profile.samples, REFINING_MS / (this.cost * width * height))
      ? { ...full, sample }
      : null;
  }

  record({ width, height }: Quality, milliseconds: number): void {
    this.costs = [...this.costs.slice(-2), milliseconds / (width * height)];
  }

  /** The lower median, so that one frame that had to compile a kernel changes nothing. */
  private get cost(): number {
    return this.costs.toSorted((a, b) => a - b)[(this.costs.length - 1) >> 1];
  }

  /** The first sample of a whole picture. */
  full(shot: Shot, width: number, height: number): Quality {
    const batchPixels = Math.round(clamp(BATCH_MS / this.cost, 2 ** 13, this.profile.batchPixels));
    return { width, height, sample: 0, shadows: true, taps: 10, points: Math.max(pointCount(shot), 1), batchPixels };
  }
}
