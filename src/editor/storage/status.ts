import { create } from 'zustand';

export const AUTOSAVE_LABELS = {
  untouched: 'Autosave on',
  saving: 'Saving…',
  saved: 'Saved in this browser',
  partly: 'Saved without source files',
  failed: 'Not saved',
} as const;

export const useAutosaveStatus = create<keyof typeof AUTOSAVE_LABELS>(() => 'untouched');
