import type { LocalSession } from '../engine/session/local-session';
import type { Scene } from '../viewer/types';

export function sceneOf({ shown, draft, tint }: LocalSession): Required<Scene> {
  const grids = shown.map(({ result: { id, grid, reference } }) => {
    const drafted = draft?.gridId === id ? draft.grid : undefined;
    const selection = tint.gridId === id ? tint.voxels : undefined;
    // A comparison draws added voxels as ghosts, which show neither paint nor tint.
    const isCompared = !drafted && !selection;
    return { id, grid: drafted ?? grid, reference: isCompared ? reference : undefined, selection };
  });
  return {
    grids,
    clouds: shown.flatMap(({ result: { cloud, grid } }) => (cloud ? { cloud, placement: grid.placement } : [])),
  };
}
