import { join } from 'node:path';
import { normalizePath, type Rolldown } from 'vite';

const inSource = (path: string) => normalizePath(join(import.meta.dirname, '../src', path));

function reachedFrom(path: string, context: Rolldown.ChunkingContext, withLazy = false): Set<string> {
  const reached = new Set([inSource(path)]);
  for (const id of reached) {
    const { importedIds = [], dynamicallyImportedIds = [] } = context.getModuleInfo(id) ?? {};
    for (const next of [...importedIds, ...(withLazy ? dynamicallyImportedIds : [])]) reached.add(next);
  }
  return reached;
}

/**
 * Node takes longer to find and read a small module than to compile it. What every build loads therefore goes into
 * three chunks, in place of a hundred: the part that workers use too, the part that every command needs, and the rest.
 */
export function startUpChunks(): Rolldown.CodeSplittingGroup {
  let sets: Record<'workers' | 'commands' | 'builds', Set<string>> | undefined;
  return {
    includeDependenciesRecursively: false,
    name(id, context) {
      const { workers, commands, builds } = (sets ??= {
        workers: reachedFrom('formats/pool/worker.node.ts', context, true),
        commands: reachedFrom('cli/program.ts', context),
        builds: reachedFrom('cli/build.ts', context),
      });
      // The library shares these chunks.
      if (id.startsWith(inSource('cli')) || !(builds.has(id) || commands.has(id))) return null;
      return workers.has(id) ? 'common' : commands.has(id) ? 'registries' : 'engine';
    },
  };
}
