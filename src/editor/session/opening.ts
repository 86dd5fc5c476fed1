import { create } from 'zustand';
import { InputError } from '../../base/errors';
import { counted } from '../../base/format';
import { removeSource } from '../../engine/changes';
import { type Imported, importFiles } from '../../engine/import';
import { EMPTY_RECIPE, type FileSource, type Recipe, type SourceFiles } from '../../engine/recipe';
import { VoxelSizeError } from '../../ops/points/fitting-size';
import { busyDuring } from '../state/busy';
import { change, changeProject } from '../state/changes';
import { cancelJobs, runJob } from '../state/jobs';
import { dismiss, showMessage } from '../state/messages';
import { runtime } from '../state/runtime';
import { changeView, chooseGrid, inspect, recipeOf, useEditor } from '../state/store';
import { build, built } from './building';
import type { Intent } from './file-chooser';

/** How many sets of files are being opened. */
export const useOpening = create(() => 0);

export const OPENING = 'Opening';

let lastOpening: Promise<void> | undefined;

const projectFile = () => import('../../engine/file/project-file');

export function addFiles(files: SourceFiles): void {
  for (const [id, file] of files) runtime.files.set(id, file);
}

/** Undo brings back what was open, and so does its autosave. */
export function replaceProject(recipe: Recipe, label: string, project: string = crypto.randomUUID()): void {
  changeView({ section: null });
  inspect(null);
  changeProject(recipe, label, project);
}

function isOnlySample({ sources, grids }: Recipe): boolean {
  const hasEdits = grids.some(({ steps }) => steps.some(({ op }) => op === 'edit'));
  return sources.every(({ kind }) => kind === 'sample') && !hasEdits;
}

async function relink(source: FileSource, file: File): Promise<void> {
  await (await projectFile()).checkReplacement(source, file);
  runtime.files.set(source.id, file);
  build({ again: true });
}

/** Gives the project the files that it is waiting for, and returns the others. */
async function relinkByName(files: readonly File[]): Promise<File[]> {
  const others = new Set(files);
  for (const source of recipeOf().sources) {
    if (source.kind !== 'file' || runtime.files.has(source.id)) continue;
    const file = files.find(({ name }) => name === source.fileName);
    if (!file) continue;
    await relink(source, file);
    others.delete(file);
  }
  return [...others];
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

/** The volumes of a file that is opened alone stay apart, as they were saved. */
function importAs(intent: Intent, files: readonly File[], signal: AbortSignal): Promise<Imported> {
  const isAlone = intent === 'open' && files.length === 1;
  return importFiles(EMPTY_RECIPE, files, { separate: isAlone ? 'volumes' : intent === 'separate', signal });
}

async function addSources(files: readonly File[], intent: Intent, signal: AbortSignal): Promise<void> {
  const imported = await importAs(intent, files, signal);
  signal.throwIfAborted();
  const { sources, grids } = imported.recipe;
  const name = files.length === 1 ? files[0].name : counted(files.length, 'file');
  const { history, chosenGrid } = useEditor.getState();
  const earlier = recipeOf();
  const hasWork = !isOnlySample(earlier);
  const replaces = intent === 'open' || !hasWork;
  addFiles(imported.files);
  const recipe = replaces ? imported.recipe : joined(earlier, imported.recipe);
  replaceProject(recipe, `Open ${name}`, replaces ? undefined : history.present.project);
  chooseGrid(grids[0].id);

  signal.addEventListener('abort', () => runtime.project?.cancel());
  const { error } = (await built()) ?? {};
  const isRead = sources.every((source) => runtime.evaluation?.recipe.sources.some(({ id }) => id === source.id));
  if (isRead || !(error || signal.aborted) || error instanceof VoxelSizeError) {
    if (isRead && replaces && hasWork) offerKeeping(name, earlier);
    return;
  }
  // A file can turn out bad long after its header, and what was open must then be as it was.
  if (recipeOf() === recipe) useEditor.setState({ history, chosenGrid });
  else change((now) => (replaces ? earlier : sources.reduce((rest, { id }) => removeSource(rest, id), now)), 'Close');
  if (error) throw error;
}

async function open(files: readonly File[], intent: Intent, signal: AbortSignal): Promise<void> {
  if (typeof intent === 'object') return relink(intent, files[0]);
  const projects = files.filter(({ name }) => /\.voxleaf$/i.test(name));
  if (projects.length > 1) throw new InputError(`Open one project at a time, not ${projects.length}.`);
  for (const file of projects) {
    const project = await (await projectFile()).readProject(file);
    addFiles(project.files);
    replaceProject(project.recipe, `Open ${file.name}`);
  }
  const others = await relinkByName(files.filter((file) => !projects.includes(file)));
  if (others.length > 0) await addSources(others, projects.length > 0 ? 'add' : intent, signal);
}

/** One set at a time, so that each knows what to go back to. A new project does not wait for what it would replace. */
export function openFiles(files: readonly File[], intent: Intent): Promise<void> {
  dismiss('general');
  if (intent === 'open') cancelJobs(OPENING);
  useOpening.setState((count) => count + 1);
  const before = lastOpening;
  lastOpening = runJob(OPENING, async ({ signal }) => {
    await before;
    signal.throwIfAborted();
    await open(files, intent, signal);
  });
  return busyDuring(lastOpening.finally(() => useOpening.setState((count) => count - 1)));
}
