import type { ByteSource } from '../../base/bytes';
import { InputError } from '../../base/errors';
import { bytesOf, type Input, nameOf } from '../bytes/sources';
import type { OpenedInput } from '../open';
import type { ReadOptions } from '../points';

export interface MeshReadOptions extends ReadOptions {
  /** Files that the mesh may refer to by name: the buffers of a `.gltf`, or the materials of an `.obj`. */
  readonly siblings?: readonly Input[];
}

/**
 * A file that a mesh refers to: one that was given with it, or else one in or below its own folder. A mesh can name
 * anything, so no address is fetched and no other folder is read.
 */
export async function findSibling(
  { path }: OpenedInput,
  reference: string,
  { siblings = [] }: MeshReadOptions,
): Promise<ByteSource | undefined> {
  const given = siblings.find((sibling) => nameOf(sibling) === nameOf(reference));
  if (given) return bytesOf(given);
  const leavesFolder = /^[/\\]|:|\0|(^|[/\\])\.\.([/\\]|$)/.test(reference);
  if (path === undefined || leavesFolder) return undefined;
  return bytesOf(path.slice(0, -nameOf(path).length) + reference).catch((error: unknown) =>
    error instanceof InputError ? undefined : Promise.reject(error),
  );
}
