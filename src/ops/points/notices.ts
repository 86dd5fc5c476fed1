import { counted } from '../../base/format';

export function pointNotices(points: number, skipped: number): string[] {
  return [
    ...(skipped > 0 ? [`Skipped ${counted(skipped, 'invalid or non-finite point')}.`] : []),
    ...(points === 0 ? ['There are no points, so the grid is empty.'] : []),
  ];
}

export function hiddenNotices(hidden = 0): string[] {
  const what = counted(hidden, 'withheld or invisible point');
  return hidden > 0 ? [`${what} made no voxels. The step use-hidden includes them.`] : [];
}
