import { alignUp } from '../../base/bytes';
import { dispose } from '../../base/disposable';
import { doneWith } from '../../base/received';
import { unionOfBoxes, ZERO } from '../../base/vec3';
import type { Gpu } from '../../gpu/gpu';
import {
  ATTRIBUTE_WORDS,
  type Coordinates,
  type PointBatch,
  type PointSource,
  type ReadOptions,
} from '../../model/points';
import { type PointChunk, PointCloud, type PointEncoding } from './cloud';
import { withoutHidden } from './without';

export interface LoadOptions extends ReadOptions {
  /** The most records in one GPU buffer. Results do not depend on it. */
  readonly chunkRecords?: number;
  /** Called as the cloud grows. `snapshot` gives what has arrived, as a cloud for the caller to dispose. */
  readonly onGrow?: (snapshot: () => PointCloud) => void;
}

const CHUNK_RECORDS = 2 ** 25;
const ATTRIBUTE_BYTES = ATTRIBUTE_WORDS * 4;

export function encodingOf(coordinates: Coordinates): PointEncoding {
  const { scale, offset } = coordinates.format === 'i32' ? coordinates : { scale: [1, 1, 1] as const, offset: ZERO };
  return { format: coordinates.format, scale, offset };
}

function keyOf({ format, scale, offset }: PointEncoding, attributes: unknown): string {
  return [format, scale, offset, Boolean(attributes)].join();
}

/** Packs the batches of one source into a few large buffers, because each buffer costs a dispatch in every pass. */
export class CloudLoader implements Disposable {
  private readonly chunks: PointChunk[] = [];
  private room = 0;
  private records = 0;
  private skipped = 0;
  private eightBitColor = true;

  constructor(
    private readonly gpu: Gpu,
    private readonly source: PointSource,
    private readonly chunkRecords = CHUNK_RECORDS,
    /** How many of the source's records come before those that this is given. */
    private readonly firstInSource = 0,
  ) {}

  async append(batch: PointBatch): Promise<void> {
    const { coordinates, attributes } = batch;
    const last = this.chunks.at(-1);
    if (last && keyOf(last, last.attributes) !== keyOf(encodingOf(coordinates), attributes)) this.room = 0;
    this.eightBitColor &&= batch.mayBeEightBitColor === true;
    for (let done = 0; done < batch.records;) {
      if (this.room === 0) this.addChunk(batch, batch.records - done);
      const chunk = this.chunks[this.chunks.length - 1];
      const end = Math.min(batch.records, done + this.room);
      const { xyz } = coordinates;
      await this.gpu.upload(
        chunk.positions,
        chunk.records * 3 * xyz.BYTES_PER_ELEMENT,
        xyz.subarray(done * 3, end * 3),
      );
      if (chunk.attributes && attributes) {
        const words = attributes.subarray(done * ATTRIBUTE_WORDS, end * ATTRIBUTE_WORDS);
        await this.gpu.upload(chunk.attributes, chunk.records * ATTRIBUTE_BYTES, words);
      }
      const storedBounds = unionOfBoxes([chunk.storedBounds, batch.storedBounds]);
      const hidden = batch.hidden?.filter((at) => at >= done && at < end).map((at) => at - done + chunk.records);
      this.chunks[this.chunks.length - 1] = {
        ...chunk,
        records: chunk.records + end - done,
        storedBounds,
        hidden: hidden?.length ? [...(chunk.hidden ?? []), hidden] : chunk.hidden,
        hasWideClasses: chunk.hasWideClasses || batch.hasWideClasses,
        hasGaps: chunk.hasGaps || batch.hasGaps,
      };
      this.room -= end - done;
      this.records += end - done;
      done = end;
    }
    this.skipped += batch.skipped;
    if (this.source.batches.keepsNone) [coordinates.xyz, attributes].forEach(doneWith);
  }

  snapshot(firstRecord = 0): PointCloud {
    const colorScale = this.eightBitColor ? 257 : 1;
    const chunks = this.chunks.map((chunk) => ({ ...chunk, colorScale }));
    const { source, skipped } = this;
    return new PointCloud({ chunks, sources: [source.info], origins: [source], skipped }, firstRecord);
  }

  [Symbol.dispose](): void {
    for (const { positions, attributes } of this.chunks) [positions, attributes].forEach(dispose);
  }

  private addChunk(batch: PointBatch, waiting: number): void {
    const { gpu, source } = this;
    const { info } = source;
    const pointBytes = 3 * batch.coordinates.xyz.BYTES_PER_ELEMENT;
    // Without a count from the header, growing by half wastes little and still gives few chunks.
    const expected = info.records === undefined ? Math.ceil(this.records / 2) : info.records - this.records;
    const fitting = Math.floor(gpu.maxBufferBytes / pointBytes / 4) * 4;
    const capacity = Math.min(Math.max(expected, waiting), this.chunkRecords, fitting);
    // Kernels load four points at a time.
    using positions = gpu.allocate(alignUp(capacity, 4) * pointBytes);
    const attributes = batch.attributes && gpu.allocate(capacity * ATTRIBUTE_BYTES);
    const origin = { source, first: this.firstInSource + this.records };
    const empty = { origin, records: 0, firstRecord: 0, storedBounds: null, colorScale: 1 };
    this.chunks.push({ ...encodingOf(batch.coordinates), ...empty, positions: positions.share(), attributes, info });
    this.room = capacity;
  }
}

export async function loadPoints(gpu: Gpu, source: PointSource, options: LoadOptions = {}): Promise<PointCloud> {
  const { signal, onProgress, onGrow, chunkRecords } = options;
  using loader = new CloudLoader(gpu, source, chunkRecords);
  using cloud = await gpu.confirmed(async () => {
    for await (const batch of source.batches({ signal, onProgress })) {
      signal?.throwIfAborted();
      await loader.append(batch);
      onGrow?.(() => loader.snapshot());
    }
    using all = loader.snapshot();
    return await withoutHidden(gpu, all, options);
  });
  signal?.throwIfAborted();
  return cloud.share();
}
