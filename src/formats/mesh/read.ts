import { InputError } from '../../base/errors';
import { withFileName } from '../../base/naming';
import { checkedMesh, type Mesh } from '../../model/mesh';
import type { ReadOptions } from '../../model/points';
import type { OpenedInput } from '../definition';
import { withRecordedFrame } from './recorded';
import { type MeshReadOptions, pathBeside } from './siblings';

/** The paths that a glTF or OBJ file gives for its buffers, materials and pictures, found without reading its triangles. */
export async function referencesOf(opened: OpenedInput, options: MeshReadOptions): Promise<string[]> {
  try {
    return (await opened.format.companions?.references(opened, options)) ?? [];
  } catch (error) {
    throw withFileName(opened.name, error);
  }
}

/** Those of them that lie beside it. */
export async function filesBeside(opened: OpenedInput, options: ReadOptions): Promise<string[]> {
  const references = await referencesOf(opened, options);
  const paths = await Promise.all(references.map((reference) => pathBeside(opened, reference)));
  return [...new Set(paths.filter((path) => path !== undefined))];
}

/** The triangles of an OBJ, STL, glTF, GLB or PLY file. */
export async function readMesh(opened: OpenedInput, options: MeshReadOptions = {}): Promise<Mesh> {
  try {
    if (!opened.format.readMesh) throw new InputError('has no faces');
    const data = await withRecordedFrame(await opened.format.readMesh(opened, options), opened.bytes);
    options.signal?.throwIfAborted();
    options.onProgress?.(1);
    return checkedMesh(opened.name, data);
  } catch (error) {
    throw withFileName(opened.name, error);
  }
}
