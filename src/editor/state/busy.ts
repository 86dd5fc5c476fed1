import { create } from 'zustand';

/** How many things must still happen before the picture and the inspector match the controls. */
export const useBusy = create(() => 0);

/** Keeps the page busy until the returned function is called. */
export function holdBusy(): () => void {
  let held = true;
  useBusy.setState((count) => count + 1);
  return () => {
    if (held) useBusy.setState((count) => count - 1);
    held = false;
  };
}

export function busyDuring<Result>(work: Promise<Result>): Promise<Result> {
  return work.finally(holdBusy());
}
