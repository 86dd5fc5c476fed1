import { byteText, readUpTo } from '../bytes/read';
import { withFileName } from '../../base/naming';
import type { OpenedInput } from '../open';
import { checkedMesh, type Mesh, type MeshData } from './mesh';
import type { MeshReadOptions } from './siblings';

async function readerOf({ kind, extension, bytes }: OpenedInput) {
  if (kind !== 'mesh') return (await import('./ply')).readPly;
  const isGlb = byteText(await readUpTo(bytes, 0, 4)) === 'glTF';
  if (isGlb || extension === 'gltf') return (await import('./gltf/read')).readGltf;
  return extension === 'stl' ? (await import('./stl')).readStl : (await import('./obj')).readObj;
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
