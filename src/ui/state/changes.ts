import * as history from '../../project/history';
import type { Recipe } from '../../project/recipe';
import { useEditor } from './store';

function changeHistory(update: (present: history.History) => history.History): void {
  useEditor.setState((state) => ({ history: update(state.history) }));
}

/** One undo entry. Changes that name the same gesture share one, until `endGesture`. */
export function change(update: (recipe: Recipe) => Recipe, label: string, gesture?: string): void {
  changeHistory((now) => history.record(now, update(now.present.recipe), label, gesture));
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
