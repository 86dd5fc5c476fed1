import type { StreamOptions } from '../base/streams';
import type { Recipe, SourceFiles } from '../engine/recipe';
import type { FileSink } from '../engine/session/exporting';
import type { BuildOptions, BuildState, Session } from '../engine/session/session';
import type { Channel, HeardNews } from './channel';
import type { PlainMethod } from './protocol';

/** Stands in the page for the worker's session. */
export class RemoteSession implements Session {
  readonly lost: Promise<void>;
  readonly memory = this.asking('memory');
  readonly probe = this.asking('probe');
  readonly colorAt = this.asking('colorAt');
  readonly measures = this.asking('measures');
  readonly defaultFile = this.asking('defaultFile');
  readonly histograms = this.asking('histograms');
  readonly classes = this.asking('classes');
  readonly boundsOf = this.asking('boundsOf');
  readonly select = this.asking('select');
  readonly followMove = this.asking('followMove');
  readonly deselect = this.asking('deselect');
  readonly showStroke = this.asking('showStroke');
  readonly endStroke = this.asking('endStroke');
  private state: BuildState = { summary: null, busy: false, progress: null, failure: null };
  private builds = 0;
  private readonly waiting: (() => void)[] = [];
  private readonly stopHearing: () => void;

  constructor(
    private readonly channel: Channel,
    readonly deviceName: string,
    private readonly onChange: (state: BuildState) => void,
  ) {
    let lose: () => void;
    this.lost = new Promise((resolve) => (lose = resolve));
    this.stopHearing = channel.events.on('session', (news) => {
      this.hear(news);
      if (news.isLost) lose();
    });
  }

  addFiles(files: SourceFiles): void {
    this.channel.addFiles(files);
  }

  build(recipe: Recipe, options: BuildOptions): void {
    this.builds++;
    void this.channel.worker.build.asEvent(this.channel.deltaOf(recipe), options);
    if (!this.state.busy) this.report({ ...this.state, busy: true, failure: null });
  }

  cancel(): void {
    void this.channel.worker.ask.asEvent('cancel', []);
  }

  async settled(): Promise<void> {
    while (this.state.busy) await new Promise<void>((resolve) => this.waiting.push(resolve));
  }

  beginStroke(gridId: string): void {
    void this.channel.worker.ask.asEvent('beginStroke', [gridId]);
  }

  previewExport(recipe: Recipe, options: StreamOptions) {
    const { channel } = this;
    return channel.run(options, (job) => channel.worker.previewExport(job, channel.deltaOf(recipe)));
  }

  validateExport(recipe: Recipe, options: StreamOptions) {
    const { channel } = this;
    return channel.run(options, (job) => channel.worker.validateExport(job, channel.deltaOf(recipe)));
  }

  writeExport(recipe: Recipe, sink: FileSink, options: StreamOptions) {
    const { channel } = this;
    return channel.run({ ...options, sink }, (job) => channel.worker.writeExport(job, channel.deltaOf(recipe)));
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.channel.worker.close();
    this.stopHearing();
  }

  private asking<Method extends PlainMethod>(method: Method) {
    return ((...args: unknown[]) => this.channel.worker.ask(method, args)) as Session[Method];
  }

  private hear({ state, summary = this.state.summary }: HeardNews): void {
    if (!state) return;
    const { builds, ...rest } = state;
    // A newer recipe may be on its way to the worker.
    this.report({ ...rest, summary, ...(builds < this.builds && { busy: true, failure: null }) });
  }

  private report(state: BuildState): void {
    this.state = state;
    this.onChange(state);
    if (!state.busy) for (const resolve of this.waiting.splice(0)) resolve();
  }
}
