import { Circle, Square } from 'lucide-react';
import { MAX_BRUSH_WIDTH } from '../../../engine/plain';
import { NumberField } from '../../controls/number-field';
import { Segmented } from '../../controls/segmented';
import { Slider } from '../../controls/slider';
import { activeSummaryOf, useEditor } from '../../state/store';
import { BRUSH_SIZES, brushSize } from '../brush-size';
import { useTools } from '../store';
import { BlendOption } from './blend-option';
import { ColorWell } from './color-well';
import { MakeLevelSet } from './make-level-set';
import { MakeSolid } from './make-solid';
import { MirrorOptions } from './mirror-options';

const SHAPES = [
  { value: 'sphere', label: 'Sphere', icon: Circle },
  { value: 'cube', label: 'Cube', icon: Square },
] as const;

export function BrushOptions() {
  const shape = useTools((state) => state.shape);
  const chosen = useTools((state) => state.size);
  const size = useEditor((state) => brushSize(activeSummaryOf(state), chosen));
  const tool = useTools((state) => state.tool);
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
          value={BRUSH_SIZES.findLastIndex((stop) => stop <= size)}
          valueText={`${size} voxels`}
          min={0}
          max={BRUSH_SIZES.length - 1}
          step={1}
          onChange={(stop) => setSize(BRUSH_SIZES[stop])}
        />
        <NumberField label="Brush size" value={size} integer min={1} max={MAX_BRUSH_WIDTH} onChange={setSize} />
      </span>
      {(tool === 'add' || tool === 'erase') && <BlendOption />}
      {(tool === 'add' || tool === 'paint') && <ColorWell />}
      <MirrorOptions />
      {tool === 'erase' && <MakeSolid />}
      {tool === 'smooth' && <MakeLevelSet />}
    </>
  );
}
