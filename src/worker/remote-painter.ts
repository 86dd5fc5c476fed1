import { createNanoEvents } from 'nanoevents';
import type { Goal, Outlook, Painter, PainterEvents } from '../viewer/painter';
import type { ScreenPoint } from '../viewer/types';
import type { Channel, HeardNews } from './channel';
import { unpackError } from './errors';
import type { SessionPickOptions } from './protocol';

/** Stands in the page for the worker's painter. It does not tell of each frame, which would keep the page awake. */
export class RemotePainter implements Painter {
  readonly events = createNanoEvents<PainterEvents>();
  private unsent?: Outlook;
  private outlooks = 0;
  /** As in `News`. */
  private drawn: number | null = null;
  private isDisposed = false;
  private readonly waiting: (() => void)[] = [];
  private readonly stopHearing: () => void;

  constructor(
    private readonly channel: Channel,
    private readonly onScene: (hasChanges: boolean) => void,
  ) {
    this.stopHearing = channel.events.on('picture', (news) => this.hear(news));
  }

  /** The changes of one event go together, or the worker would draw the first by itself. */
  setOutlook(outlook: Outlook): void {
    this.unsent = outlook;
    queueMicrotask(() => this.send());
  }

  async until(goal: Goal): Promise<void> {
    if (!this.isSettled) await new Promise<void>((resolve) => this.waiting.push(resolve));
    if (goal === 'refined') await this.channel.worker.refined();
  }

  pick(point: ScreenPoint, options?: SessionPickOptions) {
    this.send();
    return this.channel.worker.pick(point, options);
  }

  snapshot(options?: ImageBitmapOptions) {
    return this.channel.worker.snapshot(options);
  }

  [Symbol.dispose](): void {
    this.isDisposed = true;
    this.stopHearing();
    this.release();
    void this.channel.worker.detachView.asEvent();
  }

  private get isSettled(): boolean {
    return this.isDisposed || (!this.unsent && this.drawn === this.outlooks);
  }

  private send(): void {
    if (!this.unsent || this.isDisposed) return;
    this.outlooks++;
    void this.channel.worker.setOutlook.asEvent(this.unsent);
    this.unsent = undefined;
  }

  private hear({ drawn = this.drawn, bounds, hasChanges, legends, drawingError }: HeardNews): void {
    this.drawn = drawn;
    if (bounds !== undefined) this.events.emit('bounds', bounds);
    if (legends) this.events.emit('legend', legends);
    if (drawingError) this.events.emit('error', unpackError(drawingError));
    if (hasChanges !== undefined) this.onScene(hasChanges);
    if (this.isSettled) this.release();
  }

  private release(): void {
    for (const resolve of this.waiting.splice(0)) resolve();
  }
}
