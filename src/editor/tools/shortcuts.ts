import type { Shortcut } from '../state/shortcut';
import { resizeBrush } from './brush-size';
import { enqueue } from './queue';
import { actOnSelection, clearSelection, invertSelection } from './selection';
import { chooseTool, useTools } from './store';
import { TOOL_GROUPS, TOOLS } from './table';

function backOut(): void {
  if (useTools.getState().selection.length > 0) enqueue(clearSelection);
  else chooseTool('navigate');
}

export const TOOL_SHORTCUTS: readonly Shortcut[] = [
  ...TOOL_GROUPS.flat().map((name) => {
    const { key, label } = TOOLS[name];
    return { keys: [key], label, group: 'Tools', run: () => chooseTool(name) };
  }),
  ...[
    { keys: ['['], label: 'Smaller brush', run: () => resizeBrush(-1) },
    { keys: [']'], label: 'Larger brush', run: () => resizeBrush(1) },
    { keys: ['Delete', 'Backspace'], label: 'Delete selection', run: () => actOnSelection('delete') },
    { keys: ['k'], label: 'Keep selection', run: () => actOnSelection('keep') },
    { keys: ['n'], label: 'Invert selection', run: invertSelection },
    { keys: ['Escape'], label: 'Deselect, then leave the tool', run: backOut },
  ].map((shortcut) => ({ ...shortcut, group: 'Editing' })),
];
