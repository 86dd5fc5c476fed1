import { viewOf } from '../../../base/binary';
import { LEAF_VOXELS, LEAF_WORDS } from '../../nvdb/structs';
import { SCALAR_BYTES } from '../../nvdb/types';
import { type CollectedLayer, LayerCollector } from '../../volume/layer-collector';
import { wordsOfBits } from '../../volume/words';
import { LEAF_MASK_BYTES, ORIGIN_BYTES } from './format';
import { NodeValues, type TreeCoding } from './node-values';

/** The buffers of some leaves, which can be decoded apart from the rest. */
export interface LeafRun {
  readonly coding: TreeCoding;
  readonly bytes: Uint8Array;
  readonly origins: Int32Array;
}

/** A leaf of bits has its mask, its origin again and, unless the mask is all there is, its values. */
const bitLeafBytes = ({ leaf }: TreeCoding) => ORIGIN_BYTES + (leaf === 'bool' ? 2 : 1) * LEAF_MASK_BYTES;

/** The run of all the leaves that lie whole in these bytes, which begin with the leaf at the first of `origins`. */
export function wholeLeaves({ coding, bytes, origins }: LeafRun): LeafRun {
  let count = 0;
  let end = 0;
  if (coding.leaf === 'values') {
    const node = new NodeValues(coding, bytes, LEAF_VOXELS);
    for (; 3 * count < origins.length && node.locate(end); count++) end = node.end;
  } else {
    count = Math.min(origins.length / 3, Math.floor(bytes.length / bitLeafBytes(coding)));
    end = count * bitLeafBytes(coding);
  }
  return { coding, bytes: bytes.subarray(0, end), origins: origins.slice(0, 3 * count) };
}

function readMask(view: DataView, at: number, mask: Int32Array): void {
  for (let word = 0; word < LEAF_WORDS; word++) mask[word] = view.getInt32(at + 4 * word, true);
}

function collectBitLeaves({ coding, bytes, origins }: LeafRun, layer: LayerCollector): void {
  const [view, mask, step] = [viewOf(bytes), new Int32Array(LEAF_WORDS), bitLeafBytes(coding)];
  for (let leaf = 0, at = 0; leaf < origins.length; leaf += 3, at += step) {
    readMask(view, at, mask);
    const values = wordsOfBits(bytes.subarray(at + LEAF_MASK_BYTES + ORIGIN_BYTES, at + step));
    layer.addLeaf(origins[leaf], origins[leaf + 1], origins[leaf + 2], mask, values);
  }
}

export async function collectLeaves(run: LeafRun, layer: LayerCollector): Promise<void> {
  const { coding, bytes, origins } = run;
  if (coding.leaf !== 'values') return collectBitLeaves(run, layer);
  const node = new NodeValues(coding, bytes, LEAF_VOXELS);
  const [mask, inside] = [new Int32Array(LEAF_WORDS), new Int32Array(LEAF_WORDS)];
  const isWords = !coding.half && SCALAR_BYTES[coding.format.scalar] >= 4;
  const { active } = layer;
  for (let leaf = 0, at = 0; leaf < origins.length; leaf += 3, at = node.end) {
    const x = origins[leaf];
    const y = origins[leaf + 1];
    const z = origins[leaf + 2];
    node.locate(at);
    readMask(node.view, at, mask);
    const unpacked = node.isPacked ? await node.unpacked() : undefined;
    if (!node.findInside(layer.insideValue, inside)) {
      layer.addLeaf(x, y, z, mask, node.expand(unpacked ?? node.array));
      continue;
    }
    active.add(x, y, z, mask);
    layer.inside.add(x, y, z, inside);
    const start = active.claim(node.activeCount * layer.width);
    if (isWords && !unpacked) node.copyTo(active.words, start);
    else active.words.set(node.wordsOf(unpacked ?? node.array), start);
  }
}

/** What a worker makes of a run. */
export async function decodeLeaves(run: LeafRun): Promise<CollectedLayer> {
  const layer = new LayerCollector(run.coding);
  await collectLeaves(run, layer);
  return layer.finish();
}
