import { dispose } from '../base/disposable';
import type { Gpu } from '../gpu/gpu';
import { Coloring } from './coloring';
import { ComparableScenes } from './comparison';
import type { Quality, Shot } from './frame';
import type { Lens } from './lens';
import type { Pacer } from './pacer';
import type { Goal } from './painter';
import { type Picture, Renderer } from './renderer';
import { Surveys } from './surveys';
import type { FrameStats, Legend } from './types';

const FRAME_MEASURE = 'Voxleaf frame';

export interface FrameHost {
  /** The latest state, and the pixels of a picture at full resolution. */
  current(): Shot & { readonly width: number; readonly height: number };
  /** Puts a picture on the canvas, under the latest gizmos. */
  present(picture: Picture, lens: Lens): void;
  drawn(stats: FrameStats, legends: readonly Legend[]): void;
  failed(error: unknown): void;
}

/**
 * Draws on demand, with at most one frame on the GPU: changes made meanwhile collapse into the next. While nothing
 * changes it refines the picture, and gives that up as soon as something does.
 */
export class FrameLoop implements Disposable {
  private readonly renderer: Renderer;
  private readonly surveys: Surveys;
  private readonly scenes: ComparableScenes;
  private shown: { picture: Picture; lens: Lens } | undefined;
  private readonly stale = { picture: false, gizmos: false };
  private readonly waiting = { settled: [] as (() => void)[], refined: [] as (() => void)[] };
  private state: 'idle' | 'drawing' | 'refining' | 'disposed' = 'idle';
  private isPaused = false;
  private held: Promise<unknown> | undefined;
  private wake: (() => void) | undefined;

  constructor(
    private readonly gpu: Gpu,
    private readonly pacer: Pacer,
    private readonly host: FrameHost,
  ) {
    this.renderer = new Renderer(gpu);
    this.surveys = new Surveys(gpu);
    this.scenes = new ComparableScenes(gpu);
  }

  invalidate(what: 'picture' | 'gizmos'): void {
    if (this.isDisposed()) return;
    this.stale[what] = true;
    this.wake?.();
    const wasIdle = this.state === 'idle';
    this.state = 'drawing';
    // After the caller's other changes, but without waiting for the display.
    if (wasIdle) queueMicrotask(() => void this.run());
  }

  /** Refining waits while paused. Changes are still drawn. */
  pauseRefining(isPaused: boolean): void {
    this.isPaused = isPaused;
    this.wake?.();
  }

  /** Draws afresh, but not before then. */
  holdUntil(ready: Promise<unknown>): void {
    this.held = Promise.allSettled([this.held, ready]);
    this.invalidate('picture');
  }

  until(goal: Goal): Promise<void> {
    const isPending = this.state === 'drawing' || (this.state === 'refining' && goal === 'refined');
    return isPending ? new Promise((resolve) => this.waiting[goal].push(resolve)) : Promise.resolve();
  }

  /** Draws the canvas again from the last picture. */
  present(): void {
    this.stale.gizmos = false;
    if (this.shown) this.host.present(this.shown.picture, this.shown.lens);
  }

  [Symbol.dispose](): void {
    this.state = 'disposed';
    this.shown = undefined;
    this.wake?.();
    this.release('settled', 'refined');
    [this.renderer, this.scenes].forEach(dispose);
  }

  private isDisposed(): boolean {
    return this.state === 'disposed';
  }

  private release(...goals: Goal[]): void {
    for (const goal of goals) for (const resolve of this.waiting[goal].splice(0)) resolve();
  }

  private async run(): Promise<void> {
    while (!this.isDisposed() && (this.stale.picture || this.stale.gizmos)) {
      try {
        await (this.stale.picture ? this.drawLatest() : this.catchUp());
      } catch (error) {
        if (!this.isDisposed()) this.host.failed(error);
      }
    }
    // A frame that was under way may have kept a scene since.
    if (this.isDisposed()) dispose(this.scenes);
    else this.state = 'idle';
    this.release('settled', 'refined');
  }

  private async drawLatest(): Promise<void> {
    // Behind the engine's queued work a frame would be stale when it ran, and its time would not be its own.
    if (!this.gpu.isIdle) await this.finished();
    for (let held; (held = this.held);) {
      this.held = undefined;
      await held;
    }
    if (this.isDisposed()) return;
    this.stale.picture = false;
    const { width, height, ...latest } = this.host.current();
    using scene = await this.scenes.of(latest);
    const shot = { ...latest, scene };
    const coloring = new Coloring(shot, this.surveys);
    // With no wait, the frame is on the GPU before the page turns to redrawing its panels.
    if (!coloring.isReady) await coloring.survey();
    let quality: Quality | null = this.pacer.first(shot, width, height);
    for (let pass = 0; quality && !this.isDisposed(); pass++) {
      await this.draw(shot, coloring, quality, pass);
      // An empty scene has nothing to refine, and whatever is loading needs the GPU.
      quality = scene.bounds && this.pacer.next(shot, quality, width, height);
      if (!(await this.catchUp()) || (pass === 0 && quality && !(await this.rest()))) return;
    }
  }

  /** Brings the gizmos up to date, and tells whether the picture still is. */
  private async catchUp(): Promise<boolean> {
    while (this.stale.gizmos && !this.stale.picture && !this.isDisposed()) {
      this.present();
      await this.finished();
    }
    if (this.stale.picture || this.isDisposed()) return false;
    this.state = 'refining';
    this.release('settled');
    if (!this.isPaused) return true;
    await new Promise<void>((resolve) => (this.wake = resolve));
    return this.catchUp();
  }

  /** Waits to see whether more changes follow, and tells whether the picture is still the latest. */
  private async rest(): Promise<boolean> {
    const end = performance.now() + this.pacer.quietMs;
    while (await this.catchUp()) {
      if (performance.now() >= end) return true;
      if (this.stale.picture || this.stale.gizmos) continue;
      await new Promise<void>((resolve) => {
        this.wake = resolve;
        setTimeout(resolve, end - performance.now());
      });
    }
    return false;
  }

  private async draw(shot: Shot, coloring: Coloring, quality: Quality, pass: number): Promise<void> {
    const started = performance.now();
    const steps: Generator<void, Picture | undefined> = this.renderer.draw({ ...shot, quality }, coloring);
    try {
      let step = steps.next();
      for (; !step.done; step = steps.next()) {
        this.gpu.flush();
        if (pass === 0) continue;
        await this.finished();
        if (!(await this.catchUp())) return;
      }
      this.shown = step.value && { picture: step.value, lens: shot.lens };
    } finally {
      steps.return(undefined);
    }
    this.present();
    await this.finished();
    const milliseconds = performance.now() - started;
    if (pass === 0 && shot.scene.bounds) this.pacer.record(quality, milliseconds);
    const { width, height } = quality;
    // For profilers and the benchmark, which see it although it is not kept.
    performance.measure(FRAME_MEASURE, { start: started, detail: { width, height, pass } });
    performance.clearMeasures(FRAME_MEASURE);
    if (!this.isDisposed()) this.host.drawn({ milliseconds, width, height, pass }, coloring.legends);
  }

  private async finished(): Promise<void> {
    await Promise.allSettled([this.gpu.drained()]);
  }
}
