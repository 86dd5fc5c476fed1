import { byteText, readUpTo } from '../bytes/read';
import { withFileName } from '../../base/naming';
import type { OpenedInput } from '../open';
import type { ReadOptions } from '../points';
import { checkedMesh, type Mesh, type MeshData } from './mesh';
import { type MeshReadOptions, pathBeside } from './siblings';

async function isGltf({ extension, bytes }: OpenedInput): Promise<boolean> {
  return extension === 'gltf' || byteText(await readUpTo(bytes, 0, 4)) === 'glTF';
}

async function readerOf(opened: OpenedInput) {
  if (opened.kind !== 'mesh') return (await import('./ply')).readPly;
  if (await isGltf(opened)) return (await import('./gltf/read')).readGltf;
  return opened.extension === 'stl' ? (await import('./stl')).readStl : (await import('./obj')).readObj;
}

/** The paths of the buffers and materials beside a glTF or OBJ file, found without reading its triangles. */
export async function filesBeside(opened: OpenedInput, options: ReadOptions): Promise<string[]> {
  try {
    const references = (await isGltf(opened))
      ? await (await import('./gltf/document')).gltfReferences(opened)
      : await (await import('./obj')).objReferences(opened, options);
    const paths = await Promise.all(references.map((reference) => pathBeside(opened, reference)));
    return [...new Set(paths.filter((path) => path !== undefined))];
  } catch (error) {
    throw withFileName(opened.name, error);
  }
}

/** The triangles of an OBJ, STL, glTF, GLB or PLY file. */
export async function readMesh(opened: OpenedInput, options: MeshReadOptions = {}): Promise<Mesh> {
  try {
    const data: MeshData = await (await readerOf(opened))(opened, options);
    options.signal?.throwIfAborted();
    options.onProgress?.(1);
    return checkedMesh(opened.name, data);
  } catch (error) {
    throw withFileName(opened.name, error);
  }
}
