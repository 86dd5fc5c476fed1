import { USUAL_GAP_VOXELS } from '../../engine/plain';
import { Row } from '../controls/layout';
import { NumberField } from '../controls/number-field';
import { setOnActiveGrid } from '../state/grid-changes';
import { activeGridOf, useEditor } from '../state/store';
import { voxelSizeOf } from './voxel-size';

export function GapField() {
  const gap = useEditor((state) => activeGridOf(state)?.gap);
  const size = useEditor((state) => voxelSizeOf(state)?.[0] ?? 1);
  return (
    <Row label="Gap" help="The widest hole to close, in world units">
      <NumberField
        label="Gap"
        positive
        isAutomatic={gap === null}
        value={gap ?? USUAL_GAP_VOXELS * size}
        onChange={(length) => setOnActiveGrid({ gap: length }, 'Gap')}
      />
    </Row>
  );
}
