import { dispose } from '../../base/disposable';
import { type Axis, type Box, unionOfBoxes, vec3, type Vec3 } from '../../base/vec3';
import type { OwnedBuffer } from '../../gpu/buffer';
import type { Coordinates, PointInfo, PointSource } from '../../model/points';

/** How stored numbers become world coordinates. Floats have scale 1 and offset 0. */
export interface PointEncoding {
  readonly format: Coordinates['format'];
  readonly scale: Vec3;
  readonly offset: Vec3;
}

/** Consecutive records on the GPU, laid out as in a `PointBatch`. */
export interface PointChunk extends PointEncoding {
  readonly positions: OwnedBuffer;
  readonly attributes: OwnedBuffer | undefined;
  /** Skipped records included. */
  readonly records: number;
  readonly firstRecord: number;
  /** Holds the chunk's points, in stored units. */
  readonly storedBounds: Box | null;
  /** In place of NaN, the x of a skipped record among integers. */
  readonly skipMark?: number;
  /** Multiplies stored colours to span 0 to 65535. */
  readonly colorScale: number;
  readonly info: PointInfo;
  /** Where the same records can be read again, with their other attributes, and the number there of the first. */
  readonly origin?: { readonly source: PointSource; readonly first: number };
  /** The records that the file withholds, counted from the chunk's first. */
  readonly hidden?: readonly Uint32Array[];
  readonly hasWideClasses?: boolean;
  readonly hasGaps?: boolean;
}

export interface CloudParts {
  readonly chunks: readonly PointChunk[];
  readonly sources: readonly PointInfo[];
  /** One for each of `sources`. */
  readonly origins?: readonly PointSource[];
  readonly skipped: number;
  readonly withHidden?: PointCloud;
}

export function toWorld({ scale, offset }: PointEncoding, stored: number, axis: Axis): number {
  return stored * scale[axis] + offset[axis];
}

export function boundsOfChunk(chunk: PointEncoding & Pick<PointChunk, 'storedBounds'>): Box | null {
  if (!chunk.storedBounds) return null;
  const { min, max } = chunk.storedBounds;
  // A negative scale swaps the ends.
  const corners = [min, max].map((corner) => vec3((axis) => toWorld(chunk, corner[axis], axis)));
  return unionOfBoxes(corners.map((corner) => ({ min: corner, max: corner })));
}

/** Points on the GPU, in the order of their sources. It never changes. */
export class PointCloud implements CloudParts, Disposable {
  readonly chunks: readonly PointChunk[];
  readonly sources: readonly PointInfo[];
  readonly origins: readonly PointSource[];
  /** Records that are not points: non-finite, flagged invalid, withheld, or filtered out. */
  readonly skipped: number;
  /** Where files withhold points: the same cloud with them, since they stay in a file of points. */
  readonly withHidden: PointCloud | undefined;
  readonly firstRecord: number;
  readonly records: number;
  /** Exact, in world units. */
  readonly bounds: Box | null;

  /** Takes handles of its own to the buffers, and numbers the records from `firstRecord`. */
  constructor({ chunks, sources, origins, skipped, withHidden }: CloudParts, firstRecord = 0) {
    let records = 0;
    this.chunks = chunks.map((chunk) => {
      const buffers = { positions: chunk.positions.share(), attributes: chunk.attributes?.share() };
      records += chunk.records;
      return { ...chunk, ...buffers, firstRecord: firstRecord + records - chunk.records };
    });
    this.records = records;
    this.sources = sources;
    this.origins = origins ?? sources.map((info) => ({ info, async *batches() {} }));
    this.skipped = skipped;
    this.withHidden = withHidden?.share();
    this.firstRecord = firstRecord;
    this.bounds = unionOfBoxes(chunks.map(boundsOfChunk));
  }

  /** One cloud of several, without copying points. Record numbers run on across them. */
  static join(clouds: readonly PointCloud[]): PointCloud {
    const hides = clouds.some(({ withHidden }) => withHidden);
    using withHidden = hides ? PointCloud.join(clouds.map((cloud) => cloud.withHidden ?? cloud)) : undefined;
    return new PointCloud({
      withHidden,
      origins: clouds.flatMap((cloud) => cloud.origins),
      chunks: clouds.flatMap((cloud) => cloud.chunks),
      sources: clouds.flatMap((cloud) => cloud.sources),
      skipped: clouds.reduce((total, cloud) => total + cloud.skipped, 0),
    });
  }

  get pointCount(): number {
    return this.records - this.skipped;
  }

  /** How many of the skipped records are withheld points or invisible splats. */
  get hiddenCount(): number {
    return this.skipped - (this.withHidden ?? this).skipped;
  }

  share(): PointCloud {
    return new PointCloud(this, this.firstRecord);
  }

  [Symbol.dispose](): void {
    for (const { positions, attributes } of this.chunks) [positions, attributes].forEach(dispose);
    dispose(this.withHidden);
  }
}
