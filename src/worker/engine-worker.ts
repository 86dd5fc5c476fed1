import type { Imported, ImportOptions } from '../engine/import';
import type { BuildState, Session } from '../engine/session/session';
import { Viewport } from '../viewer/viewport';
import { Channel } from './channel';
import { moved, type Port } from './link';
import { RemotePainter } from './remote-painter';
import { RemoteSession } from './remote-session';
import type { SessionView, SessionViewInit } from './session-view';

type ImportRequest = Pick<ImportOptions, 'separate' | 'askColumns' | 'signal'>;

/** All that the page asks of the worker. */
export class EngineWorker {
  private readonly channel: Channel;

  constructor(port: Port) {
    this.channel = new Channel(port);
  }

  /** Makes a recipe of these files alone. It needs no session, and what it has unpacked is there for the build. */
  async importFiles(inputs: readonly File[], request: ImportRequest): Promise<Omit<Imported, 'kinds'>> {
    const { channel } = this;
    const recipe = await channel.run(request, (job) => channel.worker.importFiles(job, inputs, request.separate));
    const files = new Map(recipe.sources.map(({ id }, index) => [id, inputs[index]]));
    for (const [id, file] of files) channel.files.set(id, file);
    return { recipe, files };
  }

  /** Frees a source from its file on disk, which may then be overwritten, without having it read again. */
  readFromCopy(sourceId: string, copy: Blob): void {
    if (!this.channel.files.has(sourceId)) return;
    this.channel.files.set(sourceId, copy);
    void this.channel.worker.readFromCopy.asEvent(sourceId, copy);
  }

  /** Opens the GPU. Dispose one session before opening the next. */
  async openSession(onChange: (state: BuildState) => void, memoryBudget?: number): Promise<Session> {
    return new RemoteSession(this.channel, await this.channel.worker.open(memoryBudget), onChange);
  }

  /** Shows the session, which can build meanwhile. A view takes a new canvas, and is disposed before its session. */
  async attachView(canvas: HTMLCanvasElement, init: SessionViewInit): Promise<SessionView> {
    await this.channel.worker.attachView(moved(canvas.transferControlToOffscreen()));
    return new Viewport(canvas, new RemotePainter(this.channel, init.onScene), init);
  }
}
