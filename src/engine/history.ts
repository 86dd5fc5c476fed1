import type { Recipe } from './recipe';

const MAX_ENTRIES = 2000;

export interface HistoryEntry {
  readonly recipe: Recipe;
  /** What led to this recipe, such as `Erase`. */
  readonly label: string;
  /** Opening a file starts another project, and Undo goes back to the one before. Each is saved apart. */
  readonly project: string;
}

/** Recipes share their unchanged parts and hold no voxels, so a long history is small. */
export interface History {
  readonly past: readonly HistoryEntry[];
  readonly present: HistoryEntry;
  /** The next entry to redo is the last. */
  readonly future: readonly HistoryEntry[];
  /** The drag or stroke that made `present`, while it lasts. */
  readonly gesture?: string;
}

export function startHistory(recipe: Recipe, project: string = crypto.randomUUID()): History {
  return { past: [], present: { recipe, label: 'Open', project }, future: [] };
}

/** Consecutive changes that name the same gesture become one entry, until `endGesture`. */
export function record(history: History, recipe: Recipe, label: string, gesture?: string): History {
  if (recipe === history.present.recipe) return history;
  const continues = gesture !== undefined && gesture === history.gesture;
  const past = continues ? history.past : [...history.past, history.present].slice(-MAX_ENTRIES);
  return { past, present: { ...history.present, recipe, label }, future: [], gesture };
}

/** An entry that belongs to `project`, as will those that follow it. */
export function recordOpening(history: History, entry: HistoryEntry): History {
  return { past: [...history.past, history.present].slice(-MAX_ENTRIES), present: entry, future: [] };
}

export function endGesture({ past, present, future }: History): History {
  return { past, present, future };
}

export function undo(history: History): History {
  const { past, present, future } = history;
  const previous = past.at(-1);
  return previous ? { past: past.slice(0, -1), present: previous, future: [...future, present] } : history;
}

export function redo(history: History): History {
  const { past, present, future } = history;
  const next = future.at(-1);
  return next ? { past: [...past, present], present: next, future: future.slice(0, -1) } : history;
}
