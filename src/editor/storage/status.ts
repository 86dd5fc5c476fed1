import { create } from 'zustand';

export const AUTOSAVE_LABELS = {
  untouched: 'Autosave on',
  saving: 'Saving…',
  saved: 'Saved in this browser',
  partly: 'Saved without source files',
  failed: 'Not saved',
} as const;

type Status = keyof typeof AUTOSAVE_LABELS;

interface Saving {
  /** How many things that the user has done are still on their way to the recipe or to storage. */
  readonly pending: number;
  readonly outcome: Status;
}

export const useSaving = create<Saving>(() => ({ pending: 0, outcome: 'untouched' }));

export function statusOf({ pending, outcome }: Saving): Status {
  return pending > 0 ? 'saving' : outcome;
}

/** Until the returned function is called, the work counts as unsaved and leaving the page asks first. */
export function holdUnsaved(): () => void {
  const count = (more: number) => useSaving.setState(({ pending }) => ({ pending: pending + more }));
  count(1);
  return () => count(-1);
}
