import type { Input } from '../../formats/bytes/sources';
import type { ReadOptions } from '../../model/points';
import { companionPattern } from '../companions';
import { describeFile, openSource } from '../import';
import type { FileSource, Recipe, SourceFiles } from '../recipe';

/** A mesh that is read from a path finds its buffers and materials beside it. This makes them sources of the project. */
export async function gatherCompanions(recipe: Recipe, given: SourceFiles, options: ReadOptions) {
  const files = new Map<string, Input>(given);
  const sources = [];
  for (const source of recipe.sources) {
    const path = files.get(source.id);
    if (source.kind !== 'file' || typeof path !== 'string' || !companionPattern(source.fileName)) {
      sources.push(source);
      continue;
    }
    const { companions = [] } = source;
    const { filesBeside } = await import('../../formats/mesh/read');
    const beside = await filesBeside(await openSource(source, path, options), options);
    const added: FileSource[] = [];
    for (const found of beside) {
      added.push(await describeFile(found));
      files.set(added[added.length - 1].id, found);
    }
    sources.push({ ...source, companions: [...added.map(({ id }) => id), ...companions] }, ...added);
  }
  return { recipe: { ...recipe, sources }, files };
}
