import type { FileSource } from '../../engine/recipe';

/**
 * What to do with files. `open` starts a new project, `add` puts one more grid in this one and `separate` one for each
 * file. A source asks for the file that it has lost.
 */
export type Intent = 'open' | 'add' | 'separate' | FileSource;

export const FILE_INPUT_ID = 'file-input';

let intent: Intent = 'open';

/** Shows the browser's dialog for the page's one file input. */
export function chooseFiles(wanted: Intent): void {
  intent = wanted;
  document.getElementById(FILE_INPUT_ID)?.click();
}

export function takeIntent(): Intent {
  const taken = intent;
  intent = 'open';
  return taken;
}
