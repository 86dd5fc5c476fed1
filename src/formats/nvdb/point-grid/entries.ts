import payload from '../../../../shaders/formats/nvdb/point-grid/payload.wgsl';
import scatter from '../../../../shaders/formats/nvdb/point-grid/scatter.wgsl';
import sort from '../../../../shaders/formats/nvdb/point-grid/sort.wgsl';
import { GROUP } from '../../../../shaders/gpu/dispatch.wgsl';
import { dispose } from '../../../base/disposable';
import type { OwnedBuffer } from '../../../gpu/buffer';
import type { Gpu } from '../../../gpu/gpu';
import type { Lattice } from '../../../model/lattice';
import type { Span } from '../image/span';
import { type Buckets, type BucketTally, MAX_LEAF_POINTS, SMALL_BUCKET } from './buckets';
import { encoderFor } from './encoder';
import { POINT_BLOCKS, POINT_ENCODINGS, type PointGridEncoding } from './encodings';
import type { RegroupedCloud } from './regrouped';

/** The constants of the same names in shaders/formats/nvdb/point-grid/payload.wgsl. */
const TILE_ENTRIES = 512;
const TILE_QUADS = 384;
const QUAD = 16;

/** One buffer of entries. It answers for the points from `start`, and also holds every bucket near its ends whole. */
interface Page {
  readonly entries: OwnedBuffer;
  readonly start: number;
  readonly first: number;
  readonly count: number;
}

export interface EntrySource {
  readonly points: RegroupedCloud;
  readonly lattice: Lattice;
  readonly buckets: Buckets;
  readonly encoding: PointGridEncoding;
  readonly pagePoints?: number;
}

/** Encoded points, bucket after bucket, from which any span of the payload can be written without the cloud. */
export class PointEntries implements Disposable {
  private pages: Page[] = [];
  private readonly pointBytes: number;
  private readonly entryWords: number;
  private readonly overlap: number;
  private readonly pagePoints: number;
  private reach = SMALL_BUCKET;

  constructor(
    private readonly gpu: Gpu,
    private readonly source: EntrySource,
  ) {
    this.pointBytes = POINT_BLOCKS[source.encoding].valueSize;
    this.entryWords = 2 ** Math.ceil(Math.log2(1 + this.pointBytes / 4));
    this.overlap = Math.min(source.buckets.uniform.sliceRecords, MAX_LEAF_POINTS) + SMALL_BUCKET;
    const fitting = gpu.maxBufferBytes / (4 * this.entryWords) - 2 * this.overlap;
    // A page of a multiple of 32 points begins on a multiple of 32 bytes, as spans do.
    this.pagePoints = Math.max(Math.floor(Math.min(fitting, source.pagePoints ?? Infinity) / 32), 1) * 32;
  }

  /** Makes room for every point of the cloud, because it runs before the buckets are tallied. */
  async scatter(): Promise<void> {
    const { gpu, overlap, pagePoints } = this;
    const { pointCount } = this.source.points.cloud;
    for (let start = 0; start < pointCount; start += pagePoints) {
      const first = Math.max(start - overlap, 0);
      const count = Math.min(start + pagePoints + overlap, pointCount) - first;
      const page = { entries: gpu.allocate(count * this.entryWords * 4), start, first, count };
      this.pages.push(page);
      this.fill(page);
    }
  }

  /** Gives up the room of points that were dropped, and sorts the large buckets. */
  finish(tally: BucketTally): void {
    const { points, bound } = tally;
    for (const { entries } of this.pages.splice(Math.ceil(points / this.pagePoints))) dispose(entries);
    this.pages = this.pages.map((page) => ({ ...page, count: Math.min(page.count, points - page.first) }));
    this.reach = Math.min(bound, SMALL_BUCKET);
    for (const page of this.pages) this.sortLargeBuckets(page, tally);
  }

  write({ window, offset, start, length }: Span): void {
    const pageBytes = this.pagePoints * this.pointBytes;
    const constants = { ENTRY_WORDS: this.entryWords, POINT_BYTES: this.pointBytes };
    // A tile's entries are its points, a part of one more at each end, and those that can move into it.
    const tileQuads = Math.min(Math.floor(((TILE_ENTRIES - 2 * this.reach - 2) * this.pointBytes) / QUAD), TILE_QUADS);
    for (const page of this.pages.slice(Math.floor(start / pageBytes), Math.ceil((start + length) / pageBytes))) {
      const pageStart = page.start * this.pointBytes;
      const from = Math.max(start, pageStart);
      const params = {
        first: (from - pageStart) / QUAD,
        count: (Math.min(start + length, pageStart + pageBytes) - from) / QUAD,
        destination: (offset + from - start) / QUAD,
        lead: page.start - page.first,
        held: page.count,
        reach: this.reach,
        tileQuads,
      };
      const tiles = { count: Math.ceil(params.count / tileQuads), steps: (TILE_ENTRIES * this.reach) / 32 };
      this.gpu.run(payload, 'writePayload', tiles, { params, entries: page.entries, window }, constants);
    }
  }

  [Symbol.dispose](): void {
    for (const { entries } of this.pages) dispose(entries);
  }

  private fill({ entries, first, count }: Page): void {
    const { points, lattice, buckets, encoding } = this.source;
    const shared = { page: { first, count }, starts: buckets.starts, pairs: entries, quads: entries };
    const sizes = { ENCODING: POINT_ENCODINGS.indexOf(encoding), ENTRY_WORDS: this.entryWords };
    const entry = this.entryWords === 2 ? 'scatterPairs' : 'scatterQuads';
    points.eachChunk(lattice, (chunk, resources, constants) => {
      const places = buckets.places.get(chunk);
      if (!places || !chunk.storedBounds) return;
      const encoder = encoderFor(chunk, chunk.storedBounds, lattice, encoding);
      const bound = { ...shared, ...resources, places, encoder };
      this.gpu.forEach(scatter, entry, chunk.records, bound, { ...constants, ...sizes });
    });
  }

  private sortLargeBuckets({ entries, first, count }: Page, { largeCount, bound }: BucketTally): void {
    const { starts, report } = this.source.buckets;
    const constants = { ENTRY_WORDS: this.entryWords, LANES: bound > 1024 ? GROUP : SMALL_BUCKET };
    const params = { pageFirst: first, pageCount: count, largeCount };
    // At worst, the large buckets hold every entry of the page between them.
    const steps = (Math.min(count / largeCount, bound) * Math.log2(bound) ** 2) / 16;
    this.gpu.run(sort, 'sortBuckets', { count: largeCount, steps }, { params, report, starts, entries }, constants);
  }
}
