import { Contrast, Focus, type LucideIcon, Move, PaintBucket, Trash2, X } from 'lucide-react';
import { formatCount } from '../../../base/format';
import { IconButton } from '../../controls/icon-button';
import { useWorkbench } from '../../session/workbench';
import { useEditor } from '../../state/store';
import type { ToolQueue } from '../queue';
import { actOnSelection, clearSelection, invertSelection, moveOfSelection } from '../selection';
import { chooseTool, useTools } from '../store';
import { ColorWell } from './color-well';

const ACTIONS: readonly { text: string; icon: LucideIcon; title: string; run(queue: ToolQueue): void }[] = [
  { text: 'Invert', icon: Contrast, title: 'Select all the others (N)', run: invertSelection },
  {
    text: 'Delete',
    icon: Trash2,
    title: 'Delete the selected voxels (Delete)',
    run: (queue) => actOnSelection(queue, 'delete'),
  },
  { text: 'Keep', icon: Focus, title: 'Delete all the others (K)', run: (queue) => actOnSelection(queue, 'keep') },
  { text: 'Move', icon: Move, title: 'Move them by whole voxels (M)', run: () => chooseTool('move') },
  {
    text: 'Fill',
    icon: PaintBucket,
    title: 'Paint them in this colour',
    run: (queue) => actOnSelection(queue, 'fill'),
  },
];

export function SelectionActions() {
  const count = useTools((state) => state.selectedCount);
  const isInverted = useTools((state) => state.isInverted);
  const isMoved = useEditor((state) => moveOfSelection(state) !== undefined) && !isInverted;
  const { queue } = useWorkbench();
  return (
    <div className="floating tool-bar" role="group" aria-label="Selection">
      <output>
        {formatCount(count)} {isMoved ? 'moved' : 'selected'}
      </output>
      {ACTIONS.map(({ text, icon: Icon, title, run }) => (
        <button
          key={text}
          type="button"
          className="button selection-action"
          aria-label={text}
          title={title}
          disabled={count === 0 && run !== invertSelection}
          onClick={() => run(queue)}
        >
          <Icon size={14} aria-hidden />
          <span>{text}</span>
        </button>
      ))}
      <ColorWell />
      <IconButton icon={X} label="Deselect" hint="Esc" onClick={clearSelection} />
    </div>
  );
}
