import type { Vec3 } from '../../base/vec3';
import { minus } from '../../viewer/vectors';
import { formatPosition, unitSymbol } from '../format';
import { activeSummaryOf, systemOf, useEditor } from '../state/store';
import { voxelWidths } from './space';

/** Such as `12.5 m`, with no more digits than the voxels justify. A distance has no unit where heights have another one than the map. */
export function useDistanceText(from: Vec3, to: Vec3): string {
  const crs = useEditor(systemOf);
  const hasOneUnit = (crs?.verticalUnit ?? crs?.horizontalUnit) === crs?.horizontalUnit;
  const unit = hasOneUnit || from[2] === to[2] ? unitSymbol(crs?.horizontalUnit) : '';
  const space = useEditor(activeSummaryOf)?.result;
  const step = space ? Math.min(...voxelWidths(space)) : 1;
  return `${formatPosition(Math.hypot(...minus(to, from)), step)} ${unit}`.trim();
}
