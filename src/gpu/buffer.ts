/** A GPU buffer and the bookkeeping that its handles share. */
export interface Allocation {
  readonly id: number;
  readonly raw: GPUBuffer;
  /** Of a slice, which is only read: the buffer that it is part of, and where in that it starts. */
  readonly part?: { readonly whole: OwnedBuffer; readonly offset: number };
  /** The number of the submission being recorded when it was allocated, and of the last one to use it. */
  readonly allocatedIn: number;
  usedIn: number;
  handles: number;
  readonly release: (allocation: Allocation) => void;
}

/** One owner's hold on a GPU buffer. The memory is freed when its last handle is disposed. */
export class OwnedBuffer implements Disposable {
  private disposed = false;

  constructor(
    private readonly shared: Allocation,
    /** The bytes asked for. The buffer may be longer, so kernels take counts as parameters, not from `arrayLength`. */
    readonly size: number,
  ) {
    shared.handles++;
  }

  get allocation(): Allocation {
    if (this.disposed) throw new Error('A GPU buffer was used after it was disposed');
    return this.shared;
  }

  /** Where it starts in the GPU's buffer. */
  get start(): number {
    return this.allocation.part?.offset ?? 0;
  }

  /** A second handle, for an owner whose life may outlast this one's. It may be to the first bytes only. */
  share(size = this.size): OwnedBuffer {
    return new OwnedBuffer(this.allocation, size);
  }

  [Symbol.dispose](): void {
    if (this.disposed) return;
    this.disposed = true;
    if (--this.shared.handles === 0) this.shared.release(this.shared);
  }
}
