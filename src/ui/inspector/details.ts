import { create } from 'zustand';
import { activeSummaryOf, useEditor } from '../state/store';
import type { GridSummary } from '../state/summary';

/** Nobody reads a table of offsets faster, and laying it out for every move of a drag would cost frames. */
const DRAG_MILLISECONDS = 100;

/** The active grid, for the inspector's long tables. In a quick drag it skips some of the results between. */
export const useDetailedGrid = create<GridSummary | undefined>(() => activeSummaryOf());

let shownAt = -Infinity;
let timer: ReturnType<typeof setTimeout> | undefined;

function show(): void {
  shownAt = performance.now();
  useDetailedGrid.setState(activeSummaryOf(), true);
}

useEditor.subscribe((state) => {
  clearTimeout(timer);
  if (activeSummaryOf(state) === useDetailedGrid.getState()) return;
  const wait = state.history.gesture === undefined ? 0 : shownAt + DRAG_MILLISECONDS - performance.now();
  if (wait > 0) timer = setTimeout(show, wait);
  else show();
});
