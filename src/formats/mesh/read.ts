import { byteText, readUpTo } from '../bytes/read';
import { withFileName } from '../../base/naming';
import type { OpenedInput } from '../../engine/open';
import type { ReadOptions } from '../../model/points';
import { checkedMesh, type Mesh, type MeshData } from '../../model/mesh';
import { type MeshReadOptions, pathBeside } from './siblings';

async function isGltf({ extension, bytes }: OpenedInput): Promise<boolean> {
  return extension === 'gltf' || byteText(await readUpTo(bytes, 0, 4)) === 'glTF';
}

async function readerOf(opened: OpenedInput) {
  if (opened.kind !== 'mesh') return (await import('../ply/mesh')).readPly;
  if (await isGltf(opened)) return (await import('../gltf/read')).readGltf;
  return opened.extension === 'stl' ? (await import('../stl/read')).readStl : (await import('../obj/read')).readObj;
}

/** The paths that a glTF or OBJ file gives for its buffers and materials, found without reading its triangles. */
export async function referencesOf(opened: OpenedInput, options: ReadOptions): Promise<string[]> {
  if (opened.kind !== 'mesh') return [];
  try {
    return (await isGltf(opened))
      ? await (await import('../gltf/document')).gltfReferences(opened)
      : await (await import('../obj/read')).objReferences(opened, options);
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
    const data: MeshData = await (await readerOf(opened))(opened, options);
    options.signal?.throwIfAborted();
    options.onProgress?.(1);
    return checkedMesh(opened.name, data);
  } catch (error) {
    throw withFileName(opened.name, error);
  }
}
