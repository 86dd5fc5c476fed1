import { create } from 'zustand';
import { useEditor } from '../state/store';

const DRAG_MILLISECONDS = 200;

/**
 * The editor's state, but during a drag only a few times a second. Nobody reads a table that changes with every move,
 * and laying it out takes longer than the build.
 */
export const useUnhurried = create(() => useEditor.getState());

let timer: ReturnType<typeof setTimeout> | undefined;

function catchUp(): void {
  clearTimeout(timer);
  timer = undefined;
  useUnhurried.setState(useEditor.getState(), true);
}

useEditor.subscribe(({ history }) => {
  if (history.gesture === undefined) catchUp();
  else timer ??= setTimeout(catchUp, DRAG_MILLISECONDS);
});
