import { dequal } from 'dequal/lite';
import { InputError } from '../../base/errors';
import { counted } from '../../base/format';
import { removeSource } from '../../engine/changes';
import { type FileSource, type Recipe, sampleRecipe } from '../../engine/recipe';
import type { EngineWorker } from '../../worker/engine-worker';
import { busyDuring } from '../state/busy';
import { change, changeProject } from '../state/changes';
import { useConnection } from '../state/connection';
import { cancelJobs, runJob } from '../state/jobs';
import { dismiss, showMessage } from '../state/messages';
import { addFiles, changeView, chooseGrid, inspect, type Intent, recipeOf, useEditor } from '../state/store';
import { type ColumnAnswers, columnAsker } from '../tables/asking';
import type { Builder } from './building';

export const OPENING = 'Opening';

const projectFile = () => import('../../engine/file/project-file');

/** Undo brings back what was open, and so does its autosave. */
export function replaceProject(recipe: Recipe, label: string, project: string = crypto.randomUUID()): void {
  changeView({ section: null, range: null, component: null });
  inspect(null);
  changeProject(recipe, label, project);
}

/** Anything but nothing at all, or the sample as it comes. */
export function hasWork({ sources, grids }: Recipe): boolean {
  const essence = ({ id, inputs, ...rest }: Recipe['grids'][number]) => rest;
  const isSample = sources.length === 1 && sources[0].kind === 'sample';
  return grids.length > 0 && !(isSample && dequal(grids.map(essence), sampleRecipe().grids.map(essence)));
}

function joined(earlier: Recipe, { sources, grids }: Recipe): Recipe {
  return { ...earlier, sources: [...earlier.sources, ...sources], grids: [...earlier.grids, ...grids] };
}

function offerKeeping(name: string, earlier: Recipe): void {
  const run = () => {
    const isBack = recipeOf().sources.some(({ id }) => earlier.sources.some((source) => source.id === id));
    if (!isBack) change((recipe) => joined(earlier, recipe), 'Keep both');
  };
  const text = `Opened ${name} in place of the earlier project, which Undo brings back.`;
  showMessage({ topic: 'general', kind: 'note', text, actions: [{ label: 'Keep both', run }] });
}

/** Brings files into the project. */
export class Opener {
  private last?: Promise<void>;

  constructor(
    private readonly builder: Builder,
    private readonly worker: Promise<EngineWorker>,
  ) {}

  /** One set at a time, so that each knows what to go back to. A new project does not wait for what it would replace. */
  open(files: readonly File[], intent: Intent, answers: ColumnAnswers = new Map()): Promise<void> {
    const count = (more: number) => useEditor.setState(({ openings }) => ({ openings: openings + more }));
    dismiss('general');
    if (intent === 'open') cancelJobs(OPENING);
    count(1);
    const before = this.last;
    this.last = runJob(OPENING, async ({ signal }) => {
      await before;
      signal.throwIfAborted();
      await this.openNow(files, intent, answers, signal);
    });
    return busyDuring(this.last.finally(() => count(-1)));
  }

  private async openNow(
    files: readonly File[],
    intent: Intent,
    answers: ColumnAnswers,
    signal: AbortSignal,
  ): Promise<void> {
    if (typeof intent === 'object') return this.relink(intent, files[0]);
    const projects = files.filter(({ name }) => /\.voxleaf$/i.test(name));
    if (projects.length > 1) throw new InputError(`Open one project at a time, not ${projects.length}.`);
    for (const file of projects) {
      const project = await (await projectFile()).readProject(file);
      addFiles(project.files);
      replaceProject(project.recipe, `Open ${file.name}`);
    }
    const others = await this.relinkByName(files.filter((file) => !projects.includes(file)));
    if (others.length > 0) await this.addSources(others, projects.length > 0 ? 'add' : intent, answers, signal);
  }

  private async relink(source: FileSource, file: File): Promise<void> {
    await (await projectFile()).checkReplacement(source, file);
    addFiles(new Map([[source.id, file]]));
    this.builder.build({ again: true });
  }

  /** Gives the project the files that it is waiting for, and returns the others. */
  private async relinkByName(files: readonly File[]): Promise<File[]> {
    const others = new Set(files);
    for (const source of recipeOf().sources) {
      if (source.kind !== 'file' || useEditor.getState().files.has(source.id)) continue;
      // Sources of one name each take a file of their own.
      const named = [...others].filter(({ name }) => name === source.fileName);
      const file = named.find(({ size }) => size === source.size) ?? named.at(0);
      if (!file) continue;
      await this.relink(source, file);
      others.delete(file);
    }
    return [...others];
  }

  private async addSources(
    files: readonly File[],
    intent: Intent,
    answers: ColumnAnswers,
    signal: AbortSignal,
  ): Promise<void> {
    const askColumns = columnAsker(answers, (more) => void this.open(files, intent, more));
    // The volumes of a file that is opened alone stay apart, as they were saved.
    const separate = intent === 'open' && files.length === 1 ? 'volumes' : intent === 'separate';
    const imported = await (await this.worker).importFiles(files, { separate, askColumns, signal });
    signal.throwIfAborted();
    const { sources, grids } = imported.recipe;
    const name = files.length === 1 ? files[0].name : counted(files.length, 'file');
    const { history, chosenGrid } = useEditor.getState();
    const earlier = recipeOf();
    const replaces = intent === 'open' || !hasWork(earlier);
    addFiles(imported.files);
    const recipe = replaces ? imported.recipe : joined(earlier, imported.recipe);
    replaceProject(recipe, `Open ${name}`, replaces ? undefined : history.present.project);
    chooseGrid(grids[0].id);

    signal.addEventListener('abort', () => useConnection.getState().session?.cancel());
    await this.builder.built();
    const { summary, failure } = useEditor.getState();
    const isRead = grids.every((grid) => summary?.grids.some(({ id }) => id === grid.id));
    const isTheirFault =
      failure &&
      !failure.suggestedSize &&
      !failure.mixesSystems &&
      !earlier.grids.some(({ id }) => id === failure.grid);
    if (isRead || !(isTheirFault || signal.aborted)) {
      if (isRead && replaces && hasWork(earlier)) offerKeeping(name, earlier);
      return;
    }
    // A file can turn out bad long after its header, and what was open must then be as it was.
    if (recipeOf() === recipe) useEditor.setState({ history, chosenGrid });
    else if (replaces) changeProject(earlier, 'Close', history.present.project);
    else change((now) => sources.reduce((rest, { id }) => removeSource(rest, id), now), 'Close');
    if (isTheirFault) throw new InputError(failure.message);
  }
}
