import type { Vec3 } from '../../base/vec3';
import { type Affine, composed, IDENTITY, inverted } from '../../model/placement';
import type { Grid } from '../../tree/grid';
import type { PointSet } from '../points/grid-points';

export type Place = Pick<Grid, 'lattice' | 'placement'>;

/** Voxels that are given, or that are made of those that the points themselves occupy in some place. */
export type Voxels = Grid | (Place & { of(occupied: Grid): Promise<Grid> });

/** What a step does to the points that a grid was built from. */
export type PointAction =
  /**
   * Removes the points that `before` has and `after` lacks, or without `before` all that `after` lacks. Where `after`
   * has a colour other than zero, the points take it.
   */
  | { readonly kind: 'sift'; readonly before?: Grid; readonly after: Voxels; readonly sparesHidden?: boolean }
  /** The offset is along the lattice's axes, and in its units. */
  | { readonly kind: 'move'; readonly taken: Voxels; readonly offset: Vec3 }
  /** Every point follows a grid from one placement to another. */
  | { readonly kind: 'place'; readonly from?: Affine; readonly to?: Affine };

/** Points, and all that has happened to them on the way to a grid. */
export interface PointTrail {
  readonly points: PointSet;
  readonly actions: readonly PointAction[];
  /** Whether an action may give points a colour. */
  readonly isPainted: boolean;
}

export const movesPoints = ({ actions }: PointTrail) => actions.some(({ kind }) => kind !== 'sift');

/** What the steps that place a grid come to. */
export function motionOf({ actions }: PointTrail): Affine {
  return actions.reduce(
    (map, action) =>
      action.kind === 'place' ? composed(action.to, composed(action.from && inverted(action.from), map)) : map,
    IDENTITY,
  );
}
