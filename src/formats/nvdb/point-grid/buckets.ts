import shader from '../../../../shaders/formats/nvdb/point-grid/count.wgsl';
import { dispose } from '../../../base/disposable';
import { InputError } from '../../../base/errors';
import { formatCount } from '../../../base/format';
import type { OwnedBuffer } from '../../../gpu/buffer';
import type { Gpu } from '../../../gpu/gpu';
import { exclusiveScan } from '../../../gpu/scan';
import type { PointChunk } from '../../../ops/points/cloud';
import type { Grid } from '../../../tree/grid';
import { LEAF_VOXELS } from '../structs';
import type { RegroupedCloud } from './regrouped';

/** A leaf numbers its points in 16 bits. */
export const MAX_LEAF_POINTS = 65_535;
/** The constants of the same names in shaders/point-grid. */
export const SMALL_BUCKET = 64;
const UNREPORTED_BUCKET = 16;

/** The top bit of a record number marks the start of a bucket. */
const MAX_RECORDS = 2 ** 31;
const POINTS_PER_BUCKET = 4;
const REPORT_HEADER_BYTES = 12;

export interface BucketTally {
  /** The points whose voxel is in the grid. */
  readonly points: number;
  /** No bucket holds more points. */
  readonly bound: number;
  /** The buckets that hold more than `SMALL_BUCKET` points. */
  readonly largeCount: number;
  /** The points of the fullest leaf if they are more than `MAX_LEAF_POINTS`, and otherwise 0. */
  readonly overflow: number;
}

/**
 * Where each point goes, but for the order inside its bucket. See shaders/formats/nvdb/point-grid/buckets.wgsl. The caller keeps
 * the grid and the cloud alive for as long as it uses this.
 */
export class Buckets implements Disposable {
  readonly uniform: { slices: number; sliceRecords: number; firstRecord: number; leafCount: number };
  /** The points before each bucket, and then all of them. */
  readonly starts: OwnedBuffer;
  /** For each record of a chunk, its bucket and its turn. */
  readonly places = new Map<PointChunk, OwnedBuffer>();
  /** Lists the large buckets. */
  readonly report: OwnedBuffer;
  private readonly total: OwnedBuffer;
  private readonly resources;
  private readonly owned: OwnedBuffer[] = [];

  constructor(
    private readonly gpu: Gpu,
    { topology, lattice }: Grid,
    private readonly points: RegroupedCloud,
  ) {
    const { cloud } = points;
    const firstRecord = cloud.chunks[0]?.firstRecord ?? 0;
    if (firstRecord + cloud.records > MAX_RECORDS) {
      throw new InputError(`A point grid takes up to ${formatCount(MAX_RECORDS)} records. Split the input.`);
    }
    const { voxelCount, leafCount } = topology;
    const affordable = Math.min(cloud.records / POINTS_PER_BUCKET, gpu.maxBufferBytes / 4 - 1);
    const slices = Math.max(Math.floor(affordable / Math.max(voxelCount, 1)), 1);
    this.uniform = { slices, sliceRecords: Math.ceil(cloud.records / slices), firstRecord, leafCount };
    const tableWords = voxelCount * slices + 1;
    try {
      const starts = (this.starts = this.own(gpu.zeroed(tableWords * 4)));
      const report = (this.report = this.own(
        gpu.zeroed(REPORT_HEADER_BYTES + Math.ceil(cloud.records / SMALL_BUCKET + 1) * 4),
      ));
      this.resources = { ...topology.bind('grid'), buckets: this.uniform, counts: starts, starts, report };
      points.eachChunk(lattice, (chunk, resources, constants) => {
        const places = this.own(gpu.allocate(chunk.records * 8));
        this.places.set(chunk, places);
        gpu.forEach(shader, 'countPoints', chunk.records, { ...this.resources, ...resources, places }, constants);
      });
      this.total = this.own(exclusiveScan(gpu, starts, tableWords));
    } catch (error) {
      this[Symbol.dispose]();
      throw error;
    }
  }

  /** Leaves are checked only if their buckets could hold too many points, which is rare with few points a voxel. */
  async tally(bound = UNREPORTED_BUCKET): Promise<BucketTally> {
    const { gpu, uniform } = this;
    const mayOverflow = (perBucket: number) =>
      Math.min(this.points.cloud.pointCount, perBucket * uniform.slices * LEAF_VOXELS) > MAX_LEAF_POINTS;
    if (mayOverflow(bound)) gpu.forEach(shader, 'checkLeaves', uniform.leafCount, this.resources);
    const header = { buffer: this.report, size: REPORT_HEADER_BYTES };
    const [overflow, reported, largeCount, points] = new Uint32Array(await gpu.read(header, this.total));
    if (mayOverflow(reported) && !mayOverflow(bound)) return this.tally(reported);
    return { points, bound: Math.max(reported, bound), largeCount, overflow };
  }

  [Symbol.dispose](): void {
    this.owned.forEach(dispose);
  }

  private own(buffer: OwnedBuffer): OwnedBuffer {
    this.owned.push(buffer);
    return buffer;
  }
}
