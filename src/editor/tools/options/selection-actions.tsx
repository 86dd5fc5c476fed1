import { Contrast, Focus, Move, PaintBucket, Trash2, X } from 'lucide-react';
import { formatCount } from '../../../base/format';
import { IconButton } from '../../controls/icon-button';
import { useEditor } from '../../state/store';
import { actOnSelection, clearSelection, invertSelection, moveOfSelection } from '../selection';
import { chooseTool, useTools } from '../store';
import { ColorWell } from './color-well';

const ACTIONS = [
  { text: 'Invert', icon: Contrast, title: 'Select all the others (N)', run: invertSelection },
  { text: 'Delete', icon: Trash2, title: 'Delete the selected voxels (Delete)', run: () => actOnSelection('delete') },
  { text: 'Keep', icon: Focus, title: 'Delete all the others (K)', run: () => actOnSelection('keep') },
  { text: 'Move', icon: Move, title: 'Move them by whole voxels (M)', run: () => chooseTool('move') },
  { text: 'Fill', icon: PaintBucket, title: 'Paint them in this colour', run: () => actOnSelection('fill') },
];

export function SelectionActions() {
  const count = useTools((state) => state.selectedCount);
  const isMoved = useEditor((state) => moveOfSelection(state) !== undefined);
  return (
    <div className="floating tool-bar" role="group" aria-label="Selection">
      <output>
        {formatCount(count)} {isMoved ? 'moved' : 'selected'}
      </output>
      {!isMoved && (
        <>
          {ACTIONS.map(({ text, icon: Icon, title, run }) => (
            <button
              key={text}
              type="button"
              className="button selection-action"
              aria-label={text}
              title={title}
              disabled={count === 0 && run !== invertSelection}
              onClick={run}
            >
              <Icon size={14} aria-hidden />
              <span>{text}</span>
            </button>
          ))}
          <ColorWell />
        </>
      )}
      <IconButton icon={X} label="Deselect" hint="Esc" onClick={clearSelection} />
    </div>
  );
}
