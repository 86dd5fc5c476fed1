import { dequal } from 'dequal/lite';
import { type Box, type Vec3, vec3 } from '../../../base/vec3';
import { frameOf } from '../../../grid/edits/frame';
import { VectorField } from '../../controls/vector-field';
import { formatPosition } from '../../format';
import { activeSummaryOf, useEditor } from '../../state/store';
import { recordEdit } from '../record-edit';
import { chooseTool, useTools } from '../store';

const SIDES = [
  ['min', 'Min'],
  ['max', 'Max'],
] as const;

export function CropOptions() {
  const box = useTools((state) => state.box);
  const grid = useEditor(activeSummaryOf)?.result;
  if (!box || !grid) return null;
  const { lattice, worldBounds } = grid;
  const rounded = (corner: Vec3) => vec3((axis) => Number(formatPosition(corner[axis], lattice.voxelSize[axis])));

  /** A face that is typed past the opposite one pushes it along. */
  const moveCorner = (side: keyof Box, corner: Vec3) => {
    const other = side === 'min' ? 'max' : 'min';
    const pushed = vec3((axis) => Math[other](box[other][axis], corner[axis]));
    useTools.setState({ box: { ...box, [side]: corner, [other]: pushed } });
  };
  const apply = () => {
    recordEdit({ kind: 'crop', min: box.min, max: box.max, frame: frameOf(lattice) });
    chooseTool('navigate');
  };
  return (
    <>
      <div className="crop-corners">
        {SIDES.map(([side, text]) => (
          <span key={side} className="tool-field">
            <span className="label">{text}</span>
            <VectorField
              label={`Crop box ${side}`}
              value={rounded(box[side])}
              min={-1e30}
              max={1e30}
              onChange={(corner) => moveCorner(side, corner)}
            />
          </span>
        ))}
      </div>
      <button type="button" className="button primary" disabled={dequal(box, worldBounds)} onClick={apply}>
        Apply crop
      </button>
    </>
  );
}
