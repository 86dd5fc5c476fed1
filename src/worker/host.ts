import { dispose } from '../base/disposable';
import type { StreamOptions } from '../base/streams';
import { firstPageKernels } from '../engine/compile-early';
import { openDevice } from '../engine/device';
import { importFiles } from '../engine/import';
import type { Input } from '../engine/plain';
import { EMPTY_RECIPE, type Recipe, type SourceFiles } from '../engine/recipe';
import type { FileSink } from '../engine/session/exporting';
import { LocalSession } from '../engine/session/local-session';
import type { Summary } from '../engine/session/summary';
import { DeviceLostError } from '../gpu/faults';
import { isSoftware, requestDevice } from '../gpu/device';
import { GpuPainter } from '../viewer/gpu-painter';
import { type Delta, Series } from './delta';
import { HostedView } from './hosted-view';
import { linkTo, moved, type Port } from './link';
import { Outbox } from './outbox';
import type { JobId, PageApi, WorkerApi } from './protocol';

/** The page may still ask for a moment after it has let go of a session or a view. */
function present<Part>(part: Part | undefined): Part {
  if (!part) throw new DeviceLostError('The session has been closed.');
  return part;
}

/** Answers the page at the other end of `port`. The first session takes `firstDevice`. */
export function serve(port: Port, firstDevice?: Promise<GPUDevice>): void {
  const recipes = new Series<Recipe>();
  const files = new Map<string, Input>();
  const jobs = new Map<JobId, AbortController>();
  const readers = new Map<JobId, ReadableStreamDefaultReader<Uint8Array>>();
  let opened: { readonly session: LocalSession; readonly device: GPUDevice; builds: number } | undefined;
  let view: HostedView | undefined;
  const session = () => present(opened).session;

  async function run<Result>(job: JobId, work: (options: StreamOptions) => Promise<Result>): Promise<Result> {
    const controller = new AbortController();
    const onProgress = (fraction: number) => void page.progress.asEvent(job, fraction);
    jobs.set(job, controller);
    try {
      return await work({ signal: controller.signal, onProgress });
    } finally {
      jobs.delete(job);
    }
  }

  function exporting<Result>(
    job: JobId,
    delta: Delta,
    work: (recipe: Recipe, options: StreamOptions) => Promise<Result>,
  ) {
    const recipe = recipes.read(delta);
    return run(job, (options) => work(recipe, options));
  }

  function addFiles(added: SourceFiles): void {
    for (const [id, file] of added) files.set(id, file);
    opened?.session.addFiles(added);
  }

  function savingInPage(job: JobId): FileSink {
    return async (stream, losses) => {
      const reader = stream.getReader();
      readers.set(job, reader);
      try {
        await page.save(job, losses);
      } finally {
        readers.delete(job);
        await Promise.allSettled([reader.cancel()]);
      }
    };
  }

  const api: WorkerApi = {
    importFiles: (job, inputs, separate) =>
      run(job, async ({ signal }) => {
        const askColumns = page.askColumns.bind(null, job);
        const imported = await importFiles(EMPTY_RECIPE, inputs, { separate, signal, askColumns });
        addFiles(imported.files);
        return imported.recipe;
      }),
    addFiles,
    readFromCopy(sourceId, copy) {
      const file = files.get(sourceId);
      // Caches go by the file's identity, and readers that have it open take every byte through `slice`.
      if (file instanceof Blob) file.slice = copy.slice.bind(copy);
    },
    abort: (job) => jobs.get(job)?.abort(),

    async open(memoryBudget) {
      const requested = firstDevice ?? requestDevice();
      firstDevice = undefined;
      const device = await requested;
      const own = (opened = {
        session: new LocalSession(await openDevice({ device, memoryBudget })),
        device,
        builds: 0,
      });
      let told: Summary | null = null;
      own.session.addFiles(files);
      if (!isSoftware(device)) void own.session.gpu.compileAhead(firstPageKernels());
      own.session.events.on('state', ({ summary, ...rest }) => {
        const state = { ...rest, builds: own.builds };
        if (summary !== told) outbox.tell({ state, summary: (told = summary) });
        else if (state.busy) outbox.mention({ state });
        else outbox.tell({ state });
      });
      // Closing a session loses its device too.
      void own.session.lost.then(() => opened === own && outbox.tell({ isLost: true }));
      return own.session.deviceName;
    },
    async close() {
      const { session, device } = present(opened);
      opened = undefined;
      await session[Symbol.asyncDispose]();
      device.destroy();
    },
    build(delta, options) {
      const recipe = recipes.read(delta);
      present(opened).builds++;
      session().build(recipe, options);
    },
    ask: (method, args) => Reflect.apply(session()[method], session(), args),
    previewExport: (job, delta) => exporting(job, delta, (recipe, options) => session().previewExport(recipe, options)),
    validateExport: (job, delta) =>
      exporting(job, delta, (recipe, options) => session().validateExport(recipe, options)),
    writeExport: (job, delta) =>
      exporting(job, delta, (recipe, options) => session().writeExport(recipe, savingInPage(job), options)),
    async read(job) {
      const chunk = (await readers.get(job)?.read())?.value;
      // A writer may still have a use for its buffer.
      return chunk && moved(new Uint8Array(chunk).buffer);
    },

    async attachView(canvas) {
      const shown = session();
      view = new HostedView(shown, await GpuPainter.create(canvas, shown.gpu), outbox);
    },
    detachView() {
      dispose(view);
      view = undefined;
    },
    setOutlook: (outlook) => view?.setOutlook(outlook),
    refined: () => present(view).painter.until('refined'),
    pick: (point, options) => present(view).pick(point, options),
    snapshot: async (options) => moved(await present(view).painter.snapshot(options)),
  };
  const page = linkTo<PageApi, WorkerApi>(port, api);
  const outbox = new Outbox(page);
}
