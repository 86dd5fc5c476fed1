import { asBytes } from '../../base/binary';
import { vec3, type Vec3 } from '../../base/vec3';
import type { LeafTree, Rows } from '../../model/leaf-grid';
import type { BranchLevel } from '../nvdb/levels';
import { LEAF_SPAN, LEAF_VOXELS, LEAF_WORDS, LOWER_SPAN, UPPER_SPAN } from '../nvdb/structs';
import { type CollectedLayer, LayerCollector, type TreeValues } from './layer-collector';
import { allocateWords } from './words';

const SPANS = [1, LEAF_SPAN, LOWER_SPAN, UPPER_SPAN] as const;

export interface CollectedTree extends Required<LeafTree> {
  readonly words: Rows<Int32Array>;
}

/** A node's slots: masks of a bit for each, and a value for each, which counts only where there is no child. */
export interface BranchSlots {
  readonly active: Uint8Array;
  readonly children: Uint8Array;
  readonly values: Int32Array;
}

/** 512 entries of a layer. */
interface Block {
  readonly origin: Vec3;
  readonly mask: Int32Array;
  readonly values: Int32Array;
}

/** Gathers every value of a 5-4-3 tree, from any file format, into the layers of a `LeafGrid`. */
export class LeafCollector {
  readonly voxels: LayerCollector;
  readonly #layers: Readonly<Record<number, LayerCollector>>;
  readonly #rootBlocks = new Map<string, Block>();

  constructor(private readonly tree: TreeValues) {
    this.#layers = Object.fromEntries(SPANS.map((span) => [span, new LayerCollector(tree)]));
    this.voxels = this.#layers[1];
  }

  addRootTile(place: Vec3, isActive: boolean, value: Int32Array): void {
    const entry = vec3((axis) => place[axis] / UPPER_SPAN);
    const origin = vec3((axis) => entry[axis] & -LEAF_SPAN);
    const block = this.#rootBlocks.get(origin.join()) ?? this.#emptyBlock(origin);
    this.#rootBlocks.set(origin.join(), block);
    const bit = entry.reduce((sum, index) => LEAF_SPAN * sum + (index & 7), 0);
    if (isActive) block.mask[bit >> 5] |= 1 << bit;
    block.values.set(value, bit * value.length);
  }

  addBranch(level: BranchLevel, origin: Vec3, { active, children, values }: BranchSlots): void {
    const { background } = this.tree;
    const width = background.length;
    const block = this.#emptyBlock(origin);
    const maskBytes = asBytes(block.mask);
    this.#forEachBlock(level, origin, (layer, place, rowStarts) => {
      for (let row = 0, to = 0; row < rowStarts.length; row++) {
        const first = rowStarts[row];
        const taken = children[first >> 3];
        maskBytes[row] = active[first >> 3] & ~taken;
        for (let slot = 0, from = first * width; slot < 8; slot++) {
          for (let word = 0; word < width; word++, from++)
            block.values[to++] = (taken >> slot) & 1 ? background[word] : values[from];
        }
      }
      layer.addLeaf(...place, block.mask, block.values);
    });
  }

  /** Takes a node whose tiles are all the background, or else marked as inside. */
  addInside(level: BranchLevel, origin: Vec3, inside: Uint8Array, children: Uint8Array): void {
    const mask = new Int32Array(LEAF_WORDS);
    const maskBytes = asBytes(mask);
    this.#forEachBlock(level, origin, (layer, place, rowStarts) => {
      for (let row = 0; row < rowStarts.length; row++)
        maskBytes[row] = inside[rowStarts[row] >> 3] & ~children[rowStarts[row] >> 3];
      layer.inside.add(...place, mask);
    });
  }

  /** A node's slots are 8 or 64 leaves of the layer of its tiles, each of 64 rows of eight slots that follow each other. */
  #forEachBlock(
    { log2, slotSpan }: BranchLevel,
    [left, top, front]: Vec3,
    visit: (layer: LayerCollector, place: Vec3, rowStarts: Int32Array) => void,
  ): void {
    const layer = this.#layers[slotSpan];
    const side = 1 << log2;
    const rowStarts = new Int32Array(LEAF_VOXELS / 8);
    for (let x = 0; x < side; x += LEAF_SPAN) {
      for (let y = 0; y < side; y += LEAF_SPAN) {
        for (let z = 0; z < side; z += LEAF_SPAN) {
          for (let row = 0; row < rowStarts.length; row++)
            rowStarts[row] = ((x + (row >> 3)) * side + y + (row & 7)) * side + z;
          visit(layer, [left / slotSpan + x, top / slotSpan + y, front / slotSpan + z], rowStarts);
        }
      }
    }
  }

  finish(): CollectedTree {
    for (const { origin, mask, values } of this.#rootBlocks.values())
      this.#layers[UPPER_SPAN].addLeaf(...origin, mask, values);
    const layers = SPANS.map((span) => ({ span, ...this.#layers[span].finish() }));
    const held = (part: keyof CollectedLayer, first = 0) =>
      layers
        .slice(first)
        .flatMap(({ span, [part]: leaves }) => (leaves.origins.length > 0 ? [{ span, ...leaves }] : []));
    const [tiles, inside, inactive] = [held('active', 1), held('inside'), held('inactive')];

    const parts = [this.tree.background, ...[...tiles, ...inactive].map(({ words }) => words)];
    const rest = allocateWords(parts.reduce((sum, { length }) => sum + length, 0));
    let filled = 0;
    for (const part of parts) {
      rest.set(part, filled);
      filled += part.length;
    }
    const bare = (list: typeof tiles) => list.map(({ span, origins, masks }) => ({ span, origins, masks }));
    const { origins, masks, words: values } = layers[0].active;
    return {
      origins,
      masks,
      tiles: bare(tiles),
      inside: bare(inside),
      inactive: bare(inactive),
      words: { values, rest },
    };
  }

  #emptyBlock(origin: Vec3): Block {
    return { origin, mask: new Int32Array(LEAF_WORDS), values: repeated(this.tree.background, LEAF_VOXELS) };
  }
}

/** `count` copies of a value. */
function repeated(value: Int32Array, count: number): Int32Array {
  const words = new Int32Array(count * value.length);
  words.set(value);
  for (let filled = value.length; filled < words.length; filled *= 2) words.copyWithin(filled, 0, filled);
  return words;
}
