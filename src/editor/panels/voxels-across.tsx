import { Checkbox } from '../controls/checkbox';
import { Row } from '../controls/layout';
import { NumberField } from '../controls/number-field';
import { setOnActiveGrid } from '../state/grid-changes';
import { activeGridOf, activeSummaryOf, useEditor } from '../state/store';

const USUAL_VOXELS = 128;

export function VoxelsAcross() {
  const resolution = useEditor((state) => activeGridOf(state)?.resolution);
  const voxels = resolution?.kind === 'span' ? resolution.voxels : undefined;
  const set = (count: number) => setOnActiveGrid({ resolution: { kind: 'span', voxels: count } }, 'Voxels across');

  function keepSize() {
    const lattice = activeSummaryOf()?.base.lattice;
    const kept = lattice && {
      resolution: { kind: 'size', voxelSize: lattice.voxelSize } as const,
      origin: lattice.origin,
    };
    setOnActiveGrid(kept ?? { resolution: { kind: 'auto' } }, 'Voxel size');
  }

  return (
    <>
      <Checkbox
        label="Fit a number of voxels"
        help="Find the size and origin at which the longest side spans this many voxels, from index 0"
        checked={voxels !== undefined}
        onChange={(on) => (on ? set(USUAL_VOXELS) : keepSize())}
      />
      {voxels !== undefined && (
        <Row label="Voxels across">
          <NumberField label="Voxels across" integer min={1} value={voxels} onChange={set} />
        </Row>
      )}
    </>
  );
}
