import { type Box, vec3, type Vec3 } from '../../../base/vec3';
import { VectorField } from '../../controls/vector-field';
import { formatPosition } from '../../format';

const SIDES = [
  ['min', 'Min'],
  ['max', 'Max'],
] as const;

interface CornerFieldsProps {
  readonly label: string;
  readonly box: Box;
  /** Decides how many digits are shown. */
  readonly voxelSize: Vec3;
  readonly onChange: (box: Box) => void;
}

export function CornerFields({ label, box, voxelSize, onChange }: CornerFieldsProps) {
  const rounded = (corner: Vec3) => vec3((axis) => Number(formatPosition(corner[axis], voxelSize[axis])));

  /** A face that is typed past the opposite one pushes it along. */
  const moveCorner = (side: keyof Box, corner: Vec3) => {
    const other = side === 'min' ? 'max' : 'min';
    const pushed = vec3((axis) => Math[other](box[other][axis], corner[axis]));
    onChange({ ...box, [side]: corner, [other]: pushed });
  };
  return (
    <div className="corners">
      {SIDES.map(([side, text]) => (
        <span key={side} className="tool-field">
          <span className="label">{text}</span>
          <VectorField
            label={`${label} ${side}`}
            value={rounded(box[side])}
            min={-1e30}
            max={1e30}
            onChange={(corner) => moveCorner(side, corner)}
          />
        </span>
      ))}
    </div>
  );
}
