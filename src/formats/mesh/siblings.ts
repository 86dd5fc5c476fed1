import type { ByteSource } from '../../base/bytes';
import { InputError } from '../../base/errors';
import type { ReadOptions } from '../../model/points';
import { bytesOf, type Input, nameOf } from '../bytes/sources';
import type { OpenedInput } from '../definition';

export interface MeshReadOptions extends ReadOptions {
  /** Files that the mesh may refer to by name: the buffers of a `.gltf`, or the materials of an `.obj`. */
  readonly siblings?: readonly Input[];
}

/** A mesh can name anything, so no address is fetched and no folder but its own, and those below that, is read. */
export async function pathBeside({ path }: OpenedInput, reference: string): Promise<string | undefined> {
  const leavesFolder = /^[/\\]|:|\0|(^|[/\\])\.\.([/\\]|$)/.test(reference);
  if (path === undefined || leavesFolder) return undefined;
  const beside = path.slice(0, -nameOf(path).length) + reference;
  try {
    await bytesOf(beside);
    return beside;
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** A file that a mesh refers to: one beside it, or else one that was given with it. */
export async function findSibling(
  opened: OpenedInput,
  reference: string,
  { siblings = [] }: MeshReadOptions,
): Promise<ByteSource | undefined> {
  const found = (await pathBeside(opened, reference)) ?? siblings.find((file) => nameOf(file) === nameOf(reference));
  return found === undefined ? undefined : bytesOf(found);
}
