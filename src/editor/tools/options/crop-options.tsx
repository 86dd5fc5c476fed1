import { dequal } from 'dequal/lite';
import { frameOf } from '../../../ops/edit/frame';
import { activeSummaryOf, useEditor } from '../../state/store';
import { recordEdit } from '../record-edit';
import { chooseTool, useTools } from '../store';
import { CornerFields } from './corner-fields';

export function CropOptions() {
  const box = useTools((state) => state.box);
  const grid = useEditor(activeSummaryOf)?.result;
  if (!box || !grid) return null;
  const { lattice, worldBounds } = grid;
  const apply = () => {
    recordEdit({ kind: 'crop', min: box.min, max: box.max, frame: frameOf(lattice) });
    chooseTool('navigate');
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
