import { hastened } from '#hasten';
import { touchPages } from '#pages';
import { GROUP, GROUPS_PER_ROW } from '../../shaders/gpu/dispatch.wgsl';
import { asBytes } from '../base/binary';
import { alignUp } from '../base/bytes';
import { dispose } from '../base/disposable';
import { CapacityError } from '../base/errors';
import { formatBytes } from '../base/format';
import { type BudgetAllocator, largestBinding } from './allocators';
import { type Allocation, OwnedBuffer } from './buffer';
import { CommandStream } from './commands';
import { Faults } from './faults';
import { type Constants, KernelCache, type KernelName } from './kernel';
import type { Bound, KernelTable, Resources, Shader } from './shader';
import { SpanningShaders } from './spanning';
import { StagingPool } from './staging';

const UPLOAD_BYTES = 2 ** 24;
const UPLOADS_IN_FLIGHT = 4;
const READ_BYTES = 2 ** 24;
const READS_IN_FLIGHT = 6;
/** Smaller buffers are many and seldom fail. One that does still fails the submission that uses it. */
const WATCHED_BYTES = 2 ** 20;

export interface BufferRange {
  readonly buffer: OwnedBuffer;
  readonly offset?: number;
  readonly size?: number;
}

/**
 * How many threads or workgroups, and about the most steps that each takes. A bare count means one step a thread. Where
 * only a few take that many, `total` bounds the steps of all, which keeps small work in one submission.
 */
export type Work = number | { readonly count: number; readonly steps: number; readonly total?: number };

/** Leaves out the workgroups before `first`. */
type LaterGroups = Exclude<Work, number> & { readonly first: number };

/** Sixteen sizes to each doubling, so that a slider's slightly different requests find pooled buffers. */
function sizeClass(size: number): number {
  return alignUp(Math.max(size, 256), Math.max(256, 1 << Math.max(0, 27 - Math.clz32(size))));
}

/**
 * A device with one ordered stream of work. Every call takes effect in the order it was made; work is submitted when
 * someone reads or flushes. A buffer may be disposed as soon as its last use has been recorded.
 */
export class Gpu implements Disposable {
  /** The most bytes that one buffer may hold. */
  readonly maxBufferBytes: number;
  /** The length of each buffer of an array that spans several. */
  partBytes: number;
  readonly commands: CommandStream;
  /** Set while a drag is being built. See `AllocationHints`. */
  isPassing = false;
  /** Made with the first array that spans buffers. Until then, no dispatch need look for one. */
  private spanning: SpanningShaders | undefined;
  private readonly faults: Faults;
  private readonly uploads: StagingPool;
  private readonly readbacks: StagingPool;
  private readonly uploading = new Set<Promise<void>>();
  private awaitingSubmit: Allocation[] = [];
  private lateFlush: ReturnType<typeof setTimeout> | undefined;
  private lastFaultIn = 0;
  /** What `commands.queued` was when the last wait to have ended began. */
  private finished = 0;

  constructor(
    readonly device: GPUDevice,
    private readonly allocator: BudgetAllocator,
    readonly kernels = new KernelCache(device),
  ) {
    this.partBytes = this.maxBufferBytes = largestBinding(device);
    this.uploads = new StagingPool(device, 'upload');
    this.readbacks = new StagingPool(device, 'readback');
    this.faults = new Faults(device, () => {
      this.lastFaultIn = this.commands.submission;
      allocator.trim();
    });
    this.commands = new CommandStream(device, this.faults, () => {
      for (const allocation of this.awaitingSubmit.splice(0)) this.free(allocation);
    });
  }

  /** A buffer whose contents may be anything. */
  allocate(size: number): OwnedBuffer {
    if (size > this.maxBufferBytes) {
      const limit = `this GPU allows ${formatBytes(this.maxBufferBytes)}`;
      throw new CapacityError(`This needs a buffer of ${formatBytes(size)}, and ${limit}.`, size / this.maxBufferBytes);
    }
    const raw = this.allocateRaw(Math.min(sizeClass(size), this.maxBufferBytes));
    const id = this.commands.idOf(raw);
    return new OwnedBuffer(
      { id, raw, allocatedIn: this.commands.submission, usedIn: 0, handles: 0, release: this.release },
      size,
    );
  }

