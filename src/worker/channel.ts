import { createNanoEvents } from 'nanoevents';
import type { StreamOptions } from '../base/streams';
import type { Input } from '../engine/plain';
import type { Recipe, SourceFiles } from '../engine/recipe';
import type { FileSink } from '../engine/session/exporting';
import type { Summary } from '../engine/session/summary';
import type { TableOptions } from '../model/table';
import { type Delta, Series } from './delta';
import { type Link, linkTo, type Port } from './link';
import type { JobId, News, PageApi, WorkerApi } from './protocol';

/** What a call keeps in the page, because it cannot be cloned. */
interface Job extends StreamOptions, Pick<TableOptions, 'askColumns'> {
  readonly sink?: FileSink;
}

export type HeardNews = Omit<News, 'summary'> & { readonly summary?: Summary | null };

/** The page's end of the line to the worker. It lasts through all sessions. */
export class Channel {
  readonly worker: Link<WorkerApi>;
  /** Both come with each message, and the picture hears first, so that the page is busy from a build to its picture. */
  readonly events = createNanoEvents<Record<'picture' | 'session', (news: HeardNews) => void>>();
  /** What the worker has. It reads a file again that it is given again. */
  readonly files = new Map<string, Input>();
  private readonly sent = new Series<Recipe>();
  private readonly built = new Series<Recipe>();
  private readonly jobs = new Map<JobId, Job>();
  private lastJob = 0;

  constructor(port: Port) {
    this.worker = linkTo<WorkerApi, PageApi>(port, {
      tell: ({ summary, ...rest }) => {
        const news = { ...rest, summary: summary && { ...summary, recipe: this.built.read(summary.recipe) } };
        this.events.emit('picture', news);
        this.events.emit('session', news);
      },
      progress: (job, fraction) => this.jobs.get(job)?.onProgress?.(fraction),
      askColumns: async (job, fileName, table) => this.jobs.get(job)?.askColumns?.(fileName, table) ?? table.columns,
      save: async (job, losses) => this.jobs.get(job)?.sink?.(this.fileOf(job), losses),
    });
  }

  /** The answer must be sent at once. */
  deltaOf(recipe: Recipe): Delta {
    return this.sent.write(recipe);
  }

  addFiles(files: SourceFiles): void {
    const added = new Map([...files].filter(([id, file]) => this.files.get(id) !== file));
    for (const [id, file] of added) this.files.set(id, file);
    if (added.size > 0) void this.worker.addFiles.asEvent(added);
  }

  async run<Result>(job: Job, call: (id: JobId) => Promise<Result>): Promise<Result> {
    job.signal?.throwIfAborted();
    const id = ++this.lastJob;
    const abort = () => void this.worker.abort.asEvent(id);
    this.jobs.set(id, job);
    job.signal?.addEventListener('abort', abort);
    try {
      return await call(id);
    } finally {
      this.jobs.delete(id);
      job.signal?.removeEventListener('abort', abort);
    }
  }

  /** It asks for one chunk ahead, which the worker makes while the page stores the last. */
  private fileOf(job: JobId): ReadableStream<Uint8Array> {
    const signal = this.jobs.get(job)?.signal;
    return new ReadableStream({
      pull: async (controller) => {
        const chunk = await this.worker.read(job);
        // The worker may have reached the end before it heard.
        signal?.throwIfAborted();
        if (chunk) controller.enqueue(new Uint8Array(chunk));
        else controller.close();
      },
    });
  }
}
