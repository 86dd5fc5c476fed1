import type { FileSource } from '../../project/recipe';

/**
 * What to do with files. `auto` replaces the sample and adds to anything else, `separate` does that with one grid for
 * each file, and a source asks for the file that it has lost.
 */
export type Intent = 'auto' | 'separate' | 'add' | 'replace' | FileSource;

export const FILE_INPUT_ID = 'file-input';

let intent: Intent = 'auto';

/** Shows the browser's dialog for the page's one file input. */
export function chooseFiles(wanted: Intent): void {
  intent = wanted;
  document.getElementById(FILE_INPUT_ID)?.click();
}

export function takeIntent(): Intent {
  const taken = intent;
  intent = 'auto';
  return taken;
}
