import type { DefaultFile } from '../../engine/session/download';
import type { GridSummary } from '../../engine/session/summary';
import { activeGridOf } from '../state/store';
import { type Query, useQuery } from './use-query';

const DEFAULT_FILE: Query<DefaultFile & { readonly id: string }> = {
  name: 'default file',
  key: (state) => activeGridOf(state)?.id,
  async run(session, state) {
    const id = activeGridOf(state)?.id ?? '';
    const file = await session.defaultFile(id);
    return file && { ...file, id };
  },
};

/** The active grid, with the nodes that it has in the file of the download button. Until those are counted, the last ones stay. */
export function useDownload(
  grid: GridSummary | undefined,
): (GridSummary & Pick<DefaultFile, 'isIndexed' | 'isBare'>) | undefined {
  const { value } = useQuery(DEFAULT_FILE);
  if (!grid) return undefined;
  const file = value?.id === grid.id ? value : undefined;
  const hasValues = grid.result.schemas.some(({ isOwn }) => isOwn);
  const written = (tree: 'base' | 'result') => ({ ...grid[tree], ...(!grid[tree].isLeavesOnly && file?.[tree]) });
  const { isIndexed = !hasValues, isBare = !hasValues } = file ?? {};
  return { ...grid, isIndexed, isBare, base: written('base'), result: written('result') };
}
