import type { ByteSource } from '../../base/bytes';
import { InputError } from '../../base/errors';
import { quote, withFileName } from '../../base/naming';
import { readAhead } from '../../base/read-ahead';
import type { Vec3 } from '../../base/vec3';
import type { LeafGrid } from '../../model/leaf-grid';
import { NOTES } from '../../model/metadata';
import { IDENTITY } from '../../model/placement';
import type { ReadOptions } from '../../model/points';
import { requireRange } from '../bytes/read';
import type { FileGrid, OpenedInput } from '../definition';
import { LEAF_SPAN, LEAF_VOXELS, LEAF_WORDS } from '../nvdb/structs';
import { type Scalar, SCALAR_BYTES } from '../nvdb/types';
import { fileGrid, OWN } from '../volume/file-grid';
import { LeafCollector } from '../volume/leaf-collector';
import { channelOf, isFloat, wordsOf, wordsPerValue } from '../volume/words';
import { type ArrayHeader, readArrayHeader, USUAL_COLUMNS } from './header';

interface DenseArray {
  readonly shape: Vec3;
  readonly scalar: Scalar;
  readonly isBool: boolean;
  readonly bigEndian: boolean;
  readonly fortranOrder: boolean;
  readonly dataStart: number;
}

/**
 * An array of three axes is a volume, as is one with further axes of length 1, such as a batch of one. Batches of
 * points and depth images have three axes too, of which the last is short and the values are wider than a byte.
 */
function denseArray({ plain = '', shape: axes, fortranOrder, dataStart }: ArrayHeader): DenseArray | undefined {
  const shape = axes.length === 3 ? axes : axes.filter((length) => length !== 1);
  const [, order, letter, size] = /^([<>|=]?)([biuf])([1248])$/.exec(plain) ?? [];
  const scalar = `${letter === 'b' ? 'u' : letter}${8 * Number(size)}`;
  if (shape.length !== 3 || !(scalar in SCALAR_BYTES)) return undefined;
  const [x, y, z] = shape;
  const hasColumns = z === 3 || (z > 3 && z <= USUAL_COLUMNS && Math.max(x, y) > 4 * z);
  if (hasColumns && size !== '1') return undefined;
  const isBool = letter === 'b';
  return { shape: [x, y, z], scalar: scalar as Scalar, isBool, bigEndian: order === '>', fortranOrder, dataStart };
}

export async function holdsVolume(source: ByteSource): Promise<boolean> {
  return denseArray(await readArrayHeader(source)) !== undefined;
}

/** The words of the array in slabs one leaf thick, along the axis that varies slowest. */
function slabs(source: ByteSource, array: DenseArray, { signal, onProgress }: ReadOptions) {
  const { shape, scalar, bigEndian, fortranOrder, dataStart } = array;
  const size = SCALAR_BYTES[scalar];
  const layers = shape[fortranOrder ? 2 : 0];
  const layerBytes = shape[1] * shape[fortranOrder ? 0 : 2] * size;
  requireRange(source, dataStart, layers * layerBytes, 'its values');
  const firsts = Array.from({ length: layerBytes && Math.ceil(layers / LEAF_SPAN) }, (_, slab) => slab * LEAF_SPAN);
  async function load(first: number) {
    onProgress?.(first / layers);
    const bytes = await source.read(dataStart + first * layerBytes, Math.min(LEAF_SPAN, layers - first) * layerBytes);
    for (let at = 0; bigEndian && at < bytes.length; at += size) bytes.subarray(at, at + size).reverse();
    return { first, words: wordsOf(bytes, scalar) };
  }
  return readAhead(firsts, load, signal);
}

async function hasNegative(source: ByteSource, array: DenseArray, options: ReadOptions): Promise<boolean> {
  const width = wordsPerValue({ scalar: array.scalar, components: 1 });
  const negativeZero = 1 << 31;
  for await (const { words } of slabs(source, array, { signal: options.signal })) {
    for (let at = width - 1; at < words.length; at += width)
      if (words[at] < 0 && words[at] !== negativeZero) return true;
  }
  return false;
}

/** Zero is the background and so inactive, except among signed floats, where it is a value like its neighbours. */
async function readVolume(
  source: ByteSource,
  array: DenseArray,
  name: string,
  options: ReadOptions,
): Promise<LeafGrid> {
  const { shape, scalar, isBool, fortranOrder } = array;
  const format = { scalar, components: 1 };
  const width = wordsPerValue(format);
  const keepsZeros = isFloat(scalar) && (await hasNegative(source, array, options));
  const held = { ...format, components: isBool ? 0 : 1 };
  const collector = new LeafCollector({ format: held, background: new Int32Array(wordsPerValue(held)) });
  const [mask, values] = [new Int32Array(LEAF_WORDS), new Int32Array(LEAF_VOXELS * width)];
  // The array's axes from the slowest to the fastest, and what a step along each adds to a voxel's bit.
  const [layers, rows, columns] = fortranOrder ? shape.toReversed() : shape;
  const [layerBits, columnBits] = fortranOrder ? [1, 64] : [64, 1];

  function addLeaf(words: Int32Array, first: number, top: number, left: number): void {
    mask.fill(0);
    values.fill(0);
    const length = Math.min(LEAF_SPAN, columns - left);
    for (let layer = 0; layer < Math.min(LEAF_SPAN, layers - first); layer++) {
      for (let row = 0; row < Math.min(LEAF_SPAN, rows - top); row++) {
        let from = ((layer * rows + top + row) * columns + left) * width;
        for (let column = 0, bit = layer * layerBits + LEAF_SPAN * row; column < length; column++, bit += columnBits) {
          let any = 0;
          for (let word = 0; word < width; word++) any |= values[bit * width + word] = words[from++];
          if (any !== 0 || keepsZeros) mask[bit >> 5] |= 1 << bit;
        }
      }
    }
    collector.voxels.addLeaf(fortranOrder ? left : first, top, fortranOrder ? first : left, mask, values);
  }

  for await (const { first, words } of slabs(source, array, options)) {
    for (let top = 0; top < rows; top += LEAF_SPAN)
      for (let left = 0; left < columns; left += LEAF_SPAN) addLeaf(words, first, top, left);
  }
  const { words, ...tree } = collector.finish();
  const channels = isBool ? [] : [channelOf(OWN, format, words)];
  return fileGrid(name, IDENTITY, isBool ? { [NOTES.container]: 'mask' } : {}, { ...tree, channels, notices: [] });
}

/** A dense array as one grid, named for its file, whose voxel `i, j, k` is element `[i, j, k]`. */
export async function npyGrids({ bytes, name: fileName }: OpenedInput): Promise<FileGrid[]> {
  const array = denseArray(await readArrayHeader(bytes));
  if (!array) throw new InputError(`${quote(fileName)} holds no volume`);
  const name = fileName.replace(/\.npy(\.gz)?$/i, '');
  const rename = (error: unknown) => Promise.reject(withFileName(fileName, error));
  return [{ name, read: (options = {}) => readVolume(bytes, array, name, options).catch(rename) }];
}
