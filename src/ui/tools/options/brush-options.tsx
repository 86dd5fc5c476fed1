import { Circle, Square } from 'lucide-react';
import { MAX_BRUSH_WIDTH } from '../../../grid/edits/stamps';
import { NumberField } from '../../controls/number-field';
import { Segmented } from '../../controls/segmented';
import { Slider } from '../../controls/slider';
import { useTools } from '../store';
import { ColorWell } from './color-well';
import { MirrorOptions } from './mirror-options';

const SHAPES = [
  { value: 'sphere', label: 'Sphere', icon: Circle },
  { value: 'cube', label: 'Cube', icon: Square },
] as const;

/** The slider's stops. Any other size can be typed. */
const SIZES = [1, 2, 3, 4, 5, 7, 9, 11, 15, 19, 25, 33, 45, 65, 91, 129, 181, 255];

export function BrushOptions() {
  const shape = useTools((state) => state.shape);
  const size = useTools((state) => state.size);
  const usesColor = useTools(({ tool }) => tool !== 'erase');
  const setSize = (next: number) => useTools.setState({ size: next });
  return (
    <>
      <Segmented
        label="Brush shape"
        value={shape}
        options={SHAPES}
        onChange={(next) => useTools.setState({ shape: next })}
      />
      <span className="tool-field" title="The brush's width in voxels ([ and ])">
        <span className="label">Size</span>
        <Slider
          label="Brush size"
          value={SIZES.findLastIndex((stop) => stop <= size)}
          valueText={`${size} voxels`}
          min={0}
          max={SIZES.length - 1}
          step={1}
          onChange={(stop) => setSize(SIZES[stop])}
        />
        <NumberField label="Brush size" value={size} integer min={1} max={MAX_BRUSH_WIDTH} onChange={setSize} />
      </span>
      {usesColor && <ColorWell />}
      <MirrorOptions />
    </>
  );
}
