import { createLattice, offsetBetween } from '../../model/lattice';
import { type Edit, type Frame, onlyRemovesVoxels } from '../edit/types';
import type { Place } from './actions';

export const paintsPoints = ({ kind }: Edit) => kind === 'paint' || kind === 'fill';

/** A stroke that adds voxels, or that shapes a surface, takes none. */
export const reachesPoints = (edit: Edit) => onlyRemovesVoxels(edit) || paintsPoints(edit) || edit.kind === 'move';

export const regionSteps = (edit: Edit) =>
  'selection' in edit ? edit.selection.filter((step) => step.mode !== 'invert') : [];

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

/** Whether an edit takes points by other voxels than the grid's, which its rim then cuts through. */
export function cutsVoxels(edit: Edit, current: Place): boolean {
  return reachesPoints(edit) && offsetBetween(placeOfEdit(edit, current).lattice, current.lattice) === null;
}
