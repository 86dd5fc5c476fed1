import { dispose } from '../../base/disposable';
import type { HistoryEntry } from '../../engine/history';
import type { Recipe } from '../../engine/recipe';
import type { Autosave, Database } from './database';
import { claimSlot, rememberSlot, type Slot } from './slot';

/** A project whose last grid is removed keeps its autosave, and the tab goes to this one, which is not listed. */
export const EMPTY_AUTOSAVE = 'empty';

interface Held {
  readonly project: string;
  readonly slot: Slot;
  /** What this tab has written there since it took the slot. */
  written?: Recipe;
}

/** Decides which autosave each project of this tab goes to, so that none overwrites work from anywhere else. */
export class Shelf {
  /** By project: its autosave, as this tab last read or wrote it. */
  private readonly known = new Map<string, Pick<Autosave, 'id' | 'time'>>();
  private held?: Held;

  constructor(private readonly database: Database) {}

  /** The autosave that this tab has the right to write. */
  get heldId(): string | undefined {
    return this.held?.slot.id;
  }

  /** Makes a new project of an autosave that has been read. If another tab holds that, a change goes to a copy. */
  async adopt({ id, time }: Pick<Autosave, 'id' | 'time'>): Promise<string> {
    const project = crypto.randomUUID();
    rememberSlot(id);
    this.release();
    if (id === EMPTY_AUTOSAVE) return project;
    this.known.set(project, { id, time });
    this.held = { project, slot: await claimSlot(id) };
    return project;
  }

  async write({ project, recipe }: HistoryEntry): Promise<void> {
    const held = recipe.grids.length > 0 ? await this.hold(project, recipe) : this.release();
    const autosave = { id: held?.slot.id ?? EMPTY_AUTOSAVE, time: Date.now() };
    await this.database.write(autosave, recipe, held?.written);
    rememberSlot(autosave.id);
    if (!held) return;
    held.written = recipe;
    this.known.set(project, autosave);
  }

  private release(): undefined {
    dispose(this.held?.slot);
    return (this.held = undefined);
  }

  private async hold(project: string, recipe: Recipe): Promise<Held> {
    if (this.held?.project === project) return this.held;
    this.release();
    const known = this.known.get(project);
    const isUntouched = known && (await this.database.get(known.id))?.time === known.time;
    return (this.held = { project, slot: await claimSlot(isUntouched ? known.id : await this.database.find(recipe)) });
  }
}
