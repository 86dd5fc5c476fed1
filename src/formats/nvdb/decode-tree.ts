import type { ByteSource } from '../../base/bytes';
import type { StreamOptions } from '../../base/streams';
import { type CollectedTree, LeafCollector } from '../volume/leaf-collector';
import { wordsOf, wordsPerValue } from '../volume/words';
import type { GridHeader } from './header';
import { nodeLayout } from './layout';
import { bytesAt, isPointGrid, leafReader } from './leaf-values';
import { LEAF, LEAF_SPAN, LEAF_VOXELS, LEAF_WORDS, LOWER_SPAN, UPPER_SPAN } from './structs';
import { readBackground, type Stored, type TreeVisitor, walkTree } from './tree';
import { TYPE_INFO, type ValueFormat } from './types';

export const NO_VALUES: ValueFormat = { scalar: 'u8', components: 0 };
/** Indices, of which no table that fits in memory needs the high word, and counts of points. */
export const WHOLE_NUMBERS: ValueFormat = { scalar: 'u32', components: 1 };

const TILE_VOXELS = [LEAF_SPAN, LOWER_SPAN, UPPER_SPAN].map((span) => span ** 3);

interface DecodeOptions extends StreamOptions {
  /** Turns the indices of an index grid into values of `format`. */
  readonly lookUp?: (indices: Int32Array) => Int32Array;
}

/** Every value that the tree itself holds, if `format` has components. */
export async function decodeTree(
  grid: ByteSource,
  header: GridHeader,
  format: ValueFormat,
  { lookUp, ...options }: DecodeOptions = {},
): Promise<CollectedTree> {
  const { scalar } = TYPE_INFO[header.type];
  const { tableEntryBytes, valueBytes } = nodeLayout(header.type);
  const width = wordsPerValue(lookUp ? WHOLE_NUMBERS : format);
  const finished = lookUp ?? ((words: Int32Array) => words);

  /** The first words of each of `count` entries. Only the leaves of a point grid hold points. */
  function entries(stored: Stored, count: number, entryBytes: number): Int32Array {
    const words = new Int32Array(count * width);
    if (isPointGrid(header)) return words;
    const all = wordsOf(bytesAt(stored, 0, count * entryBytes), scalar);
    const stride = all.length / count;
    for (let entry = 0, to = 0; entry < count; entry++)
      for (let word = 0; word < width; word++) words[to++] = all[entry * stride + word];
    return finished(words);
  }

  const background = entries(await readBackground(grid, header), 1, valueBytes);
  const collector = new LeafCollector({ format, background });
  const layer = collector.voxels;
  const readLeaf = leafReader(header, background);
  const mask = new Int32Array(LEAF_WORDS);
  const visitor: TreeVisitor = {
    root({ tiles }) {
      for (const tile of tiles) collector.addRootTile(tile.origin, tile.active, entries(tile, 1, valueBytes));
    },
    branch({ view, level, origin, valueMask, childMask, table }) {
      const [active, children] = [valueMask, childMask].map((at) => bytesAt({ view, at }, 0, level.slots / 8));
      collector.addBranch(level, origin, {
        active,
        children,
        values: entries({ view, at: table }, level.slots, tableEntryBytes),
      });
    },
    leaf(leaf) {
      const { view, at, origin, index } = leaf;
      if (index === 0) {
        // For years NanoVDB's CUDA builders stored the node counts in place of the tile counts.
        const tiled = header.activeTiles.reduce((sum, tiles, level) => sum + tiles * TILE_VOXELS[level], 0);
        const voxels = header.voxels - (tiled > header.voxels ? 0 : tiled);
        layer.active.reserve(header.leaves, Math.min(voxels, header.leaves * LEAF_VOXELS) * layer.width);
      }
      for (let word = 0; word < LEAF_WORDS; word++) mask[word] = view.getInt32(at + LEAF.valueMask + 4 * word, true);
      if (width > 0) layer.addLeaf(...origin, mask, finished(readLeaf(leaf)));
      else layer.active.add(...origin, mask);
    },
  };
  await walkTree(grid, header, visitor, options);
  return collector.finish();
}
