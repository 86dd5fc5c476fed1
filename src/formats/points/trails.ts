import type { Gpu } from '../../gpu/gpu';
import { pointsOfCloud } from '../../ops/points/grid-points';
import type { PointAction, PointTrail } from '../../ops/trail/actions';
import { paintsPoints } from '../../ops/trail/edit-places';
import { editActions } from '../../ops/trail/edits';
import type { ExportedGrid } from '../exported';

/** Where no recipe tells what happened to them, the points are those that lie in the grid, after any edits. */
export function trailsTo(
  gpu: Gpu,
  { grid, cloud, trails, edits = [] }: Pick<ExportedGrid, 'grid' | 'cloud' | 'trails' | 'edits'>,
  owned: DisposableStack,
): readonly PointTrail[] {
  if (trails || !cloud) return trails ?? [];
  const actions: PointAction[] = [
    ...(grid.placement ? [{ kind: 'place', to: grid.placement } as const] : []),
    ...editActions(gpu, edits, grid, {}),
    { kind: 'sift', after: owned.use(grid.with({ channels: [] })), sparesHidden: true },
  ];
  return [{ points: pointsOfCloud(cloud), actions, isPainted: edits.some(paintsPoints) }];
}
