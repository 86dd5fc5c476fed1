import { createNanoEvents } from 'nanoevents';
import { dispose } from '../../base/disposable';
import type { StreamOptions } from '../../base/streams';
import type { Vec3 } from '../../base/vec3';
import type { Input } from '../../formats/bytes/sources';
import { describeDevice } from '../../gpu/device';
import type { Gpu } from '../../gpu/gpu';
import type { Region, Selection, Smoothing, Stroke } from '../../ops/edit/types';
import { changeGrid } from '../changes';
import type { Device } from '../device';
import type { Evaluation, GridResult } from '../evaluate/evaluation';
import { LiveProject, type LiveState } from '../evaluate/live';
import type { Recipe, SourceFiles } from '../recipe';
import type { FileSink } from './exporting';
import { failureOf } from './failure';
import { Draft, Tint } from './overlays';
import { boundsOf, classesOf, colorAt, downloadOf, histogramsOf, measuresOf, reportVoxel } from './questions';
import type { BuildOptions, BuildState, MemoryUse, SelectionMove, Session } from './session';
import { summarise, type Summary } from './summary';

/** A session on a GPU of this thread. What it has beyond `Session` is for a viewer beside it. */
export class LocalSession implements Session {
  readonly gpu: Gpu;
  readonly deviceName: string;
  readonly lost: Promise<unknown>;
  readonly tint: Tint;
  draft?: Draft;
  /** `scene` tells that `shown`, `tint` or `draft` has changed. It comes before the state. */
  readonly events = createNanoEvents<{ scene(): void; state(state: BuildState): void }>();
  private readonly project: LiveProject;
  private readonly files = new Map<string, Input>();
  /** Which grids the newest recipe shows. */
  private visible = new Set<string>();
  private evaluation?: Evaluation;
  private summary: Summary | null = null;

  /** It takes over the device. */
  constructor(private readonly device: Device & AsyncDisposable) {
    this.gpu = device.gpu;
    this.deviceName = describeDevice(this.gpu.device);
    this.lost = this.gpu.device.lost.then(() => undefined);
    this.tint = new Tint(this.gpu);
    this.project = new LiveProject(device, (state) => this.report(state));
  }

  /** The results to draw, each with its recipe. */
  get shown() {
    const { summary } = this;
    return (this.evaluation?.grids ?? []).flatMap((result) => {
      const recipe = summary?.recipe.grids.find(({ id }) => id === result.id);
      return recipe?.visible ? { result, recipe } : [];
    });
  }

  /** Whether `shown` is of sources that are still loading. */
  get isPartial(): boolean {
    return this.evaluation?.partial ?? false;
  }

  addFiles(files: SourceFiles): void {
    for (const [id, file] of files) this.files.set(id, file);
  }

  build(recipe: Recipe, { measured, ...options }: BuildOptions): void {
    this.visible = new Set(recipe.grids.flatMap(({ id, visible }) => (visible ? id : [])));
    this.project.request(measured ? changeGrid(recipe, measured, { visible: true }) : recipe, this.files, options);
  }

  cancel(): void {
    this.project.cancel();
  }

  async settled(): Promise<void> {
    await this.project.settled();
  }

  async memory(): Promise<MemoryUse> {
    const { liveBytes, liveBuffers, peakBytes, capacityBytes } = this.device.memory;
    return { liveBytes, liveBuffers, peakBytes, capacityBytes };
  }

  probe(gridId: string, ijk: Vec3) {
    return this.ask(gridId, (result) => reportVoxel(this.gpu, result, ijk));
  }

  colorAt(gridId: string, ijk: Vec3) {
    return this.ask(gridId, (result) => colorAt(this.gpu, result, ijk));
  }

  measures(gridId: string) {
    return this.ask(gridId, (result) => measuresOf(this.gpu, result));
  }

  histograms(gridId: string) {
    return this.ask(gridId, (result) => histogramsOf(this.gpu, result));
  }

  async defaultFile(gridId: string) {
    const { evaluation } = this;
    return evaluation && this.ask(gridId, (result) => downloadOf(this.gpu, evaluation, result));
  }

  classes(gridId: string) {
    return this.ask(gridId, (result) => classesOf(this.gpu, result));
  }

  boundsOf(gridId: string, region: Region) {
    return this.ask(gridId, (result) => boundsOf(this.gpu, result, region));
  }

  async select(gridId: string, selection: Selection): Promise<number> {
    const count = await this.ask(gridId, (result) => this.tint.select(result, selection));
    this.events.emit('scene');
    return count ?? 0;
  }

  async followMove(gridId: string, move: SelectionMove): Promise<number | undefined> {
    const count = await this.ask(gridId, (result) => this.tint.followMove(result, move));
    this.events.emit('scene');
    return count;
  }

  async deselect(): Promise<void> {
    if (!this.tint.voxels) return;
    dispose(this.tint);
    this.events.emit('scene');
  }

  beginStroke(gridId: string): void {
    const result = this.resultOf(gridId);
    dispose(this.draft);
    this.draft = result && new Draft(this.gpu, result);
  }

  async showStroke(stroke: Stroke | Smoothing): Promise<void> {
    await this.draft?.extend(stroke);
    this.events.emit('scene');
  }

  async endStroke(): Promise<void> {
    dispose(this.draft);
    this.draft = undefined;
    this.events.emit('scene');
  }

  async previewExport(recipe: Recipe, options: StreamOptions) {
    using file = await this.prepare(recipe, options);
    return await (await import('./exporting')).previewOf(file);
  }

  async validateExport(recipe: Recipe, options: StreamOptions) {
    using file = await this.prepare(recipe, options);
    return await (await import('./exporting')).validationOf(file, options);
  }

  async writeExport(recipe: Recipe, sink: FileSink, options: StreamOptions): Promise<void> {
    using file = await this.prepare(recipe, options);
    await sink(file.stream(options), file.losses);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.all([this.deselect(), this.endStroke()]);
    await this.project[Symbol.asyncDispose]();
    await this.device[Symbol.asyncDispose]();
  }

  private async prepare(recipe: Recipe, { signal }: StreamOptions) {
    const { prepareExport } = await import('../export/export');
    return prepareExport(this.project.evaluator, recipe, this.files, { signal });
  }

  private resultOf(gridId: string): GridResult | undefined {
    return this.evaluation?.grids.find(({ id }) => id === gridId);
  }

  private async ask<Answer>(gridId: string, question: (result: GridResult) => Promise<Answer>) {
    const result = this.resultOf(gridId);
    return result && question(result);
  }

  private report({ evaluation, busy, progress, error }: LiveState): void {
    // After a failure, the last good result stays only for the grids that the recipe still shows.
    if (evaluation !== this.evaluation || error) {
      this.evaluation = evaluation;
      this.summary = evaluation ? summarise(evaluation, this.asSeen(evaluation.recipe), this.summary) : null;
      this.events.emit('scene');
    }
    this.events.emit('state', { summary: this.summary, busy, progress: progress ?? null, failure: failureOf(error) });
  }

  private asSeen(recipe: Recipe): Recipe {
    const grids = recipe.grids.map((grid) => ({ ...grid, visible: this.visible.has(grid.id) }));
    return { ...recipe, grids };
  }
}
