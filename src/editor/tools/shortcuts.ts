import type { Workbench } from '../session/workbench';
import type { Shortcut } from '../state/shortcut';
import { focusPicture } from '../state/view-changes';
import { resizeBrush } from './brush-size';
import { actOnSelection, clearSelection, invertSelection } from './selection';
import { chooseTool, type ToolName, useTools } from './store';
import { TOOL_GROUPS, TOOLS } from './table';

function backOut({ queue }: Workbench): void {
  if (useTools.getState().selection.length > 0) queue.add(clearSelection);
  else chooseTool('navigate');
}

/** Enter then uses it. */
function takeUp(tool: ToolName): void {
  chooseTool(tool);
  focusPicture();
}

const EDITING: readonly Omit<Shortcut, 'group'>[] = [
  { keys: ['['], label: 'Smaller brush', run: () => resizeBrush(-1) },
  { keys: [']'], label: 'Larger brush', run: () => resizeBrush(1) },
  { keys: ['Delete', 'Backspace'], label: 'Delete selection', run: ({ queue }) => actOnSelection(queue, 'delete') },
  { keys: ['k'], label: 'Keep selection', run: ({ queue }) => actOnSelection(queue, 'keep') },
  { keys: ['n'], label: 'Invert selection', run: ({ queue }) => invertSelection(queue) },
  { keys: ['Escape'], label: 'Take back a drag, deselect, or leave the tool', run: backOut },
];

export const TOOL_SHORTCUTS: readonly Shortcut[] = [
  ...TOOL_GROUPS.flat().map((name) => {
    const { key, label } = TOOLS[name];
    return { keys: [key], label, group: 'Tools', isHarmless: true, run: () => takeUp(name) };
  }),
  ...EDITING.map((shortcut) => ({ ...shortcut, group: 'Editing' })),
];
