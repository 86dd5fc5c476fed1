import type { Grid } from '../tree/grid';
import type { Shot } from './frame';
import { styleOf } from './looks';
import { LAYER_COLORS } from './palette';
import type { Legend, SceneGrid } from './types';
import { voxelWidths } from './uniforms';

const LEAST_PIXELS = 0.25;

/** Whether the grid differs from a reference, and is drawn in a style that can show how. */
function wantsComparing(entry: SceneGrid, { options }: Shot): entry is SceneGrid & { reference: Grid } {
  const { grid, reference } = entry;
  if (!reference || !options.layers.changes || !options.layers.voxels) return false;
  const isSame =
    reference.topology.leaves.allocation === grid.topology.leaves.allocation && reference.placement === grid.placement;
  return !isSame && styleOf(entry, options) === 'voxels' && grid.tiles.length + reference.tiles.length === 0;
}

/**
 * What the grid is compared with in this shot. A comparison walks single voxels several times, and voxels far narrower
 * than a pixel would only tint the picture.
 */
export function referenceOf(entry: SceneGrid, shot: Shot): Grid | undefined {
  if (!wantsComparing(entry, shot)) return undefined;
  const widest = Math.max(...voxelWidths(entry.grid), ...voxelWidths(entry.reference));
  return widest >= LEAST_PIXELS * shot.lens.info.unitsPerPixel ? entry.reference : undefined;
}

export function changesLegend(shot: Shot): Legend[] {
  const compared = shot.scene.grids.filter((entry) => wantsComparing(entry, shot));
  if (compared.length === 0) return [];
  if (!compared.some((entry) => referenceOf(entry, shot)))
    return [{ kind: 'swatches', title: 'Zoom in to see changes', entries: [] }];
  const entries = [
    { label: 'Added', color: LAYER_COLORS.added },
    { label: 'Removed', color: LAYER_COLORS.removed },
  ];
  return [{ kind: 'swatches', title: 'Changes', entries }];
}
