import { asBytes, viewOf } from '../../../base/binary';
import { countBits, popCount } from '../../../base/bits';
import type { ByteSource } from '../../../base/bytes';
import { measure, type Progress } from '../../../base/streams';
import { ByteWriter } from '../../bytes/byte-writer';
import type { GridHeader } from '../../nvdb/header';
import { nodeLayout } from '../../nvdb/layout';
import { UPPER } from '../../nvdb/levels';
import { LEAF, LEAF_VOXELS, LEAF_WORDS } from '../../nvdb/structs';
import { type Branch, readBackground, type Root, walkBranches } from '../../nvdb/tree';
import { LEAF_MASK_BYTES } from '../read/format';
import { ValueEncoder } from './values';

interface EncodedBranch {
  readonly bytes: Uint8Array;
  readonly children: number;
}

export interface EncodedTree {
  /** How many are active. */
  readonly voxels: number;
  readonly topologyBytes: number;
  readonly bufferBytes: number;
  /** The topology, then the buffers. */
  chunks(): AsyncGenerator<Uint8Array>;
}

/** NanoVDB's nodes lie breadth first and OpenVDB's depth first, but within a level the order is the same. */
function* depthFirst(uppers: EncodedBranch[], lowers: EncodedBranch[], leafMasks: Uint8Array): Generator<Uint8Array> {
  let lower = 0;
  let mask = 0;
  for (const upper of uppers) {
    yield upper.bytes;
    for (const { bytes, children } of lowers.slice(lower, (lower += upper.children))) {
      yield bytes;
      yield leafMasks.subarray(mask, (mask += children * LEAF_MASK_BYTES));
    }
  }
}

/** Converts a tree of plain values. Only the topology stays in memory, about 3% of the grid's size. */
export async function encodeTree(
  grid: ByteSource,
  header: GridHeader,
  zip: boolean,
  progress: Progress,
  signal?: AbortSignal,
): Promise<EncodedTree> {
  const layout = nodeLayout(header.type);
  const encoder = new ValueEncoder(
    await readBackground(grid, header),
    layout.valueBytes / 4,
    zip,
    header.gridClass === 'FogVolume',
  );
  const out = new ByteWriter();
  const rootOut = new ByteWriter();
  const uppers: EncodedBranch[] = [];
  const lowers: EncodedBranch[] = [];
  const activeIn = (mask: Int32Array) => countBits(viewOf(mask), 0, 32 * mask.length);
  let tileVoxels = 0;

  function root({ background, tiles }: Root): void {
    const buffersALeaf = 1;
    encoder.writeValue(rootOut.int32(buffersALeaf), background);
    rootOut.int32(tiles.length, header.rootTiles - tiles.length);
    for (const tile of tiles) {
      encoder.writeValue(rootOut.int32(...tile.origin), tile);
      const isActive = tile.active || encoder.activates(tile);
      rootOut.bytes([Number(isActive)]);
      if (isActive) tileVoxels += tile.span ** 3;
    }
  }

  function branch({ view, origin, level, table, valueMask, childMask }: Branch): void {
    const { slots } = level;
    if (level === UPPER) out.int32(...origin);
    out.bytes(asBytes(view).subarray(childMask, childMask + slots / 8));
    const active = encoder.write(out, {
      view,
      slots,
      values: table,
      stride: layout.tableEntryBytes,
      valueMask,
      childMask,
    });
    tileVoxels += activeIn(active) * level.slotSpan ** 3;
    (level === UPPER ? uppers : lowers).push({ bytes: out.take(), children: countBits(view, childMask, slots) });
  }

  const leaves = await walkBranches(grid, header, { root, branch }, progress, signal);
  const leafMasks = new Int32Array(leaves.length * LEAF_WORDS);

  async function* leafBuffers(): AsyncGenerator<Uint8Array> {
    for await (const batch of leaves.read(grid, signal)) {
      let bytes = 0;
      for (const { view, at, index, size } of batch) {
        const valueMask = at + LEAF.valueMask;
        const active = encoder.write(out, {
          view,
          slots: LEAF_VOXELS,
          values: at + layout.leafValuesOffset,
          stride: layout.valueBytes,
          valueMask,
        });
        leafMasks.set(active, index * LEAF_WORDS);
        bytes += size;
      }
      yield out.take();
      progress.add(bytes);
    }
  }

  const [buffers] = await measure([leafBuffers]);
  const topology = [rootOut.take(), ...depthFirst(uppers, lowers, asBytes(leafMasks))];
  return {
    voxels: leafMasks.reduce((sum, word) => sum + popCount(word), tileVoxels),
    topologyBytes: topology.reduce((sum, { length }) => sum + length, 0),
    bufferBytes: buffers.size,
    async *chunks() {
      for (const part of topology) if (out.bytes(part).isFull) yield out.take();
      if (out.length) yield out.take();
      yield* buffers.chunks();
    },
  };
}
