import { Row } from '../controls/layout';
import { NumberField } from '../controls/number-field';
import { Slider } from '../controls/slider';
import { endGesture } from '../state/changes';
import { activeSummaryOf, useEditor } from '../state/store';

const STEPS_PER_VOXEL = 10;

interface LengthSliderProps {
  readonly label: string;
  readonly name: string;
  /** How far it reaches to either side of zero. */
  readonly voxels: number;
  readonly value: number;
  readonly onChange: (value: number, gesture?: string) => void;
}

/** A length in world units, on a slider whose range suits the grid's voxels. One drag is one undo entry. */
export function LengthSlider({ label, name, voxels, value, onChange }: LengthSliderProps) {
  const size = useEditor((state) => activeSummaryOf(state)?.result.lattice.voxelSize[0] ?? 1);
  const step = size / STEPS_PER_VOXEL;
  const reach = Math.max(voxels * STEPS_PER_VOXEL, Math.ceil(Math.abs(value) / step));
  return (
    <Row label={label}>
      <Slider
        label={`${name} slider`}
        valueText={String(value)}
        value={Math.round(value / step)}
        min={-reach}
        max={reach}
        step={1}
        onChange={(steps) => onChange(Number((steps * step).toPrecision(6)), name)}
        onDone={endGesture}
      />
      <span className="narrow">
        <NumberField label={name} value={value} onChange={(length) => onChange(length)} />
      </span>
    </Row>
  );
}
