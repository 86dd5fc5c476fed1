import { dispose } from '../base/disposable';

/** A GPU buffer and the bookkeeping that its handles share. */
export interface Allocation {
  readonly id: number;
  readonly raw: GPUBuffer;
  /** Of a slice, which is only read: the buffer that it is part of, and where in that it starts. */
  readonly slice?: { readonly whole: OwnedBuffer; readonly offset: number };
  /** The number of the submission being recorded when it was allocated, and of the last one to use it. */
  readonly allocatedIn: number;
  usedIn: number;
  handles: number;
  readonly release: (allocation: Allocation) => void;
}

/** What follows the first `partBytes` of an array that is too long for one binding. All but the last part are that long. */
export interface Overflow {
  readonly partBytes: number;
  readonly parts: readonly OwnedBuffer[];
}

/** The bytes of a range that lie in one GPU buffer, `done` bytes into the range. */
export interface Piece {
  readonly allocation: Allocation;
  readonly offset: number;
  readonly size: number;
  readonly done: number;
}

/** One owner's hold on a GPU buffer, or on several that act as one. The memory is freed with its last handle. */
export class OwnedBuffer implements Disposable {
  readonly overflow: Overflow | undefined;
  private disposed = false;

  /** Takes handles of its own to as much of the overflow as `size` reaches. */
  constructor(
    private readonly shared: Allocation,
    /** The bytes asked for. The buffer may be longer, so kernels take counts as parameters, not from `arrayLength`. */
    readonly size: number,
    overflow?: Overflow,
  ) {
    shared.handles++;
    if (!overflow || size <= overflow.partBytes) return;
    const { partBytes, parts } = overflow;
    this.overflow = { partBytes, parts: parts.slice(0, Math.ceil(size / partBytes) - 1).map((part) => part.share()) };
  }

  get allocation(): Allocation {
    if (this.disposed) throw new Error('A GPU buffer was used after it was disposed');
    return this.shared;
  }

  /** Where it starts in the GPU's buffer. */
  get start(): number {
    return this.allocation.slice?.offset ?? 0;
  }

  /** A second handle, for an owner whose life may outlast this one's. It may be to the first bytes only. */
  share(size = this.size): OwnedBuffer {
    return new OwnedBuffer(this.allocation, size, this.overflow);
  }

  allocationOf(part: number): Allocation {
    return (this.overflow && part > 0 ? this.overflow.parts[part - 1] : this).allocation;
  }

  piecesOf(offset = 0, size = this.size - offset): Piece[] {
    if (!this.overflow) return [{ allocation: this.allocation, offset: this.start + offset, size, done: 0 }];
    const { partBytes } = this.overflow;
    const pieces: Piece[] = [];
    for (let done = 0; done < size; done += pieces[pieces.length - 1].size) {
      const within = (offset + done) % partBytes;
      const allocation = this.allocationOf((offset + done - within) / partBytes);
      pieces.push({ allocation, offset: within, size: Math.min(partBytes - within, size - done), done });
    }
    return pieces;
  }

  [Symbol.dispose](): void {
    if (this.disposed) return;
    this.disposed = true;
    this.overflow?.parts.forEach(dispose);
    if (--this.shared.handles === 0) this.shared.release(this.shared);
  }
}
