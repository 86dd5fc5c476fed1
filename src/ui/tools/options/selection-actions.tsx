import { X } from 'lucide-react';
import { formatCount } from '../../../base/format';
import { IconButton } from '../../controls/icon-button';
import { useEditor } from '../../state/store';
import { actOnSelection, clearSelection, invertSelection, moveOfSelection } from '../selection';
import { chooseTool, useTools } from '../store';
import { ColorWell } from './color-well';

const ACTIONS = [
  { text: 'Delete', title: 'Delete the selected voxels (Delete)', run: () => actOnSelection('delete') },
  { text: 'Keep', title: 'Delete all the others (K)', run: () => actOnSelection('keep') },
  { text: 'Move', title: 'Move them by whole voxels (M)', run: () => chooseTool('move') },
  { text: 'Fill', title: 'Paint them in this colour', run: () => actOnSelection('fill') },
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
          <button type="button" className="button" title="Select all the others (N)" onClick={invertSelection}>
            Invert
          </button>
          {ACTIONS.map(({ text, title, run }) => (
            <button key={text} type="button" className="button" title={title} disabled={count === 0} onClick={run}>
              {text}
            </button>
          ))}
          <ColorWell />
        </>
      )}
      <IconButton icon={X} label="Deselect" hint="Esc" onClick={clearSelection} />
    </div>
  );
}
