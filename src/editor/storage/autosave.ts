import { dispose } from '../../base/disposable';
import { formatBytes } from '../../base/format';
import { startHistory } from '../../engine/history';
import { type FileSource, type Recipe, sampleRecipe } from '../../engine/recipe';
import { saveProject } from '../export/saving';
import { addFiles, replaceProject, useOpening } from '../session/opening';
import { busyDuring } from '../state/busy';
import { dismiss, messageOf, showMessage } from '../state/messages';
import { runtime } from '../state/runtime';
import { recipeOf, showDialog, useEditor } from '../state/store';
import * as database from './database';
import { claimSlot, rememberedSlot, rememberSlot, type Slot } from './slot';
import { useAutosaveStatus } from './status';

/** Copying more than this into the browser's storage would be a surprise. */
const MAX_KEPT_BYTES = 2 ** 30;

const REMEDIES = [
  { label: 'Save project', run: () => void saveProject() },
  { label: 'Free space', run: () => showDialog('autosaves') },
];

/** The sources that were too large or did not fit, which the user has been told of. */
const unkept = new Set<string>();
let slot: Slot | undefined;
let saved: Recipe | undefined;
/** What this tab has written to each slot while holding it. */
const written = new WeakMap<Slot, Recipe>();
let failed = false;
let writers = 0;

function causeOf(error: unknown): string {
  const isFull = error instanceof DOMException && error.name === 'QuotaExceededError';
  return isFull ? "the browser's storage is full" : `the browser refused (${messageOf(error)})`;
}

function showStatus(): void {
  const lacksFiles = recipeOf().sources.some(({ id }) => unkept.has(id));
  const kept = lacksFiles ? 'partly' : slot ? 'saved' : 'untouched';
  useAutosaveStatus.setState(writers > 0 ? 'saving' : failed ? 'failed' : kept);
}

/** Runs `write` now, or once more after the run that is under way. */
function serialised(write: () => Promise<void>): () => Promise<void> {
  let wanted = 0;
  return async () => {
    if (wanted++ > 0) return;
    writers++;
    showStatus();
    for (; wanted > 0; wanted--) {
      wanted = 1;
      await write();
    }
    writers--;
    showStatus();
  };
}

/** The next save goes to another autosave, so that this one stays as it is. */
export function leaveAutosave(): void {
  dispose(slot);
  slot = undefined;
}

/** A recipe that shares no source with the saved one is another project. */
async function slotFor(recipe: Recipe): Promise<Slot> {
  const known = new Set(saved?.sources.map(({ id }) => id));
  if (!recipe.sources.some(({ id }) => known.has(id))) leaveAutosave();
  return (slot ??= await claimSlot(await database.findAutosaveOf(recipe)));
}

const saveRecipe = serialised(async () => {
  const recipe = recipeOf();
  // A file that is still being read may yet be refused.
  if (recipe === saved || recipe.sources.length === 0 || useOpening.getState() > 0) return;
  try {
    const held = await slotFor(recipe);
    await database.writeAutosave(held.id, recipe, written.get(held));
    written.set(held, recipe);
    rememberSlot(held.id);
    [saved, failed] = [recipe, false];
    dismiss('autosave');
    void saveFiles();
  } catch (error) {
    const text = `Your work is not being autosaved: ${causeOf(error)}.`;
    if (!failed) showMessage({ topic: 'autosave', kind: 'error', text, actions: REMEDIES });
    failed = true;
  }
});

function giveUpOn(source: FileSource, cause: string, actions?: typeof REMEDIES): void {
  unkept.add(source.id);
  const text = `${source.fileName} is not kept in the autosave: ${cause}. Your steps are, and opening them asks for the file.`;
  showMessage({ topic: 'autosaved files', kind: 'warning', text, actions });
}

const saveFiles = serialised(async () => {
  const stored = await database.storedSourceIds().catch(() => new Set());
  for (const source of saved?.sources ?? []) {
    const file = runtime.files.get(source.id);
    if (source.kind !== 'file' || !file || stored.has(source.id) || unkept.has(source.id)) continue;
    if (source.size > MAX_KEPT_BYTES) giveUpOn(source, `it is larger than ${formatBytes(MAX_KEPT_BYTES)}`);
    else
      await database.storeFile(source.id, file).catch((error: unknown) => giveUpOn(source, causeOf(error), REMEDIES));
  }
});

/** Tries again what did not fit. */
export function retryAutosave(): void {
  unkept.clear();
  dismiss('autosaved files');
  void saveRecipe().then(saveFiles);
}

async function load(autosave: database.Autosave): Promise<Recipe> {
  const { recipe, files } = await database.readAutosave(autosave);
  addFiles(files);
  leaveAutosave();
  slot = await claimSlot(autosave.id);
  rememberSlot(autosave.id);
  return (saved = recipe);
}

export async function openAutosave(autosave: database.Autosave): Promise<void> {
  replaceProject(await load(autosave), `Open ${autosave.title}`);
}

/** This tab's autosave, or else the newest. */
async function lastRecipe(): Promise<Recipe | undefined> {
  try {
    const autosaves = await database.listAutosaves();
    const autosave = autosaves.find(({ id }) => id === rememberedSlot()) ?? autosaves.at(0);
    return autosave && (await load(autosave));
  } catch (error) {
    showMessage({ topic: 'general', kind: 'warning', text: `The autosave could not be opened: ${messageOf(error)}` });
    return undefined;
  }
}

/** Opens the last work or the sample, and from then on saves every change. */
export async function startAutosave(): Promise<void> {
  const restored = await lastRecipe();
  saved = restored ?? sampleRecipe();
  if (useEditor.getState().history.past.length === 0) useEditor.setState({ history: startHistory(saved) });
  useEditor.subscribe(({ history }, earlier) => {
    if (history !== earlier.history && history.gesture === undefined) void saveRecipe();
  });
  // Opening may also have brought a file that the autosave lacked.
  useOpening.subscribe(() => void busyDuring(saveRecipe()).then(saveFiles));
  void saveRecipe();
  addEventListener('beforeunload', (event) => {
    if (failed || writers > 0) event.preventDefault();
  });
}
