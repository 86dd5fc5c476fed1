import { Trash2 } from 'lucide-react';
import { use, useEffect, useState } from 'react';
import { counted, formatBytes } from '../../base/format';
import { Dialog } from '../controls/dialog';
import { IconButton } from '../controls/icon-button';
import { useWorkbench } from '../session/workbench';
import { busyDuring } from '../state/busy';
import { messageOf, reportError } from '../state/messages';
import { showDialog } from '../state/store';
import type { Autosave, Database } from './database';
import { EMPTY_AUTOSAVE } from './shelf';
import { slotsInUse } from './slot';
import { titleOf } from './title';

type Entry = Autosave & { readonly title: string; readonly isOpen: boolean };

const dates = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

async function listEntries(database: Database): Promise<Entry[]> {
  const [autosaves, inUse] = await Promise.all([database.list(), slotsInUse()]);
  return autosaves
    .filter(({ id }) => id !== EMPTY_AUTOSAVE)
    .map((autosave) => ({ ...autosave, title: titleOf(JSON.parse(autosave.json)), isOpen: inUse.has(autosave.id) }));
}

export default function AutosavesDialog() {
  const autosaver = use(useWorkbench().autosaver);
  const [entries, setEntries] = useState<readonly Entry[]>();
  const [doomed, setDoomed] = useState<string>();
  const [failure, setFailure] = useState<unknown>();
  useEffect(() => void listEntries(autosaver.database).then(setEntries, setFailure), [autosaver]);

  function open(entry: Entry) {
    showDialog(null);
    busyDuring(autosaver.open(entry.id, entry.title)).catch(reportError);
  }

  function remove({ id }: Entry) {
    autosaver
      .delete(id)
      .then(() => listEntries(autosaver.database))
      .then(setEntries, setFailure);
  }

  return (
    <Dialog title="Autosaves" className="autosaves">
      {failure !== undefined && <p role="alert">{messageOf(failure)}</p>}
      {entries?.length === 0 && <p className="empty">Projects appear here as soon as you change something.</p>}
      <ul>
        {entries?.map((entry) => (
          <li key={entry.id}>
            <button type="button" className="autosave" onClick={() => open(entry)}>
              {entry.thumbnail ? <img src={entry.thumbnail} alt="" /> : <i />}
              <b>{entry.title}</b>
              <small>
                {dates.format(entry.time)} · {counted(entry.steps, 'step')}
                {entry.sourceBytes > 0 && ` · ${formatBytes(entry.sourceBytes)}`}
              </small>
            </button>
            {entry.isOpen ? (
              <span className="badge">In use</span>
            ) : doomed === entry.id ? (
              <>
                <button type="button" className="button danger" onClick={() => remove(entry)}>
                  Delete for good
                </button>
                {/* Where the bin was, so that a double click deletes nothing. */}
                <button type="button" className="button" autoFocus onClick={() => setDoomed(undefined)}>
                  Keep
                </button>
              </>
            ) : (
              <IconButton icon={Trash2} label={`Delete ${entry.title}`} onClick={() => setDoomed(entry.id)} />
            )}
          </li>
        ))}
      </ul>
    </Dialog>
  );
}
