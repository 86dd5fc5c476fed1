import { nameOf } from '../formats/bytes/sources';
import type { OpenedInput } from '../formats/definition';
import type { MeshReadOptions } from '../formats/mesh/siblings';
import type { FileSource } from './recipe';
import { FORMATS } from './registry/formats';

/** What the names of the files that this one may refer to match, if there are any such. */
export function companionPattern(fileName: string): RegExp | undefined {
  const extension = /\.([^.]*?)(\.gz)?$/.exec(fileName.toLowerCase())?.[1] ?? '';
  return FORMATS.find(({ extensions }) => extensions.includes(extension))?.companions?.names;
}

/** With more files to choose from, a mesh is searched for their names, so that a thousand do not each list a thousand. */
const MAX_UNSEARCHED = 16;

/** Those of a set of files that its meshes may refer to. */
export class Companions {
  readonly ids = new Set<string>();
  /** For each pattern, the id of the first file of each name. */
  private readonly byPattern = new Map<RegExp | undefined, Map<string, string>>();

  constructor(sources: readonly FileSource[]) {
    for (const pattern of new Set(sources.flatMap(({ fileName }) => companionPattern(fileName) ?? []))) {
      const named = new Map<string, string>();
      for (const { id, fileName } of sources.filter(({ fileName }) => pattern.test(fileName))) {
        if (!named.has(fileName)) named.set(fileName, id);
        this.ids.add(id);
      }
      this.byPattern.set(pattern, named);
    }
  }

  /** The ids of those that this file keeps with it. */
  async of(opened: OpenedInput, options: MeshReadOptions): Promise<string[]> {
    const named = this.byPattern.get(companionPattern(opened.name));
    if (!named || named.size <= MAX_UNSEARCHED) return [...(named?.values() ?? [])];
    const { referencesOf } = await import('../formats/mesh/read');
    const references = await referencesOf(opened, options);
    return [...new Set(references.flatMap((reference) => named.get(nameOf(reference)) ?? []))];
  }
}
