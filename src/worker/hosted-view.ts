import { dispose } from '../base/disposable';
import type { LocalSession } from '../engine/session/local-session';
import { changesShape } from '../engine/steps/shape';
import { isSoftware } from '../gpu/device';
import type { GpuPainter } from '../viewer/gpu-painter';
import type { Outlook } from '../viewer/painter';
import type { ScreenPoint } from '../viewer/types';
import { packError } from './errors';
import type { Outbox } from './outbox';
import type { SessionPickOptions } from './protocol';
import { sceneOf } from './scene';

/** Longer than the gap between two moves of a drag. */
const LULL_MILLISECONDS = 100;
const MOST_REHEARSALS = 6;

/** The worker's side of a `SessionView`. It draws whatever the session holds, and tells the page of it. */
export class HostedView implements Disposable {
  private readonly stops: (() => void)[] = [];
  private outlooks = 0;
  private changes = 0;
  private changedAt = 0;
  /** The ids of the grids that were last shown whole. */
  private subject?: string;

  /** It takes over the painter. */
  constructor(
    private readonly session: LocalSession,
    readonly painter: GpuPainter,
    private readonly outbox: Outbox,
  ) {
    painter.events.on('bounds', (bounds) => outbox.mention({ bounds }));
    painter.events.on('legend', (legends) => outbox.mention({ legends }));
    painter.events.on('error', (error) => outbox.tell({ drawingError: packError(error) }));
  }

  /** Nothing is shown before the first. */
  setOutlook(outlook: Outlook): void {
    this.painter.setOutlook(outlook);
    if (this.outlooks++ > 0) return this.tellWhenDrawn();
    this.stops.push(
      this.session.events.on('scene', () => this.show()),
      this.session.events.on('state', ({ busy }) => this.painter.pauseRefining(busy)),
    );
    this.show();
    // It would take the processor from the work itself. Whatever goes wrong is met again at the first use.
    if (!isSoftware(this.session.gpu.device)) void Promise.allSettled([this.compileAhead()]);
  }

  pick(point: ScreenPoint, { reach, isBeforeStroke }: SessionPickOptions = {}) {
    return this.painter.pick(point, { reach, grid: isBeforeStroke ? this.session.draft?.before : undefined });
  }

  [Symbol.dispose](): void {
    this.changes++;
    this.stops.forEach((stop) => stop());
    dispose(this.painter);
  }

  private show(): void {
    const { shown, tint, isPartial } = this.session;
    const subject = shown.map(({ result }) => result.id).join();
    // The page turns the camera to new grids, and a picture from the old one would be a flash of something else.
    if (subject !== this.subject) this.painter.holdUntil(this.outbox.heard());
    if (!isPartial) this.subject = subject;
    this.painter.setScene(sceneOf(this.session));
    const hasChanges = shown.some(({ recipe }) => recipe.id !== tint.gridId && recipe.steps.some(changesShape));
    this.outbox.tell({ hasChanges, drawn: null });
    this.tellWhenDrawn();
  }

  /** A driver takes up to a second for a large kernel that it has not seen. */
  private async compileAhead(): Promise<void> {
    const controller = new AbortController();
    this.stops.push(() => controller.abort());
    await this.lull();
    const { rehearse } = await import('./ahead/rehearse');
    const atOnce = Math.min(Math.ceil(navigator.hardwareConcurrency / 2), MOST_REHEARSALS);
    const options = { atOnce, turn: () => this.lull(), signal: controller.signal };
    await Promise.all([rehearse(this.session.gpu, options), this.painter.compileGizmos()]);
  }

  /** Resolves when nothing is being built, and the picture has not changed for a moment. */
  private async lull(): Promise<void> {
    for (;;) {
      await this.session.settled();
      await this.painter.until('settled');
      const left = this.changedAt + LULL_MILLISECONDS - performance.now();
      if (left <= 0) return;
      await new Promise((resolve) => setTimeout(resolve, left));
    }
  }

  private tellWhenDrawn(): void {
    const change = ++this.changes;
    this.changedAt = performance.now();
    void this.painter.until('settled').then(() => {
      if (change === this.changes) this.outbox.tell({ drawn: this.outlooks });
    });
  }
}
