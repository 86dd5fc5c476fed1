import { type ComponentType, Suspense, useEffect, useState } from 'react';
import { InputError } from '../../base/errors';
import { reportError } from '../state/messages';
import { showDialog, useEditor } from '../state/store';

const DIALOGS = {
  export: () => import('../export/export-dialog'),
  autosaves: () => import('../storage/autosaves-dialog'),
  columns: () => import('../tables/columns-dialog'),
  shortcuts: () => import('./shortcuts-dialog'),
};

function refuse(cause: unknown): void {
  showDialog(null);
  reportError(new InputError('That dialog could not be loaded. Check the connection, and reload the page.', { cause }));
}

/** With React's `lazy`, a failed download would take the whole page with it. */
function Fetched({ name }: { name: keyof typeof DIALOGS }) {
  const [loaded, setLoaded] = useState<{ default: ComponentType }>();
  useEffect(() => void DIALOGS[name]().then(setLoaded, refuse), [name]);
  return loaded && <loaded.default />;
}

export function Dialogs() {
  const name = useEditor((state) => state.dialog);
  return <Suspense>{name && <Fetched key={name} name={name} />}</Suspense>;
}
