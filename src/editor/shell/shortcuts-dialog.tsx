import { parseKeybinding } from 'tinykeys';
import { Dialog } from '../controls/dialog';
import { SHORTCUTS } from './shortcuts';

const KEY_NAMES: Partial<Record<string, string>> = { Control: 'Ctrl', Meta: '⌘', Escape: 'Esc' };

/** The viewport handles these itself. */
const GESTURES = [
  { label: 'Orbit', keys: ['Drag'] },
  { label: 'Orbit while using a tool', keys: ['Alt', 'Drag'] },
  { label: 'Pan', keys: ['Shift', 'Drag'] },
  { label: 'Zoom to the cursor', keys: ['Wheel'] },
  { label: 'Centre on a voxel', keys: ['Double click'] },
  { label: 'Inspect a voxel', keys: ['Click'] },
  { label: 'Orbit by keyboard', keys: ['Arrows'] },
  { label: 'Pan by keyboard', keys: ['Shift', 'Arrows'] },
  { label: 'Zoom by keyboard', keys: ['+', '−'] },
  { label: 'Use the tool at the middle', keys: ['Enter'] },
].map((gesture) => ({ ...gesture, group: 'Pointer' }));

function keyNames(binding: string): string[] {
  const [[modifiers, key]] = parseKeybinding(binding);
  return [...modifiers, String(key).replace(/^(Digit|Key)/, '')].map(
    (name) => KEY_NAMES[name] ?? name[0].toUpperCase() + name.slice(1),
  );
}

const ROWS = [...SHORTCUTS.map(({ keys, label, group }) => ({ keys: keyNames(keys[0]), label, group })), ...GESTURES];

export default function ShortcutsDialog() {
  return (
    <Dialog title="Shortcuts" className="shortcuts">
      <div className="shortcut-groups" role="group" aria-label="All shortcuts" tabIndex={0}>
        {[...new Set(ROWS.map(({ group }) => group))].map((name) => (
          <div key={name}>
            <h3>{name}</h3>
            <dl className="facts">
              {ROWS.filter(({ group }) => group === name).map(({ label, keys }) => (
                <div key={label}>
                  <dt>{label}</dt>
                  <dd>
                    {keys.map((key) => (
                      <kbd key={key}>{key}</kbd>
                    ))}
                  </dd>
                </div>
              ))}
            </dl>
          </div>
        ))}
      </div>
    </Dialog>
  );
}
