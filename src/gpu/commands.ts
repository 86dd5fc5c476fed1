import { alignUp } from '../base/bytes';
import { type Allocation, OwnedBuffer, type Piece } from './buffer';
import type { Faults } from './faults';
import type { Kernel } from './kernel';
import { type Resources, type StructLayout, type StructValue, wordViews, writeStruct } from './shader';

const UNIFORM_BYTES = 2 ** 18;
/** The first slot stays zero. That is the `dispatchSlice` of nearly every dispatch. */
const SLOT_BYTES = 256;
/** More than the uniforms of any one kernel. */
const UNIFORM_RESERVE = 2 ** 16;

/**
 * Windows resets a GPU that one submission keeps busy for 2 s. A step is about one look-up in a tree with an atomic
 * update, or 32 turns of a light loop. At 100 million steps a second, these take a third of that time.
 */
const STEPS_PER_SUBMISSION = 2 ** 26;

/** Streams may share kernels, which find their bind groups by these ids. */
let nextId = 0;

interface Dispatch {
  readonly kernel: Kernel;
  readonly group: GPUBindGroup;
  readonly offsets: number[];
  readonly x: number;
  readonly y: number;
}

/** Records work in order into one command encoder, with the uniforms of all its dispatches in one upload. */
export class CommandStream implements Disposable {
  /** The number of the submission being recorded. */
  submission = 1;
  /** How many submissions and writes the queue has been given. */
  queued = 0;
  /** When set, each dispatch gets a pass of its own with these timestamps. */
  timestamps: ((label: string) => GPUComputePassTimestampWrites) | undefined;
  stepsPerSubmission = STEPS_PER_SUBMISSION;
  /** Of all dispatches so far. */
  allSteps = 0;
  private steps = 0;
  private encoder: GPUCommandEncoder | undefined;
  /** Held back until a transfer or a submission, so that clearing a new buffer does not split their pass. */
  private readonly dispatches: Dispatch[] = [];
  private readonly uniforms: GPUBuffer;
  private readonly uniformWords = wordViews(new ArrayBuffer(UNIFORM_BYTES));
  private uniformBytes = SLOT_BYTES;
  private readonly ids = new WeakMap<object, number>();

  constructor(
    private readonly device: GPUDevice,
    private readonly faults: Faults,
    private readonly onSubmitted: () => void,
  ) {
    this.uniforms = device.createBuffer({
      size: UNIFORM_BYTES,
      usage: GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST,
    });
  }

  /** A power of two fills whole rows of workgroups, so no slice of a dispatch runs on into the next. */
  groupsPerSubmission(stepsEach: number): number {
    return 2 ** Math.max(0, Math.floor(Math.log2(this.stepsPerSubmission / stepsEach)));
  }

  idOf(resource: object): number {
    let id = this.ids.get(resource);
    if (id === undefined) this.ids.set(resource, (id = nextId++));
    return id;
  }

  /** The buffer, for a command that is about to be recorded. */
  use({ allocation }: Pick<Piece, 'allocation'>): GPUBuffer {
    allocation.usedIn = this.submission;
    return allocation.raw;
  }

  isPending(allocation: Allocation): boolean {
    return allocation.usedIn === this.submission;
  }

  get isRecording(): boolean {
    return this.encoder !== undefined || this.dispatches.length > 0;
  }

  /** The encoder, after all dispatches so far. */
  transfers(): GPUCommandEncoder {
    const encoder = (this.encoder ??= this.device.createCommandEncoder());
    let pass: GPUComputePassEncoder | undefined;
    for (const { kernel, group, offsets, x, y } of this.dispatches.splice(0)) {
      if (!pass || this.timestamps) {
        pass?.end();
        pass = encoder.beginComputePass(this.timestamps && { timestampWrites: this.timestamps(kernel.label) });
      }
      pass.setPipeline(kernel.pipeline);
      pass.setBindGroup(0, group, offsets);
      pass.dispatchWorkgroups(x, y);
    }
    pass?.end();
    return encoder;
  }

  clear(piece: Piece): void {
    const isUnused = !this.isPending(piece.allocation);
    const encoder = isUnused ? (this.encoder ??= this.device.createCommandEncoder()) : this.transfers();
    encoder.clearBuffer(this.use(piece), piece.offset, piece.size);
  }

  write({ allocation, offset, size, done }: Piece, data: ArrayBufferView): void {
    // The queue would put this write ahead of commands that are recorded but not yet submitted.
    if (this.isPending(allocation)) this.submit();
    this.device.queue.writeBuffer(allocation.raw, offset, data.buffer, data.byteOffset + done, size);
    this.queued++;
  }

  dispatch(kernel: Kernel, resources: Resources, x: number, y: number, steps: number, firstGroup: number): void {
    const isFull = this.uniformBytes > UNIFORM_BYTES - UNIFORM_RESERVE;
    if (isFull || this.steps + steps > this.stepsPerSubmission) this.submit();
    this.steps += steps;
    this.allSteps += steps;
    const offsets: number[] = [];
    const ids: number[] = [];
    for (const { name, struct, part } of kernel.slots) {
      if (struct && name === 'dispatchSlice') {
        offsets.push(firstGroup === 0 ? 0 : this.addUniform(struct, { firstGroup }));
        continue;
      }
      const resource = resources[name];
      if (!resource) throw new Error(`${kernel.label} needs ${name}`);
      if (struct) {
        offsets.push(this.addUniform(struct, resource as StructValue));
      } else if (resource instanceof OwnedBuffer) {
        const allocation = resource.allocationOf(part);
        allocation.usedIn = this.submission;
        ids.push(allocation.id);
      } else {
        ids.push(this.idOf(resource as GPUTexture));
      }
    }
    const group = kernel.bindGroup(ids, ({ name, struct, part }) => {
      if (struct) return { buffer: this.uniforms, size: alignUp(struct.size, 16) };
      const resource = resources[name];
      if (!(resource instanceof OwnedBuffer)) return (resource as GPUTexture).createView();
      return { buffer: resource.allocationOf(part).raw, offset: resource.start };
    });
    this.dispatches.push({ kernel, group, offsets, x, y });
  }

  submit(): void {
    if (this.isRecording) {
      const { queue } = this.device;
      this.queued++;
      if (this.uniformBytes > SLOT_BYTES)
        queue.writeBuffer(this.uniforms, 0, this.uniformWords.u32.buffer, 0, this.uniformBytes);
      this.faults.watch('validation', () => queue.submit([this.transfers().finish()]));
    }
    this.encoder = undefined;
    this.uniformBytes = SLOT_BYTES;
    this.steps = 0;
    this.submission++;
    this.onSubmitted();
  }

  [Symbol.dispose](): void {
    this.uniforms.destroy();
  }

  private addUniform(struct: StructLayout, value: StructValue): number {
    const offset = this.uniformBytes;
    writeStruct(struct, value, this.uniformWords, offset);
    this.uniformBytes += alignUp(struct.size, SLOT_BYTES);
    return offset;
  }
}
