import { WandSparkles } from 'lucide-react';
import { type Box, extentOf, toVec3, vec3, type Vec3 } from '../../base/vec3';
import { IconButton } from '../controls/icon-button';
import { Row } from '../controls/layout';
import { NumberField } from '../controls/number-field';
import { Slider } from '../controls/slider';
import { formatNumber, unitSymbol } from '../format';
import { endGesture } from '../state/changes';
import { setOnActiveGrid, setVoxelSize, SIZE_GESTURE } from '../state/grid-changes';
import { activeGridOf, activeSummaryOf, type EditorState, unitOf, useEditor } from '../state/store';

/** The slider runs from about this many voxels across the data to `SLIDER_DECADES` powers of ten more. */
const COARSEST_VOXELS_ACROSS = 16;
const SLIDER_DECADES = 3;

/** The size that was asked for, or else the one that the build chose. */
export function voxelSizeOf(state: EditorState): Vec3 | undefined {
  const resolution = activeGridOf(state)?.resolution;
  return resolution?.kind === 'size' ? resolution.voxelSize : activeSummaryOf(state)?.base.lattice.voxelSize;
}

export function isSizeChosenByBuild(state: EditorState): boolean {
  return activeGridOf(state)?.resolution.kind !== 'size';
}

/** As a power of ten. */
function coarsestFor(bounds: Box | null | undefined): number {
  const extent = bounds ? extentOf(bounds) : 100;
  return Math.round(Math.log10(extent / COARSEST_VOXELS_ACROSS) * 2) / 2;
}

export function VoxelSize() {
  const size = useEditor(voxelSizeOf);
  const isAutomatic = useEditor((state) => activeGridOf(state)?.resolution.kind === 'auto');
  const isChosenByBuild = useEditor(isSizeChosenByBuild);
  const coarsest = useEditor((state) => coarsestFor(activeSummaryOf(state)?.base.worldBounds));
  const unit = unitSymbol(useEditor(unitOf));
  const power = size ? Math.log10(size[0]) : coarsest - SLIDER_DECADES / 2;

  function set(x: number) {
    const shape = size ?? toVec3(1);
    const scaled = vec3((axis) => (shape[axis] === shape[0] ? x : Number(formatNumber((x * shape[axis]) / shape[0]))));
    setVoxelSize(scaled, SIZE_GESTURE);
  }

  return (
    <div className="stack">
      <Row label="Voxel size">
        <IconButton
          icon={WandSparkles}
          label="Choose a size that suits the data"
          pressed={isAutomatic}
          onClick={() =>
            isAutomatic && size ? setVoxelSize(size) : setOnActiveGrid({ resolution: { kind: 'auto' } }, 'Voxel size')
          }
        />
        <NumberField
          label="Voxel size"
          positive
          isAutomatic={isChosenByBuild}
          value={size?.[0]}
          onChange={set}
          onDone={endGesture}
        />
        {unit && <small>{unit}</small>}
      </Row>
      <Slider
        label="Voxel size slider"
        value={power}
        valueText={size && formatNumber(size[0])}
        min={Math.min(coarsest - SLIDER_DECADES, Math.floor(power * 2) / 2)}
        max={Math.max(coarsest, Math.ceil(power * 2) / 2)}
        step={0.01}
        onChange={(next) => set(Number(formatNumber(10 ** next, 3)))}
        onDone={endGesture}
      />
    </div>
  );
}
