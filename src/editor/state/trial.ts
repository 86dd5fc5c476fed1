import type { StoreApi } from 'zustand';
import { useTools } from '../tools/store';
import { useEditor } from './store';

/** Gives a function that notes what has changed in the store since, and that gives one to put it back. */
function watch<State extends object>(store: StoreApi<State>): () => () => void {
  const before = store.getState();
  return () => {
    const after = store.getState();
    const keys = (Object.keys(after) as (keyof State)[]).filter((key) => after[key] !== before[key]);
    return () => {
      // What something else has changed again since then stays.
      const untouched = keys.filter((key) => store.getState()[key] === after[key]);
      if (untouched.length > 0)
        store.setState(Object.fromEntries(untouched.map((key) => [key, before[key]])) as Partial<State>);
    };
  };
}

/** Makes a change, and gives a function that takes it back without a trace, in the undo history too. */
export function onTrial(act: () => void): () => void {
  const watches = [watch(useEditor), watch(useTools)];
  act();
  const reversals = watches.map((note) => note());
  return () => reversals.forEach((reverse) => reverse());
}
