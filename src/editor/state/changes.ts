import type { ExportSettings } from '../../engine/export/settings';
import * as history from '../../engine/history';
import type { Recipe } from '../../engine/recipe';
import { useEditor } from './store';

function changeHistory(update: (present: history.History) => history.History): void {
  useEditor.setState((state) => ({ history: update(state.history) }));
}

/** One undo entry. Changes that name the same gesture share one, until `endGesture`. */
export function change(update: (recipe: Recipe) => Recipe, label: string, gesture?: string): void {
  changeHistory((now) => history.record(now, update(now.present.recipe), label, gesture));
}

export function changeProject(recipe: Recipe, label: string, project: string): void {
  changeHistory((now) => history.recordOpening(now, { recipe, label, project }));
}

/** No undo entry: it would stand between Undo and the edit before it. The entries that had the old settings follow. */
export function changeExport(changes: Partial<ExportSettings>): void {
  changeHistory(({ past, present, future }) => {
    const earlier = present.recipe.export;
    const settings = { ...earlier, ...changes };
    const follow = (entry: history.HistoryEntry) =>
      entry.recipe.export === earlier ? { ...entry, recipe: { ...entry.recipe, export: settings } } : entry;
    return { past: past.map(follow), present: follow(present), future: future.map(follow) };
  });
}

export function endGesture(): void {
  changeHistory((now) => (now.gesture === undefined ? now : history.endGesture(now)));
}

/** Takes back the gesture under way, and leaves nothing to redo. */
export function cancelGesture(): void {
  changeHistory((now) => (now.gesture === undefined ? now : { ...history.undo(now), future: [] }));
}

export function undo(): void {
  changeHistory(history.undo);
}

export function redo(): void {
  changeHistory(history.redo);
}
