import { CapacityError, InputError } from '../../base/errors';
import { formatCount } from '../../base/format';
import { withFileName } from '../../base/naming';
import { pause } from '../../base/pause';
import { vec3 } from '../../base/vec3';
import { COLOR } from '../../model/channel';
import type { LeafGrid } from '../../model/leaf-grid';
import { NOTES } from '../../model/metadata';
import { type Affine, determinantOf, IDENTITY } from '../../model/placement';
import type { ReadOptions } from '../../model/points';
import type { FileGrid, OpenedInput } from '../definition';
import { LEAF_SPAN, LEAF_VOXELS, LEAF_WORDS } from '../nvdb/structs';
import { fileGrid } from '../volume/file-grid';
import { FRAME_KEY, MAX_VOXELS, VoxContent } from './chunks';
import { PALETTE_KEY, paletteText } from './palette';
import { type Instance, instancesOf } from './scene';

const MAX_FILE_BYTES = 2 ** 31 - 1;
const MAX_LEAVES = 2 ** 21;
/** Three of a leaf's coordinates then fit one number. */
const MAX_INDEX = 2 ** 19 - 256;
const KEY_STEP = 2 ** 17;

/** The place in the palette of each voxel, leaf by leaf. A later model covers an earlier one. */
class Canvas {
  readonly leaves = new Map<number, Uint8Array>();
  readonly origins: number[] = [];

  paint({ model: { voxels }, affine: { matrix, translation } }: Instance): void {
    if (translation.some((value) => Math.abs(value) > MAX_INDEX))
      throw new CapacityError(`has a part more than ${formatCount(MAX_INDEX)} voxels from its origin`);
    const along = (row: number, at: number) =>
      Math.floor(
        matrix[3 * row] * voxels[at] +
          matrix[3 * row + 1] * voxels[at + 1] +
          matrix[3 * row + 2] * voxels[at + 2] +
          translation[row],
      );
    for (let at = 0; at < voxels.length; at += 4) {
      if (voxels[at + 3] === 0) continue;
      const x = along(0, at);
      const y = along(1, at);
      const z = along(2, at);
      this.#leafAt(x >> 3, y >> 3, z >> 3)[((x & 7) << 6) | ((y & 7) << 3) | (z & 7)] = voxels[at + 3];
    }
  }

  #leafAt(x: number, y: number, z: number): Uint8Array {
    const key = (x * KEY_STEP + y) * KEY_STEP + z;
    let leaf = this.leaves.get(key);
    if (leaf) return leaf;
    if (this.leaves.size === MAX_LEAVES) throw new CapacityError('has voxels that are scattered too widely');
    this.leaves.set(key, (leaf = new Uint8Array(LEAF_VOXELS)));
    this.origins.push(x * LEAF_SPAN, y * LEAF_SPAN, z * LEAF_SPAN);
    return leaf;
  }
}

function leavesOf({ leaves, origins }: Canvas, palette: Uint32Array, mostVoxels: number) {
  const masks = new Uint32Array(leaves.size * LEAF_WORDS);
  const colors = new Uint32Array(mostVoxels);
  let [bit, count] = [0, 0];
  for (const leaf of leaves.values()) {
    for (let slot = 0; slot < LEAF_VOXELS; slot++, bit++) {
      if (leaf[slot] === 0) continue;
      masks[bit >> 5] |= 1 << bit;
      colors[count++] = palette[leaf[slot]];
    }
  }
  const bytesOf = (words: Uint32Array) => new Uint32Array(new Uint8Array(words.buffer, 0, words.byteLength));
  const rows = { values: bytesOf(colors.subarray(0, count)), rest: bytesOf(Uint32Array.from(COLOR.background)) };
  const channel = { name: COLOR.name, components: 4, stored: 'uint8', ...rows } as const;
  return { origins: Int32Array.from(origins), masks, channels: [channel] };
}

/** Where one of Voxleaf's exports came from. Any other file has voxels of size 1, with z up. */
function frameOf({ nodes }: VoxContent): { affine: Affine; up: string } {
  const [up, ...words] = nodes.get(0)?.attributes.get(FRAME_KEY)?.split(' ') ?? [];
  const numbers = words.map(Number);
  const affine = { matrix: numbers.slice(0, 9), translation: vec3((axis) => numbers[9 + axis]) };
  const isSound = numbers.length === 12 && numbers.every(Number.isFinite) && determinantOf(affine) !== 0;
  return isSound ? { affine, up } : { affine: IDENTITY, up: 'z' };
}

async function readScene({ bytes }: OpenedInput, name: string, { signal, onProgress }: ReadOptions): Promise<LeafGrid> {
  if (bytes.size > MAX_FILE_BYTES) throw new InputError('is larger than the 2 GiB that a .vox file may be');
  const content = new VoxContent(await bytes.read(0, bytes.size));
  const { instances, hasHidden } = instancesOf(content);
  const total = instances.reduce((sum, { model }) => sum + model.voxels.length / 4, 0);
  if (total > MAX_VOXELS)
    throw new CapacityError(`has ${formatCount(total)} voxels, and the limit is ${formatCount(MAX_VOXELS)}`);
  const canvas = new Canvas();
  for (const [index, instance] of instances.entries()) {
    canvas.paint(instance);
    onProgress?.((index + 1) / instances.length);
    if (instance.model.voxels.length > 2 ** 20) await pause(signal);
  }
  const isAnimated = content.isAnimated || (content.nodes.size === 0 && content.models.length > 1);
  const notices = [
    ...(hasHidden ? ['Its hidden parts were left out.'] : []),
    ...(isAnimated ? ['Only the first frame of its animation was read.'] : []),
    ...(content.hasMaterials ? ['Its materials, such as glass and metal, were read as plain colours.'] : []),
  ];
  const { affine, up } = frameOf(content);
  const metadata = {
    [NOTES.container]: 'index',
    [PALETTE_KEY]: paletteText(content.palette),
    up_axis: up,
    source_up_axis: up,
  };
  return fileGrid(name, affine, metadata, { ...leavesOf(canvas, content.palette, total), notices });
}

/** The whole scene as one grid with colours, named for its file. */
export function voxGrids(opened: OpenedInput): FileGrid[] {
  const name = opened.name.replace(/\.vox(\.gz)?$/i, '');
  const rename = (error: unknown) => Promise.reject(withFileName(opened.name, error));
  return [{ name, read: (options = {}) => readScene(opened, name, options).catch(rename) }];
}