  /** Like `allocate`, in as many buffers as it takes. Kernels must declare it as an array of numbers or vectors. */
  allocateSpanning(size: number): OwnedBuffer {
    const { partBytes } = this;
    if (size <= partBytes) return this.allocate(size);
    this.spanning ??= new SpanningShaders(this.device);
    using stack = new DisposableStack();
    const [first, ...parts] = Array.from({ length: Math.ceil(size / partBytes) }, (_, part) =>
      stack.use(this.allocate(Math.min(partBytes, size - part * partBytes))),
    );
    return new OwnedBuffer(first.allocation, size, { partBytes, parts });
  }

  /** Whether this much may be taken to save time: a small part of what the budget has left. */
  hasRoomFor(size: number): boolean {
    return size <= Math.min(this.maxBufferBytes, (this.allocator.budgetBytes - this.allocator.liveBytes) / 8);
  }

  zeroed(size: number): OwnedBuffer {
    const buffer = this.allocate(size);
    this.clear(buffer);
    return buffer;
  }

  /** A new buffer that holds `data`, whose length must be a multiple of 4 bytes. For bulk data see `upload`. */
  holding(data: ArrayBufferView): OwnedBuffer {
    const buffer = this.allocate(data.byteLength);
    this.write(buffer, 0, data);
    return buffer;
  }

  clear(buffer: OwnedBuffer, offset = 0, size = alignUp(buffer.size, 4) - offset): void {
    for (const piece of buffer.piecesOf(offset, size)) this.commands.clear(piece);
  }

  copy(from: BufferRange, to: OwnedBuffer, offset = 0): void {
    for (const piece of to.piecesOf(offset, sizeOf(from))) {
      const part = { buffer: from.buffer, offset: (from.offset ?? 0) + piece.done, size: piece.size };
      this.copyOut(part, this.commands.use(piece), piece.offset);
    }
  }

  write(buffer: OwnedBuffer, offset: number, data: ArrayBufferView): void {
    for (const piece of buffer.piecesOf(offset, data.byteLength)) this.commands.write(piece, data);
  }

  /** Like `write`, through mapped memory, which is several times faster for bulk data and waits when the GPU lags. */
  async upload(buffer: OwnedBuffer, offset: number, data: ArrayBufferView): Promise<void> {
    for (let done = 0; done < data.byteLength; done += UPLOAD_BYTES) {
      while (this.uploading.size >= UPLOADS_IN_FLIGHT) await hastened(this.device, Promise.race(this.uploading));
      const size = Math.min(UPLOAD_BYTES, data.byteLength - done);
      const targets = buffer.piecesOf(offset + done, size);
      const staging = this.uploads.take(size);
      try {
        new Uint8Array(staging.getMappedRange(0, size)).set(new Uint8Array(data.buffer, data.byteOffset + done, size));
      } catch (error) {
        // Losing the device unmaps its buffers, and a wait reports that by name.
        staging.destroy();
        await this.faults.guard(this.drained());
        throw error;
      }
      staging.unmap();
      for (const to of targets)
        this.commands.transfers().copyBufferToBuffer(staging, to.done, this.commands.use(to), to.offset, to.size);
      this.flush();
      const remapped: Promise<void> = staging
        .mapAsync(GPUMapMode.WRITE)
        // A failure here is a lost device, which the next read reports.
        .then(
          () => this.uploads.giveBack(staging),
          () => staging.destroy(),
        )
        .finally(() => this.uploading.delete(remapped));
      this.uploading.add(remapped);
    }
  }

