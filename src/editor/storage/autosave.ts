import { formatBytes } from '../../base/format';
import { type HistoryEntry, startHistory } from '../../engine/history';
import type { Input } from '../../engine/plain';
import { type FileSource, sampleRecipe } from '../../engine/recipe';
import type { EngineWorker } from '../../worker/engine-worker';
import { saveProject } from '../export/saving';
import { replaceProject } from '../session/opening';
import { busyDuring, useBusy } from '../state/busy';
import { useConnection } from '../state/connection';
import { dismiss, messageOf, showMessage } from '../state/messages';
import { addFiles, recipeOf, showDialog, useEditor } from '../state/store';
import { Database } from './database';
import { Shelf } from './shelf';
import { rememberedSlot } from './slot';
import { holdUnsaved, useSaving } from './status';

/** Copying more than this into the browser's storage would be a surprise. */
const MAX_KEPT_BYTES = 2 ** 30;
const THUMBNAIL = { width: 144, height: 96 };

const REMEDIES = [
  { label: 'Save project', run: () => void saveProject() },
  { label: 'Free space', run: () => showDialog('autosaves') },
];

function causeOf(error: unknown): string {
  const isFull = error instanceof DOMException && error.name === 'QuotaExceededError';
  return isFull ? "the browser's storage is full" : `the browser refused (${messageOf(error)})`;
}

/** Runs `write` now, or once more after the run that is under way. */
function serialised(write: () => Promise<void>): () => Promise<void> {
  let wanted = 0;
  return async () => {
    if (wanted++ > 0) return;
    const release = holdUnsaved();
    for (; wanted > 0; wanted--) {
      wanted = 1;
      await write();
    }
    release();
  };
}

/** Keeps the project in the browser's storage as it changes. */
export class Autosaver {
  readonly database = new Database();
  private readonly shelf = new Shelf(this.database);
  /** The sources that were too large or did not fit, which the user has been told of. */
  private readonly unkept = new Set<string>();
  /** What needs no saving: it has been saved or, if `isStored` is false, is the sample as it comes. */
  private saved?: Pick<HistoryEntry, 'recipe' | 'project'>;
  private isStored = false;
  private hasFailed = false;
  private lacksThumbnail = false;
  private readonly saveRecipe = serialised(() => this.writeRecipe().finally(() => this.showOutcome()));
  private readonly saveFiles = serialised(() => this.writeFiles().finally(() => this.showOutcome()));

  private constructor(private readonly worker: Promise<EngineWorker>) {}

  /** Opens the last work or the sample, and from then on saves every change. */
  static async start(worker: Promise<EngineWorker>): Promise<Autosaver> {
    const autosaver = new Autosaver(worker);
    const { recipe, project } = (await autosaver.loadLast()) ?? startHistory(sampleRecipe()).present;
    autosaver.saved = { recipe, project };
    if (useEditor.getState().history.past.length === 0) useEditor.setState({ history: startHistory(recipe, project) });
    autosaver.follow();
    return autosaver;
  }

  async open(id: string, title: string): Promise<void> {
    const { recipe, project } = (this.saved = await this.load(id));
    replaceProject(recipe, `Open ${title}`, project);
  }

  /** Deletes an autosave, and tries again what did not fit. */
  async delete(id: string): Promise<void> {
    await this.database.delete(id);
    this.unkept.clear();
    dismiss('autosaved files');
    void this.saveRecipe().then(this.saveFiles);
  }

  private follow(): void {
    useEditor.subscribe(({ history, openings }, earlier) => {
      // Opening may also have brought a file that the autosave lacked.
      if (openings !== earlier.openings) void busyDuring(this.saveRecipe()).then(this.saveFiles);
      else if (history !== earlier.history && history.gesture === undefined) void this.saveRecipe();
    });
    useBusy.subscribe(() => this.saveThumbnail());
    addEventListener('beforeunload', (event) => {
      if (this.hasFailed || useSaving.getState().pending > 0 || !this.isSaved()) event.preventDefault();
    });
    void this.saveRecipe();
  }

