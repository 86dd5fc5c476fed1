import { AXES, type Axis } from '../../base/vec3';
import type { Affine } from '../../model/placement';
import { AXIS_NAMES, formatNumber, formatPosition } from '../format';
import { activeSummaryOf } from '../state/store';
import { useUnhurried } from './use-unhurried';

/** Where the lattice's axes point in the world, and how far it is then moved. */
function placementRows({ matrix, translation }: Affine) {
  const direction = (column: Axis) => (axis: Axis) => formatNumber(matrix[3 * axis + column], 4);
  return {
    ...Object.fromEntries(AXES.map((column) => [`${AXIS_NAMES[column]} axis`, direction(column)])),
    Moved: (axis: Axis) => formatNumber(translation[axis], 12),
  };
}

export function Placement() {
  const tree = useUnhurried((state) => activeSummaryOf(state)?.result);
  if (!tree) return null;
  const { lattice, placement, worldBounds, indexBounds } = tree;
  const position = (value: number, axis: Axis) => formatPosition(value, lattice.voxelSize[axis]);
  const rows: Record<string, ((axis: Axis) => string | number) | null> = {
    Voxel: (axis) => formatNumber(lattice.voxelSize[axis]),
    Origin: (axis) => formatNumber(lattice.origin[axis], 12),
    ...(placement && placementRows(placement)),
    Min: worldBounds && ((axis) => position(worldBounds.min[axis], axis)),
    Max: worldBounds && ((axis) => position(worldBounds.max[axis], axis)),
    'Min ijk': indexBounds && ((axis) => indexBounds.min[axis]),
    'Max ijk': indexBounds && ((axis) => indexBounds.max[axis]),
  };
  return (
    <table className="figures small">
      <thead>
        <tr>
          <td />
          {AXIS_NAMES.map((name) => (
            <th key={name}>{name}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {Object.entries(rows).map(([label, text]) => (
          <tr key={label}>
            <th scope="row">{label}</th>
            {AXES.map((axis) => (
              <td key={axis}>{text?.(axis) ?? '–'}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
