import type { Rgb, Selection, SelectionEdit } from '../../engine/plain';

export type SelectionAction = { readonly kind: 'delete' | 'keep' } | { readonly kind: 'fill'; readonly color: Rgb };

type Move = SelectionEdit & { readonly kind: 'move' };

const EVERYTHING: Selection = [{ mode: 'invert' }];

/**
 * What takes the place of a move when its voxels, or all the others, are then acted on. The selection's regions say
 * where the voxels were, so the action goes before the move. Like a floating selection, they then leave what they covered.
 */
export function actionsAfterMove(move: Move, action: SelectionAction, isInverted: boolean): SelectionEdit[] {
  const { selection } = move;
  if (action.kind === 'fill')
    return [{ ...action, selection: isInverted ? [...selection, ...EVERYTHING] : selection }, move];
  const keepsMoved = (action.kind === 'keep') !== isInverted;
  return keepsMoved
    ? [
        { kind: 'keep', selection },
        { ...move, selection: EVERYTHING },
      ]
    : [{ kind: 'delete', selection }];
}
