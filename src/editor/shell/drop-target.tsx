import { type FileWithPath, fromEvent } from 'file-selector';
import { FileBox, FilePlus, Files, type LucideIcon } from 'lucide-react';
import { useEffect, useState } from 'react';
import { InputError } from '../../base/errors';
import { counted } from '../../base/format';
import { companionPattern } from '../../engine/companions';
import { INPUT_EXTENSIONS } from '../../engine/registry/formats';
import { FILE_INPUT_ID, takeIntent } from '../session/file-chooser';
import type { Opener } from '../session/opening';
import { useWorkbench } from '../session/workbench';
import { busyDuring } from '../state/busy';
import { reportError, showMessage } from '../state/messages';
import type { Intent } from '../state/store';

const ZONES: readonly { intent: Intent & string; icon: LucideIcon; label: string; help: string }[] = [
  { intent: 'open', icon: FileBox, label: 'Drop anywhere to open', help: 'Several files or a folder become one grid' },
  { intent: 'add', icon: FilePlus, label: 'Add as one grid', help: 'Beside what is open' },
  { intent: 'separate', icon: Files, label: 'Add as one grid each', help: 'Beside what is open' },
];

const hasFiles = (event: DragEvent) => event.dataTransfer?.types.includes('Files') ?? false;

function zoneAt({ target }: DragEvent): Intent {
  const name = target instanceof Element && target.closest<HTMLElement>('[data-intent]')?.dataset.intent;
  return ZONES.find(({ intent }) => intent === name)?.intent ?? 'open';
}

/**
 * A folder has other things in it too, of which only those that its meshes may refer to are wanted. A file that was
 * dropped by itself is always tried.
 */
function isWanted({ path, name }: FileWithPath, companions: readonly RegExp[]): boolean {
  const isInFolder = path.replace(/^\.?\//, '').includes('/');
  const isInput = INPUT_EXTENSIONS.includes(name.toLowerCase().split('.').at(-1) ?? '');
  return !isInFolder || (!name.startsWith('.') && (isInput || companions.some((names) => names.test(name))));
}

async function openDropped(opener: Opener, event: DragEvent): Promise<void> {
  const intent = zoneAt(event);
  const all = (await fromEvent(event)).filter((file) => file instanceof File);
  const companions = [...new Set(all.flatMap(({ name }) => companionPattern(name) ?? []))];
  const files = all
    .filter((file) => isWanted(file, companions))
    .sort((a, b) => a.path.localeCompare(b.path, 'en', { numeric: true }));
  if (files.length === 0) throw new InputError('That folder has no file in a format that Voxleaf reads.');
  if (files.length < all.length) {
    const text = `Left out ${counted(all.length - files.length, 'file')} of other kinds.`;
    showMessage({ topic: 'folder', kind: 'note', text });
  }
  await opener.open(files, intent);
}

function FileInput() {
  const { opener } = useWorkbench();
  return (
    <input
      id={FILE_INPUT_ID}
      ref={(input) => input?.addEventListener('cancel', takeIntent)}
      type="file"
      multiple
      hidden
      onChange={({ currentTarget: input }) => {
        const files = [...(input.files ?? [])];
        // The same file can then be chosen again.
        input.value = '';
        if (files.length > 0) void opener.open(files, takeIntent());
      }}
    />
  );
}

export function DropTarget() {
  const [hovered, setHovered] = useState<Intent>();
  const { opener } = useWorkbench();
  useEffect(() => {
    const controller = new AbortController();
    const on = (type: 'dragover' | 'dragleave' | 'drop', listener: (event: DragEvent) => void) =>
      addEventListener(
        type,
        (event) => {
          if (!hasFiles(event)) return;
          event.preventDefault();
          listener(event);
        },
        controller,
      );
    on('dragover', (event) => setHovered(zoneAt(event)));
    on('dragleave', (event) => event.relatedTarget ?? setHovered(undefined));
    on('drop', (event) => {
      setHovered(undefined);
      busyDuring(openDropped(opener, event)).catch(reportError);
    });
    return () => controller.abort();
  }, [opener]);
  return (
    <>
      <FileInput />
      {hovered && (
        <div className="drop-zones">
          {ZONES.map(({ intent, icon: Icon, label, help }) => (
            <div key={intent} data-intent={intent} data-current={intent === hovered}>
              <Icon size={28} strokeWidth={1.5} aria-hidden />
              <b>{label}</b>
              <small>{help}</small>
            </div>
          ))}
        </div>
      )}
    </>
  );
}
