import { COLUMN, PACKED_CLASS, PACKED_COLOR, PACKED_INTENSITY } from '../../../shaders/ops/points/value.wgsl';
import { dispose } from '../../base/disposable';
import type { OwnedBuffer } from '../../gpu/buffer';
import type { Gpu } from '../../gpu/gpu';
import { numberedLabels } from '../../model/point-labels';
import type { PointValue } from '../../model/point-values';
import type { Cancellable } from '../../tree/source';
import type { PointChunk } from './cloud';
import { columnsOf } from './reread';

const KINDS = { x: 0, y: 1, z: 2, intensity: PACKED_INTENSITY, class: PACKED_CLASS, color: PACKED_COLOR };

/** Which of a source's numbers to take. With `labels`, each value stands as its position among them. */
export interface ValueRequest {
  readonly value: PointValue;
  readonly labels?: readonly string[];
}

export function needsColumn(chunk: PointChunk, { value, labels }: ValueRequest): boolean {
  return value.isListed && (!value.held || labels !== undefined || (value.held === 'class' && !!chunk.hasWideClasses));
}

const columnKey = ({ firstRecord }: PointChunk, { value, labels }: ValueRequest) =>
  JSON.stringify([firstRecord, value.name, labels?.length]);

function areFinite(values: Float64Array): boolean {
  for (let i = 0; i < values.length; i++) if (!(Math.abs(values[i]) < 2 ** 128)) return false;
  return true;
}

/** Columns on the GPU, kept so that the next build from the same cloud reads no file. */
export class ColumnCache implements Disposable {
  private readonly columns = new Map<string, OwnedBuffer>();
  private readonly withGaps = new Set<string>();
  private used = new Set<string>();
  private isDisposed = false;

  /** Reads whichever of these the chunk lacks, all in one pass. The stack owns the results. */
  async load(
    gpu: Gpu,
    chunk: PointChunk,
    requests: readonly ValueRequest[],
    stack: DisposableStack,
    options: Cancellable,
  ) {
    const keyOf = (request: ValueRequest) => columnKey(chunk, request);
    const wanted = new Map(requests.filter((each) => needsColumn(chunk, each)).map((each) => [keyOf(each), each]));
    const missing = [...wanted].filter(([key]) => !this.columns.has(key));
    const buffers = new Map<string, OwnedBuffer>();
    for (const key of wanted.keys()) {
      buffers.set(key, stack.use(this.columns.get(key)?.share() ?? gpu.allocate(chunk.records * 8)));
      this.used.add(key);
    }
    const bufferOf = (request: ValueRequest) => buffers.get(keyOf(request)) ?? chunk.attributes ?? chunk.positions;
    if (missing.length > 0) {
      const numberings = missing.map(([, { labels }]) => labels && numberedLabels(labels));
      for await (const { first, content } of columnsOf(
        chunk,
        missing.map(([, { value }]) => value.name),
      )) {
        options.signal?.throwIfAborted();
        for (const [index, [key, request]] of missing.entries()) {
          const values = numberings[index]?.(content[index]) ?? content[index].values;
          if (!areFinite(values)) this.withGaps.add(key);
          await gpu.upload(bufferOf(request), first * 8, values);
        }
      }
      // A buffer that failed to allocate must not be kept.
      await gpu.idle();
    }
    for (const [key, request] of missing)
      if (!this.isDisposed && !this.columns.has(key)) this.columns.set(key, bufferOf(request).share());

    /** What a kernel that includes shaders/ops/points/value.wgsl must be run with, besides the points. */
    return (request: ValueRequest) => {
      const { held = 'class' } = request.value;
      return { valueOrigin: { kind: needsColumn(chunk, request) ? COLUMN : KINDS[held] }, stored: bufferOf(request) };
    };
  }

  /** Whether a record of the chunk may lack this value, which has been loaded. */
  hasGaps(chunk: PointChunk, request: ValueRequest): boolean {
    if (needsColumn(chunk, request)) return this.withGaps.has(columnKey(chunk, request));
    return (request.value.held === 'color' || request.value.held === 'intensity') && Boolean(chunk.hasGaps);
  }

  /** Frees the columns that nothing has asked for since the last call. */
  dropUnused(): void {
    for (const [key, buffer] of this.columns) if (!this.used.has(key) && this.columns.delete(key)) dispose(buffer);
    this.used = new Set();
  }

  [Symbol.dispose](): void {
    this.isDisposed = true;
    this.columns.forEach((buffer) => dispose(buffer));
    this.columns.clear();
  }
}

export type BindValue = Awaited<ReturnType<ColumnCache['load']>>;
