import { alignUp } from '../../../base/bytes';
import { dispose } from '../../../base/disposable';
import { CapacityError } from '../../../base/errors';
import { formatBytes } from '../../../base/format';
import type { Box } from '../../../base/vec3';
import type { OwnedBuffer } from '../../../gpu/buffer';
import type { Gpu } from '../../../gpu/gpu';
import type { Constants } from '../../../gpu/kernel';
import type { Resources, Shader } from '../../../gpu/shader';
import type { Grid } from '../../../tree/grid';
import { Tree } from '../../../tree/topology';
import type { GridBytes } from '../container';
import { describeGrid, type GridDescription, type Piece } from '../head';
import { type BlindBlock, type GridLayout, nodeLayout } from '../layout';
import { tailChecksumOnGpu } from './checksum';
import { type Span, withinSpan, writeBytes } from './span';

export const QUAD = 16;
export const THREAD_QUADS = 4;
/** Kernels address a grid in quads, with 32 bits. */
const MAX_GRID_BYTES = 2 ** 32 * QUAD;
const MAX_READ_BYTES = 2 ** 26;

export interface BlindPayload extends BlindBlock {
  /** Records the writing of a span of the payload, in multiples of 32 bytes. The padding at its end is zero already and must stay so. */
  write(span: Span): void;
}

export interface ImageParts extends Pick<
  GridDescription,
  'name' | 'type' | 'gridClass' | 'transform' | 'points' | 'background' | 'rootValueTiles' | 'activeTiles' | 'leafBytes'
> {
  /** A shader that includes shaders/formats/nvdb/nodes.wgsl, and what it needs besides the tree. */
  readonly nodes: {
    readonly shader: Shader;
    readonly resources?: Resources;
    readonly constants?: Constants;
    /** The most that a thread takes, as in `Work`. */
    readonly steps?: number;
  };
  readonly blind?: readonly BlindPayload[];
  /** The root's background and statistics as stored. Copying them on the GPU saves reading them back first. */
  readonly rootStats?: OwnedBuffer;
  /** Whatever `nodes` and `blind` use. The image takes these over, and disposes them even if it cannot be made. */
  readonly owns?: readonly Disposable[];
}

/** The nodes of an image, and the active voxels that they and its tiles hold. */
export interface ImageTree {
  readonly tree: Tree;
  readonly voxels: number;
  readonly bounds: Box | null;
}

export function treeOf({ topology }: Pick<Grid, 'topology'>): ImageTree {
  return { tree: topology, voxels: topology.voxelCount, bounds: topology.bounds };
}

function describe({ tree, voxels, bounds: indexBounds }: ImageTree, parts: ImageParts): GridDescription {
  const { name, type, gridClass, transform, blind, points, background, rootValueTiles, activeTiles, leafBytes } = parts;
  const { leafCount: leaves, lowerCount: lowers, upperOrigins } = tree;
  // prettier-ignore
  return {
    name, type, gridClass, transform, blind, points, background, rootValueTiles, activeTiles, leafBytes,
    hasStats: parts.rootStats !== undefined, indexBounds, voxels, leaves, lowers, upperOrigins,
  };
}

function checkSize(size: number): void {
  if (size <= MAX_GRID_BYTES) return;
  const message = `This grid would take ${formatBytes(size)}, and the limit is ${formatBytes(MAX_GRID_BYTES)}.`;
  throw new CapacityError(message, size / MAX_GRID_BYTES);
}

/** A grid as NanoVDB lays it out. No bytes are kept: the GPU writes any window of them on demand. */
export class GridImage implements GridBytes, Disposable {
  readonly description: GridDescription;
  readonly layout: GridLayout;
  readonly size: number;
  readonly pieces: readonly Piece[];
  readonly tree: Tree;

  constructor(
    private readonly gpu: Gpu,
    nodes: ImageTree,
    readonly parts: ImageParts,
  ) {
    this.tree = new Tree(nodes.tree);
    try {
      this.description = describe(nodes, parts);
      const { layout, pieces } = describeGrid(this.description);
      this.layout = layout;
      this.pieces = pieces;
      this.size = layout.size;
      checkSize(layout.size);
    } catch (error) {
      this[Symbol.dispose]();
      throw error;
    }
  }