  /**
   * Runs workgroups: a count, which the kernel turns into an index with `groupIndex` and must check against its own
   * limit, or a width and a height. A count is spread over as many submissions as its steps need.
   */
  run<Kernels extends KernelTable, Entry extends keyof Kernels & string>(
    shader: Shader<Kernels>,
    entry: Entry,
    groups: Work | LaterGroups | readonly [number, number],
    resources: NoInfer<Bound<Kernels[Entry]>>,
    constants: Constants = {},
  ): void {
    const isArea = typeof groups !== 'number' && 'length' in groups;
    if (isArea ? groups[0] <= 0 || groups[1] <= 0 : (typeof groups === 'number' ? groups : groups.count) <= 0) return;
    const bound = resources as Resources;
    const kernel = this.kernels.get(this.spanning?.suiting(shader, entry, bound) ?? shader, entry, constants);
    if (isArea) return this.commands.dispatch(kernel, bound, groups[0], groups[1], 0, 0);
    const { count, steps, total = Infinity } = typeof groups === 'number' ? { count: groups, steps: GROUP } : groups;
    const perSlice = total <= this.commands.stepsPerSubmission ? count : this.commands.groupsPerSubmission(steps);
    for (let first = (groups as LaterGroups).first ?? 0; first < count; first += perSlice) {
      const size = Math.min(perSlice, count - first);
      const rows = Math.ceil(size / GROUPS_PER_ROW);
      this.commands.dispatch(kernel, bound, Math.min(size, GROUPS_PER_ROW), rows, Math.min(size * steps, total), first);
    }
  }

  /** Runs at least `threads` threads of a kernel with `@workgroup_size(GROUP)`, which numbers them with `threadIndex`. */
  forEach<Kernels extends KernelTable, Entry extends keyof Kernels & string>(
    shader: Shader<Kernels>,
    entry: Entry,
    threads: Work,
    resources: NoInfer<Bound<Kernels[Entry]>>,
    constants?: Constants,
  ): void {
    const { count, steps, total } = typeof threads === 'number' ? { count: threads, steps: 1 } : threads;
    this.run(shader, entry, { count: Math.ceil(count / GROUP), steps: steps * GROUP, total }, resources, constants);
  }

  /** Compiles kernels side by side, off the GPU's queue. Whatever is wrong with one shows when it is first run. */
  async compileAhead(kernels: readonly KernelName[]): Promise<void> {
    await Promise.allSettled(kernels.map((name) => this.kernels.get(...name).compileAhead()));
  }

  /** Reads ranges back in one round trip, joined end to end. Offsets and sizes are multiples of 4. */
  read(...ranges: (OwnedBuffer | BufferRange)[]): Promise<ArrayBuffer> {
    return this.mapped(ranges, (bytes) => bytes.slice(0));
  }

  /** Fills a new `target` from the start of a buffer of any size, with each piece copied while the next is on its way. */
  async readInto(shared: OwnedBuffer, target: ArrayBufferView): Promise<void> {
    using buffer = shared.share();
    const bytes = asBytes(target);
    const piece = (offset: number) => {
      const part = bytes.subarray(offset, offset + READ_BYTES);
      const copy = (mapped: ArrayBuffer) => part.set(new Uint8Array(mapped));
      return this.mapped([{ buffer, offset, size: part.length }], copy, touchPages(part));
    };
    for (let offset = 0; offset < bytes.length; offset += READS_IN_FLIGHT * READ_BYTES) {
      const offsets = Array.from({ length: READS_IN_FLIGHT }, (_, turn) => offset + turn * READ_BYTES);
      const outcomes = await Promise.allSettled(offsets.filter((at) => at < bytes.length).map(piece));
      for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
    }
  }

  /** Like `read` for one whole buffer, and quicker where that is large. */
  async readBytes(buffer: OwnedBuffer): Promise<Uint8Array<ArrayBuffer>> {
    const bytes = new Uint8Array(buffer.size);
    await this.readInto(buffer, bytes);
    return bytes;
  }

