import type { ByteSource } from '../../base/bytes';
import { InputError } from '../../base/errors';
import { bytesOf, type Input, nameOf } from '../bytes/sources';
import type { OpenedInput } from '../open';
import type { ReadOptions } from '../points';

export interface MeshReadOptions extends ReadOptions {
  /** Files that the mesh may refer to by name: the buffers of a `.gltf`, or the materials of an `.obj`. */
  readonly siblings?: readonly Input[];
  /** Told the path of each such file that is found in or below the mesh's folder. */
  readonly onBeside?: (path: string) => void;
}

/**
 * A file that a mesh refers to: one in or below its own folder, or else one that was given with it. A mesh can name
 * anything, so no address is fetched and no other folder is read.
 */
export async function findSibling(
  { path }: OpenedInput,
  reference: string,
  { siblings = [], onBeside }: MeshReadOptions,
): Promise<ByteSource | undefined> {
  const leavesFolder = /^[/\\]|:|\0|(^|[/\\])\.\.([/\\]|$)/.test(reference);
  if (path !== undefined && !leavesFolder) {
    const beside = path.slice(0, -nameOf(path).length) + reference;
    try {
      const bytes = await bytesOf(beside);
      onBeside?.(beside);
      return bytes;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
    }
  }
  const given = siblings.find((sibling) => nameOf(sibling) === nameOf(reference));
  return given === undefined ? undefined : bytesOf(given);
}
