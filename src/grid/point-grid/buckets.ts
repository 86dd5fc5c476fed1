import shader from '../../../shaders/point-grid/count.wgsl';
import '../../base/disposable';
import { InputError } from '../../base/errors';
import { formatCount } from '../../base/format';
import type { OwnedBuffer } from '../../gpu/buffer';
import type { Gpu } from '../../gpu/gpu';
import { exclusiveScan } from '../../gpu/scan';
import type { StructValue } from '../../gpu/shader';
import type { Grid } from '../grid';
import type { PointChunk, PointCloud } from '../points/cloud';
import { eachChunk } from '../points/each-chunk';

/** A leaf numbers its points in 16 bits. */
export const MAX_LEAF_POINTS = 65_535;
/** The constants of the same names in shaders/point-grid. */
export const SMALL_BUCKET = 64;
const UNREPORTED_BUCKET = 16;

/** The top bit of a record number marks the start of a bucket. */
const MAX_RECORDS = 2 ** 31;
const POINTS_PER_BUCKET = 4;
const REPORT_HEADER_BYTES = 12;

/** Where each point goes, but for the order inside its bucket. See shaders/point-grid/buckets.wgsl. */
export interface Buckets extends Disposable {
  readonly uniform: StructValue;
  /** The points before each bucket, and then all of them. */
  readonly starts: OwnedBuffer;
  /** For each record of a chunk, its bucket and its turn. */
  readonly places: ReadonlyMap<PointChunk, OwnedBuffer>;
  /** Lists the `largeCount` buckets that hold more than `SMALL_BUCKET` points. */
  readonly report: OwnedBuffer;
  readonly largeCount: number;
  /** No bucket holds more points. */
  readonly bound: number;
  /** The points whose voxel is in the grid. */
  readonly points: number;
  /** The points of the fullest leaf if they are more than `MAX_LEAF_POINTS`, and otherwise 0. */
  readonly overflow: number;
}

/** The caller keeps the cloud alive for as long as it uses `places`. */
export async function countBuckets(gpu: Gpu, { topology, lattice }: Grid, cloud: PointCloud): Promise<Buckets> {
  const firstRecord = cloud.chunks[0]?.firstRecord ?? 0;
  if (firstRecord + cloud.records > MAX_RECORDS) {
    throw new InputError(`A point grid takes up to ${formatCount(MAX_RECORDS)} records. Split the input.`);
  }
  const { voxelCount, leafCount } = topology;
  const affordable = Math.min(cloud.records / POINTS_PER_BUCKET, gpu.maxBufferBytes / 4 - 1);
  const slices = Math.max(Math.floor(affordable / Math.max(voxelCount, 1)), 1);
  const buckets = { slices, sliceRecords: Math.ceil(cloud.records / slices), firstRecord, leafCount };
  const tableWords = voxelCount * slices + 1;

  using stack = new DisposableStack();
  const starts = stack.use(gpu.zeroed(tableWords * 4));
  const report = stack.use(gpu.allocate(REPORT_HEADER_BYTES + Math.ceil(cloud.records / SMALL_BUCKET + 1) * 4));
  gpu.clear(report, 0, REPORT_HEADER_BYTES);
  const shared = { ...topology.bind('grid'), buckets, counts: starts, starts, report };
  const placesByChunk = new Map<PointChunk, OwnedBuffer>();
  eachChunk(gpu, cloud, lattice, (chunk, resources, constants) => {
    const places = stack.use(gpu.allocate(chunk.records * 8));
    placesByChunk.set(chunk, places);
    gpu.forEach(shader, 'countPoints', chunk.records, { ...shared, ...resources, places }, constants);
  });
  using total = exclusiveScan(gpu, starts, tableWords);
  if (cloud.pointCount > MAX_LEAF_POINTS) gpu.forEach(shader, 'checkLeaves', leafCount, shared);

  const header = { buffer: report, size: REPORT_HEADER_BYTES };
  const [overflow, bound, largeCount, points] = new Uint32Array(await gpu.read(header, total));
  const owner = stack.move();
  return {
    uniform: buckets,
    starts,
    places: placesByChunk,
    report,
    largeCount,
    bound: Math.max(bound, UNREPORTED_BUCKET),
    points,
    overflow,
    [Symbol.dispose]: () => owner.dispose(),
  };
}