  /** @param use Gets the bytes while they are mapped, and once `ready` has resolved. */
  private async mapped<Result>(
    ranges: readonly (OwnedBuffer | BufferRange)[],
    use: (bytes: ArrayBuffer) => Result,
    ready?: Promise<void>,
  ): Promise<Result> {
    const parts = ranges.map((range) => (range instanceof OwnedBuffer ? { buffer: range } : range));
    const size = parts.reduce((total, part) => total + sizeOf(part), 0);
    const staging = this.readbacks.take(size);
    try {
      parts.reduce((offset, part) => offset + this.copyOut(part, staging, offset), 0);
      this.flush();
      const waited = this.waitFor(staging.mapAsync(GPUMapMode.READ, 0, size));
      const mapped: Promise<unknown> = ready ? Promise.all([waited, ready]) : waited;
      // Losing the device also unmaps what was mapped.
      const result = await this.faults.guard(mapped.then(() => use(staging.getMappedRange(0, size))));
      staging.unmap();
      this.readbacks.giveBack(staging);
      return result;
    } catch (error) {
      staging.destroy();
      throw error;
    }
  }

  flush(): void {
    this.commands.submit();
  }

  /** Whether all work so far is known to have run, as it is after a readback. */
  get isIdle(): boolean {
    return !this.commands.isRecording && this.finished === this.commands.queued;
  }

  /** Waits until all work so far has run, and throws if any of it failed. */
  async idle(past = this.faults.past): Promise<void> {
    await this.faults.guard(this.isIdle ? Promise.resolve() : this.drained(), past);
  }

  /** Waits for the whole queue, others' work too, and leaves a fault for whoever waits on the work that it spoiled. */
  drained(): Promise<undefined> {
    this.flush();
    return this.waitFor(this.device.queue.onSubmittedWorkDone());
  }

  /**
   * What `make` gives, once the GPU has finished it. A fault drops a whole submission, whoever recorded it, so any
   * fault meanwhile fails this too, even one that somebody else's readback has been told of.
   */
  async confirmed<Result>(make: () => Promise<Result>): Promise<Result> {
    const { past } = this.faults;
    const result = await make();
    try {
      await this.idle(past);
      return result;
    } catch (error) {
      (result as Partial<Disposable> | undefined)?.[Symbol.dispose]?.();
      throw error;
    }
  }

  [Symbol.dispose](): void {
    this.flush();
    clearTimeout(this.lateFlush);
    [this.commands, this.uploads, this.readbacks, this.faults].forEach(dispose);
    this.allocator.trim();
  }

  private allocateRaw(size: number): GPUBuffer {
    const hints = { isPassing: this.isPassing, watch: size < WATCHED_BYTES ? undefined : this.watchMemory };
    try {
      return this.allocator.allocate(size, hints);
    } catch (error) {
      if (!(error instanceof CapacityError) || this.awaitingSubmit.length === 0) throw error;
      // Buffers that have been disposed count against a budget until the work that uses them is submitted.
      this.flush();
      return this.allocator.allocate(size, hints);
    }
  }

  private readonly watchMemory = (create: () => GPUBuffer) => this.faults.watch('out-of-memory', create);

  /** For a promise that resolves once everything queued so far has run. */
  private async waitFor(done: Promise<undefined>): Promise<undefined> {
    const { queued } = this.commands;
    await hastened(this.device, done);
    this.finished = Math.max(this.finished, queued);
  }

  private copyOut(from: BufferRange, to: GPUBuffer, offset: number): number {
    const size = sizeOf(from);
    for (const piece of from.buffer.piecesOf(from.offset, size)) {
      const source = this.commands.use(piece);
      this.commands.transfers().copyBufferToBuffer(source, piece.offset, to, offset + piece.done, piece.size);
    }
    return size;
  }

  private readonly release = (allocation: Allocation): void => {
    if (!this.commands.isPending(allocation)) return this.free(allocation);
    this.awaitingSubmit.push(allocation);
    this.lateFlush ??= setTimeout(() => {
      this.lateFlush = undefined;
      this.flush();
    });
  };

  private free(allocation: Allocation): void {
    this.allocator.free(allocation.raw);
    // A buffer from before a fault may be one that failed to allocate, and a pool must not hand that out again.
    if (allocation.allocatedIn <= this.lastFaultIn) this.allocator.trim();
  }
}

function sizeOf({ buffer, offset = 0, size = alignUp(buffer.size, 4) - offset }: BufferRange): number {
  return size;
}
