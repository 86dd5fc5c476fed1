import { Trash2 } from 'lucide-react';
import { useEffect, useState } from 'react';
import { counted, formatBytes } from '../../base/format';
import { Dialog } from '../controls/dialog';
import { IconButton } from '../controls/icon-button';
import { busyDuring } from '../state/busy';
import { messageOf, reportError } from '../state/messages';
import { showDialog } from '../state/store';
import { openAutosave, retryAutosave } from './autosave';
import { type Autosave, deleteAutosave, listAutosaves } from './database';
import { slotsInUse } from './slot';

type Entry = Autosave & { readonly isOpen: boolean };

const dates = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

async function listEntries(): Promise<Entry[]> {
  const [autosaves, inUse] = await Promise.all([listAutosaves(), slotsInUse()]);
  return autosaves.map((autosave) => ({ ...autosave, isOpen: inUse.has(autosave.id) }));
}

export default function AutosavesDialog() {
  const [entries, setEntries] = useState<readonly Entry[]>();
  const [doomed, setDoomed] = useState<string>();
  const [failure, setFailure] = useState<unknown>();
  useEffect(() => void listEntries().then(setEntries, setFailure), []);

  function open(entry: Entry) {
    showDialog(null);
    busyDuring(openAutosave(entry)).catch(reportError);
  }

  function remove({ id }: Entry) {
    deleteAutosave(id).then(retryAutosave).then(listEntries).then(setEntries, setFailure);
  }

  return (
    <Dialog title="Autosaves" className="autosaves">
      {failure !== undefined && <p role="alert">{messageOf(failure)}</p>}
      {entries?.length === 0 && <p className="empty">Projects appear here as soon as you change something.</p>}
      <ul>
        {entries?.map((entry) => (
          <li key={entry.id}>
            <button type="button" className="autosave" onClick={() => open(entry)}>
              <b>{entry.title}</b>
              <small>
                {dates.format(entry.time)} · {counted(entry.steps, 'step')}
                {entry.sourceBytes > 0 && ` · ${formatBytes(entry.sourceBytes)}`}
              </small>
            </button>
            {entry.isOpen ? (
              <span className="badge">In use</span>
            ) : doomed === entry.id ? (
              <button type="button" className="button danger" autoFocus onClick={() => remove(entry)}>
                Delete for good
              </button>
            ) : (
              <IconButton icon={Trash2} label={`Delete ${entry.title}`} onClick={() => setDoomed(entry.id)} />
            )}
          </li>
        ))}
      </ul>
    </Dialog>
  );
}