  /** What the kernel that writes the nodes is compiled with. */
  get constants(): Constants {
    const { leafBytes, tableEntryBytes, lowerStats, lowerTableOffset } = nodeLayout(this.parts.type);
    return {
      ...this.parts.nodes.constants,
      // Leaves whose total is given tell their own sizes.
      ...(this.parts.leafBytes === undefined && { LEAF_QUADS: leafBytes / QUAD }),
      ENTRY_PAIRS: tableEntryBytes / 8,
      STATS_QUADS: (lowerTableOffset - lowerStats.min) / QUAD,
      THREAD_QUADS,
    };
  }

  /** A new buffer with `length` bytes from `start`, both multiples of 32. Bytes past the grid's end are zero. */
  window(start: number, length: number): OwnedBuffer {
    using window = this.gpu.allocate(length);
    this.write({ window, offset: 0, start, length });
    return window.share();
  }

  write(whole: Span): void {
    const { gpu, layout } = this;
    const { window } = whole;
    const overlap = withinSpan.bind(null, whole);
    const clear = (span: Span) => gpu.clear(window, span.offset, span.length);
    for (const { offset, bytes } of this.pieces) writeBytes(gpu, whole, offset, bytes);
    overlap(layout.upper, layout.blindMetadata - layout.upper, (span) => this.writeNodes(span));
    const { rootStats, type } = this.parts;
    if (rootStats) {
      const { rootBackgroundOffset, rootStats: offsets } = nodeLayout(type);
      const end = offsets.deviation + (offsets.deviation - offsets.mean);
      overlap(layout.root + rootBackgroundOffset, end - rootBackgroundOffset, (span) =>
        gpu.copy({ buffer: rootStats, offset: span.start, size: span.length }, window, span.offset),
      );
    }
    this.parts.blind?.forEach((payload, index) => {
      const size = alignUp(payload.valueCount * payload.valueSize, 32);
      if (size > 0) overlap(layout.blindData[index] + size - 32, 32, clear);
      overlap(layout.blindData[index], size, (span) => payload.write(span));
    });
    overlap(this.size, Infinity, clear);
  }

  /** Every byte on the GPU, in as few buffers as the device allows. */
  async toBuffers(): Promise<readonly OwnedBuffer[] & Disposable> {
    const buffers: OwnedBuffer[] = [];
    const free = () => buffers.forEach(dispose);
    const step = this.gpu.maxBufferBytes;
    try {
      for (let start = 0; start < this.size; start += step) {
        buffers.push(this.window(start, Math.min(step, this.size - start)));
        this.gpu.flush();
      }
      await this.gpu.idle();
    } catch (error) {
      free();
      throw error;
    }
    return Object.assign(buffers, { [Symbol.dispose]: free });
  }

  async read(offset: number, length: number): Promise<Uint8Array> {
    // A file's directory needs the heads of all its grids, which the host has unless the GPU adds statistics.
    const piece = this.pieces.findLast((each) => each.offset <= offset);
    if (piece && !this.parts.rootStats && offset + length <= piece.offset + piece.bytes.length)
      return piece.bytes.slice(offset - piece.offset, offset - piece.offset + length);
    if (length <= MAX_READ_BYTES) return this.readWindow(offset, length);
    const bytes = new Uint8Array(length);
    for (let done = 0; done < length; done += MAX_READ_BYTES) {
      bytes.set(await this.readWindow(offset + done, Math.min(MAX_READ_BYTES, length - done)), done);
    }
    return bytes;
  }

  tailChecksum(gridSize: number, signal?: AbortSignal): Promise<number> {
    return tailChecksumOnGpu(this.gpu, gridSize, (start, length) => this.window(start, length), signal);
  }

  [Symbol.dispose](): void {
    dispose(this.tree);
    for (const resource of this.parts.owns ?? []) dispose(resource);
  }

  private async readWindow(offset: number, length: number): Promise<Uint8Array> {
    const lead = offset % 32;
    using window = this.window(offset - lead, alignUp(lead + length, 32));
    return (await this.gpu.readBytes(window)).subarray(lead, lead + length);
  }

  private writeNodes({ window, offset, start, length }: Span): void {
    const { shader, resources, steps = 1 } = this.parts.nodes;
    const { upper, lower, leaf } = this.layout;
    const span = {
      first: (upper + start) / QUAD,
      count: length / QUAD,
      destination: offset / QUAD,
      upperStart: upper / QUAD,
      lowerStart: lower / QUAD,
      leafStart: leaf / QUAD,
    };
    this.gpu.forEach(
      shader,
      'writeNodes',
      { count: Math.ceil(span.count / THREAD_QUADS), steps: steps * THREAD_QUADS },
      { ...resources, ...this.tree.bind('grid'), onlySpan: span, window },
      this.constants,
    );
  }
}
