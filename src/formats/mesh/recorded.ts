import type { ByteSource } from '../../base/bytes';
import type { MeshData } from '../../model/mesh';
import { IDENTITY, placeAll } from '../../model/placement';
import { byteText, readUpTo } from '../bytes/read';
import { placementOf, restored } from '../volume/recorded-frame';

/** Begins the header or the first comment of the OBJ, STL and PLY meshes that Voxleaf writes. */
export const SIGNATURE = 'Made by Voxleaf';
const HEAD_BYTES = 256;

/** Lines for a text header, each of a key and its JSON. */
export function metadataLines(metadata: Readonly<Record<string, unknown>>): string[] {
  const ascii = (letter: string) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return Object.entries(metadata).map(([key, value]) => `${key} ${JSON.stringify(value).replace(/[^ -~]/g, ascii)}`);
}

/** Undoes, in place, the shift and the turn that the start of such a file records. */
export async function withRecordedFrame(mesh: MeshData, source: ByteSource): Promise<MeshData> {
  const head = byteText(await readUpTo(source, 0, HEAD_BYTES));
  if (!head.includes(SIGNATURE)) return mesh;
  const axis = (key: string) => RegExp(` ${key} "([yz])"`).exec(head)?.[1];
  const shift = / origin_shift \[(.*?)\]/.exec(head)?.[1].split(',').map(Number);
  const metadata = { origin_shift: shift, up_axis: axis('up_axis'), source_up_axis: axis('source_up_axis') };
  placeAll(mesh.positions, restored(IDENTITY, metadata));
  return { ...mesh, up: placementOf(metadata).up?.from ?? mesh.up };
}
