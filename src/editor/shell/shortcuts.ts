import { tinykeys } from 'tinykeys';
import { DEFAULT_EXPORT } from '../../engine/export/settings';
import type { AxisView, Layers } from '../../viewer/types';
import { exportFile, saveProject } from '../export/saving';
import { chooseFiles } from '../session/file-chooser';
import type { Workbench } from '../session/workbench';
import { redo, undo } from '../state/changes';
import { setDual, valuesOf } from '../state/grid-changes';
import type { Shortcut } from '../state/shortcut';
import { activeGridOf, showDialog, useEditor } from '../state/store';
import { focusPicture, frameAll, look, toggleLayer, toggleOrthographic, toggleSection } from '../state/view-changes';
import { TOOL_SHORTCUTS } from '../tools';

type Row = readonly [keys: string[], label: string, run: (workbench: Workbench) => unknown];

function group(name: string, rows: readonly Row[]): Shortcut[] {
  return rows.map(([keys, label, run]) => ({ keys, label, run, group: name }));
}

function afterEdits(command: () => unknown): Row[2] {
  return ({ queue }) => queue.afterEdits(command);
}

function lookRow(digit: number, view: AxisView, shift = ''): Row {
  return [[`${shift}Digit${digit}`, `${shift}Numpad${digit}`], `View from the ${view}`, () => look(view)];
}

function layerRow(key: string, label: string, layer: keyof Layers): Row {
  return [[`Shift+${key}`], label, () => toggleLayer(layer)];
}

export const SHORTCUTS: readonly Shortcut[] = [
  ...group('Project', [
    [['$mod+z'], 'Undo', afterEdits(undo)],
    [['$mod+Shift+z', '$mod+y'], 'Redo', afterEdits(redo)],
    [['$mod+o'], 'Open files', () => chooseFiles('open')],
    [['$mod+s'], 'Save the project', afterEdits(saveProject)],
    [['$mod+d'], 'Download .nvdb', afterEdits(() => exportFile(DEFAULT_EXPORT))],
    [['$mod+e'], 'Export', () => showDialog('export')],
    [['Shift+d'], 'Dual', () => setDual(valuesOf(activeGridOf(), 'dual') ? undefined : { excludeBorder: false })],
    [['?', 'Shift+?'], 'Shortcuts', () => showDialog('shortcuts')],
  ]),
  ...group('Camera', [
    [['g'], 'Go to the picture', focusPicture],
    [['f'], 'Frame all', frameAll],
    [['Digit0', 'Numpad0'], 'Starting view', () => look('home')],
    lookRow(1, 'front'),
    lookRow(1, 'back', 'Shift+'),
    lookRow(3, 'right'),
    lookRow(3, 'left', 'Shift+'),
    lookRow(7, 'top'),
    lookRow(7, 'bottom', 'Shift+'),
    [['Digit5', 'Numpad5'], 'Orthographic', toggleOrthographic],
  ]),
  ...group('Display', [
    layerRow('p', 'Source points', 'points'),
    layerRow('v', 'Voxels', 'voxels'),
    layerRow('l', 'Leaf boxes', 'leaves'),
    layerRow('c', 'Added and removed voxels', 'changes'),
    [['Shift+s'], 'Section plane', toggleSection],
  ]),
  ...TOOL_SHORTCUTS,
];

/** Whether the key belongs to the control that has the focus. A drop-down has its arrows, and leaves letters to us. */
function isForControl({ isHarmless }: Shortcut, field: HTMLElement, event: KeyboardEvent): boolean {
  if (event.ctrlKey || event.metaKey) return false;
  if (field.matches('select')) return event.key === 'Escape';
  return !(isHarmless && field.matches('[data-entered]'));
}

function onKey(shortcut: Shortcut, event: KeyboardEvent, workbench: Workbench): void {
  const field = event.target instanceof Element && event.target.closest<HTMLElement>('.field, select, [role=menu]');
  if (event.defaultPrevented || useEditor.getState().dialog || (field && isForControl(shortcut, field, event))) return;
  event.preventDefault();
  // What was typed takes effect first, so that it is what gets saved or undone.
  if (field instanceof HTMLInputElement) field.blur();
  shortcut.run(workbench);
}

export function bindShortcuts(workbench: Workbench): void {
  const bindings = SHORTCUTS.flatMap((shortcut) =>
    shortcut.keys.map((keys) => [keys, (event: KeyboardEvent) => onKey(shortcut, event, workbench)] as const),
  );
  tinykeys(window, Object.fromEntries(bindings));
}