  private isSaved(): boolean {
    const { recipe, project } = useEditor.getState().history.present;
    return recipe === this.saved?.recipe && project === this.saved.project;
  }

  private showOutcome(): void {
    const { files } = useEditor.getState();
    const lacksFiles = recipeOf().sources.some(
      ({ id, kind }) => kind === 'file' && (this.unkept.has(id) || !files.has(id)),
    );
    const kept = lacksFiles ? 'partly' : this.isStored ? 'saved' : 'untouched';
    useSaving.setState({ outcome: this.hasFailed ? 'failed' : this.isSaved() ? kept : 'saving' });
  }

  private async writeRecipe(): Promise<void> {
    const { history, openings } = useEditor.getState();
    // A file that is still being read may yet be refused.
    if (this.isSaved() || openings > 0) return;
    try {
      await this.shelf.write(history.present);
      [this.saved, this.isStored, this.hasFailed, this.lacksThumbnail] = [history.present, true, false, true];
      dismiss('autosave');
      void this.saveFiles();
      this.saveThumbnail();
    } catch (error) {
      const text = `Your work is not being autosaved: ${causeOf(error)}.`;
      if (!this.hasFailed) showMessage({ topic: 'autosave', kind: 'error', text, actions: REMEDIES });
      this.hasFailed = true;
    }
  }

  private async writeFiles(): Promise<void> {
    const stored = await this.database.storedSourceIds().catch(() => new Set());
    for (const source of this.saved?.recipe.sources ?? []) {
      const file = useEditor.getState().files.get(source.id);
      if (source.kind !== 'file' || !file || stored.has(source.id) || this.unkept.has(source.id)) continue;
      if (source.size > MAX_KEPT_BYTES) {
        this.giveUpOn(source, `it is larger than ${formatBytes(MAX_KEPT_BYTES)}`);
        continue;
      }
      await this.database.storeFile(source.id, file).then(
        (copy) => this.switchTo(copy, source),
        (error: unknown) => this.giveUpOn(source, causeOf(error), REMEDIES),
      );
    }
  }

  /** The file itself may then be moved or overwritten, as by an export of the same name. */
  private async switchTo(copy: Input, { id }: FileSource): Promise<void> {
    addFiles(new Map([[id, copy]]));
    if (copy instanceof Blob) (await this.worker).readFromCopy(id, copy);
  }

  /** Only while the page is at rest does the picture show what is saved. */
  private saveThumbnail(): void {
    const [id, { viewport }] = [this.shelf.heldId, useConnection.getState()];
    if (!this.lacksThumbnail || !id || !viewport || useBusy.getState() > 0 || !this.isSaved()) return;
    this.lacksThumbnail = false;
    // Saving the recipe reports whatever is wrong with the storage.
    void Promise.allSettled([viewport.thumbnail(THUMBNAIL).then((url) => this.database.setThumbnail(id, url))]);
  }

  private giveUpOn(source: FileSource, cause: string, actions?: typeof REMEDIES): void {
    this.unkept.add(source.id);
    const text = `${source.fileName} is not kept in the autosave: ${cause}. Your steps are, and opening them asks for the file.`;
    showMessage({ topic: 'autosaved files', kind: 'warning', text, actions });
  }

  private async load(id: string): Promise<Pick<HistoryEntry, 'recipe' | 'project'>> {
    const { recipe, files, time } = await this.database.read(id);
    addFiles(files);
    this.isStored = true;
    return { recipe, project: await this.shelf.adopt({ id, time }) };
  }

  /** This tab's autosave, or else the newest. */
  private async loadLast() {
    try {
      const autosaves = await this.database.list();
      const autosave = autosaves.find(({ id }) => id === rememberedSlot()) ?? autosaves.at(0);
      return autosave && (await this.load(autosave.id));
    } catch (error) {
      showMessage({ topic: 'general', kind: 'warning', text: `The autosave could not be opened: ${messageOf(error)}` });
      return undefined;
    }
  }
}
