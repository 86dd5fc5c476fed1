import type { Recipe } from '../../engine/recipe';

const NAMED_SOURCES = 2;

/** What a project was made from, such as `a.laz, b.laz and 3 more`. */
export function titleOf({ sources, grids }: Pick<Recipe, 'sources' | 'grids'>): string {
  const companions = new Set(sources.flatMap((source) => (source.kind === 'file' && source.companions) || []));
  const files = sources.filter(({ id }) => !companions.has(id)).map(({ name }) => name);
  const names = [...new Set(files.length > 0 ? files : grids.map(({ name }) => name))];
  const rest = names.length - NAMED_SOURCES;
  return `${names.slice(0, NAMED_SOURCES).join(', ')}${rest > 0 ? ` and ${rest} more` : ''}`.trim() || 'Untitled';
}
