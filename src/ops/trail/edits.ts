import { dequal } from 'dequal/lite';
import '../../base/disposable';
import { vec3, type Vec3 } from '../../base/vec3';
import type { Gpu } from '../../gpu/gpu';
import { COLOR } from '../../model/channel';
import { createLattice } from '../../model/lattice';
import { type Grid, partsOf } from '../../tree/grid';
import { bare } from '../../tree/layer';
import type { Cancellable } from '../../tree/source';
import { completed } from '../../tree/tiles/layers';
import { voxelsMoved } from '../edit/actions';
import { applyEdits } from '../edit/apply';
import { selectVoxels } from '../edit/select';
import { type Edit, type Frame, onlyRemovesVoxels } from '../edit/types';
import type { Place, PointAction } from './actions';

// An edit takes voxels of the size at which it was made. It is therefore applied to the voxels that the points occupy
// at that size, whatever size the grid has now.

export const paintsPoints = ({ kind }: Edit) => kind === 'paint' || kind === 'fill';

/** A stroke that adds voxels, or that shapes a surface, takes none. */
export const reachesPoints = (edit: Edit) => onlyRemovesVoxels(edit) || paintsPoints(edit) || edit.kind === 'move';

const regionSteps = (edit: Edit) =>
  'selection' in edit ? edit.selection.filter((step) => step.mode !== 'invert') : [];

/** Such a selection depends on the grid's other voxels, and not only on where a voxel is. */
export const followsConnections = (edit: Edit) => regionSteps(edit).some(({ region }) => region.shape === 'connected');

/** Of a selection that was picked at several sizes, the finest. */
export function frameOfEdit(edit: Edit): Frame | undefined {
  if (!('selection' in edit)) return edit.frame;
  const frames = regionSteps(edit).flatMap(({ frame }) => frame ?? []);
  return frames.toSorted((a, b) => Math.min(...a.voxelSize) - Math.min(...b.voxelSize)).at(0);
}

/** @param current Where the grid's voxels are when the edit applies. */
export function placeOfEdit(edit: Edit, current: Place): Place {
  const frame = frameOfEdit(edit);
  const lattice = frame ? createLattice(frame.voxelSize, frame.origin) : current.lattice;
  return { lattice: { ...lattice, pinned: false }, placement: current.placement };
}

/** Points move by whole voxels, as the voxels did. */
export function latticeOffset(way: Vec3, place: Place): Vec3 {
  const voxels = voxelsMoved(place, way);
  return vec3((axis) => voxels[axis] * place.lattice.voxelSize[axis]);
}

/** What edits other than moves leave of the voxels, with a colour of zero wherever they paint none. */
export async function editedVoxels(
  gpu: Gpu,
  voxels: Grid,
  edits: readonly Edit[],
  options: Cancellable,
): Promise<Grid> {
  using owned = new DisposableStack();
  const schemas = edits.some(paintsPoints) ? [{ ...COLOR, background: [0] }] : [];
  const layers = voxels.layers.map(({ span, topology }) => completed({ gpu, owned }, bare(span, topology), schemas));
  using start = voxels.with(partsOf(layers));
  return await applyEdits(gpu, start, edits, options);
}

/** Edits in a row that were made at one size share one action, however many they are. */
export function editActions(gpu: Gpu, edits: readonly Edit[], current: Place, options: Cancellable): PointAction[] {
  const actions: PointAction[] = [];
  let row: { place: Place; edits: Edit[] } | undefined;
  for (const edit of edits.filter(reachesPoints)) {
    const place = placeOfEdit(edit, current);
    if (edit.kind === 'move') {
      const of = (occupied: Grid) => selectVoxels(gpu, occupied, edit.selection, options);
      actions.push({ kind: 'move', taken: { ...place, of }, offset: latticeOffset(edit.offset, place) });
      row = undefined;
    } else if (row && dequal(row.place, place)) row.edits.push(edit);
    else {
      const { edits: joined } = (row = { place, edits: [edit] });
      actions.push({
        kind: 'sift',
        after: { ...place, of: (occupied) => editedVoxels(gpu, occupied, joined, options) },
      });
    }
  }
  return actions;
}
