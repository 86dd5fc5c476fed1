import { type Intent, useEditor } from '../state/store';

export const FILE_INPUT_ID = 'file-input';

/** Shows the browser's dialog for the page's one file input. */
export function chooseFiles(intent: Intent): void {
  useEditor.setState({ intent });
  document.getElementById(FILE_INPUT_ID)?.click();
}

export function takeIntent(): Intent {
  const { intent } = useEditor.getState();
  useEditor.setState({ intent: 'open' });
  return intent;
}
