import { dequal } from 'dequal/lite';
import { frameOf } from '../../../engine/plain';
import { useWorkbench } from '../../session/workbench';
import { requireSession } from '../../state/connection';
import { showMessage } from '../../state/messages';
import { activeGridOf, activeSummaryOf, useEditor } from '../../state/store';
import { recordEdit } from '../record-edit';
import { chooseTool, useTools } from '../store';
import { CornerFields } from './corner-fields';

export function CropOptions() {
  const box = useTools((state) => state.box);
  const grid = useEditor(activeSummaryOf)?.result;
  const { queue } = useWorkbench();
  if (!box || !grid) return null;
  const { lattice, worldBounds } = grid;
  const apply = () => {
    const { min, max } = box;
    queue.addWhenBuilt(async () => {
      const kept = await requireSession().boundsOf(activeGridOf()?.id ?? '', { shape: 'box', min, max });
      if (!kept)
        return showMessage({
          topic: 'tool',
          kind: 'warning',
          text: 'The box holds no voxels, so nothing was cropped.',
        });
      recordEdit({ kind: 'crop', min, max, frame: frameOf(lattice) });
      chooseTool('navigate');
    });
    queue.expectEdit();
  };
  return (
    <>
      <CornerFields
        label="Crop box"
        box={box}
        voxelSize={lattice.voxelSize}
        onChange={(next) => useTools.setState({ box: next })}
      />
      <button type="button" className="button primary" disabled={dequal(box, worldBounds)} onClick={apply}>
        Apply crop
      </button>
    </>
  );
}
