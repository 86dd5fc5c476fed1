import type { Edit } from './types';

const NAMES: Record<Edit['kind'], string> = {
  add: 'Add stroke',
  erase: 'Erase stroke',
  paint: 'Paint stroke',
  smooth: 'Smooth stroke',
  delete: 'Delete selection',
  keep: 'Keep selection',
  fill: 'Paint selection',
  move: 'Move selection',
  crop: 'Crop',
};

/** A name for a list of steps or an undo entry. */
export function describeEdit({ kind }: Edit): string {
  return NAMES[kind];
}
