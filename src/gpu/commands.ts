import { alignUp } from '../base/bytes';
import { type Allocation, OwnedBuffer } from './buffer';
import type { Kernel } from './kernel';
import { type Shader, type StructValue, wordViews, writeStruct } from './shader';

/** What a kernel's `var` declarations are bound to, by name. A uniform takes a plain object with its struct's fields. */
export type Resources = Readonly<Record<string, OwnedBuffer | GPUTexture | StructValue>>;

const UNIFORM_BYTES = 2 ** 18;
/** More than the uniforms of any one kernel. */
const UNIFORM_RESERVE = 2 ** 16;

/** Records work in order into one command encoder, with the uniforms of all its dispatches in one upload. */
export class CommandStream implements Disposable {
  /** The number of the submission being recorded. */
  submission = 1;
  /** When set, each dispatch gets a pass of its own with these timestamps. */
  timestamps: ((label: string) => GPUComputePassTimestampWrites) | undefined;
  private encoder: GPUCommandEncoder | undefined;
  private pass: GPUComputePassEncoder | undefined;
  private readonly uniforms: GPUBuffer;
  private readonly uniformWords = wordViews(new ArrayBuffer(UNIFORM_BYTES));
  private uniformBytes = 0;
  private readonly ids = new WeakMap<GPUBuffer | GPUTexture, number>();
  private nextId = 0;

  constructor(
    private readonly device: GPUDevice,
    private readonly onSubmitted: () => void,
  ) {
    this.uniforms = device.createBuffer({
      size: UNIFORM_BYTES,
      usage: GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST,
    });
  }

  idOf(resource: GPUBuffer | GPUTexture): number {
    let id = this.ids.get(resource);
    if (id === undefined) this.ids.set(resource, (id = this.nextId++));
    return id;
  }

  /** The buffer, for a command that is about to be recorded. */
  use(buffer: OwnedBuffer): GPUBuffer {
    const { allocation } = buffer;
    allocation.usedIn = this.submission;
    return allocation.raw;
  }

  isPending(allocation: Allocation): boolean {
    return allocation.usedIn === this.submission;
  }

  /** The encoder, outside any pass. */
  transfers(): GPUCommandEncoder {
    this.pass?.end();
    this.pass = undefined;
    return (this.encoder ??= this.device.createCommandEncoder());
  }

  dispatch(kernel: Kernel, shader: Shader, resources: Resources, x: number, y: number): void {
    if (this.uniformBytes > UNIFORM_BYTES - UNIFORM_RESERVE) this.submit();
    const offsets: number[] = [];
    let key = '';
    const bound = kernel.bindings.map((binding): GPUBindingResource => {
      const resource = resources[binding.name];
      if (!resource) throw new Error(`${kernel.label} needs ${binding.name}`);
      if (resource instanceof OwnedBuffer) {
        key += `${resource.allocation.id},`;
        return { buffer: this.use(resource) };
      }
      if (binding.kind !== 'uniform') {
        key += `${this.idOf(resource as GPUTexture)},`;
        return (resource as GPUTexture).createView();
      }
      const layout = shader.structs[binding.struct];
      writeStruct(layout, resource as StructValue, this.uniformWords, this.uniformBytes);
      offsets.push(this.uniformBytes);
      this.uniformBytes += alignUp(layout.size, 256);
      return { buffer: this.uniforms, size: alignUp(layout.size, 16) };
    });
    const timestampWrites = this.timestamps?.(kernel.label);
    if (!this.pass || timestampWrites) this.pass = this.transfers().beginComputePass({ timestampWrites });
    this.pass.setPipeline(kernel.pipeline);
    this.pass.setBindGroup(0, kernel.bindGroup(key, bound), offsets);
    this.pass.dispatchWorkgroups(x, y);
  }

  submit(): void {
    if (this.encoder) {
      const { queue } = this.device;
      if (this.uniformBytes > 0)
        queue.writeBuffer(this.uniforms, 0, this.uniformWords.u32.buffer, 0, this.uniformBytes);
      queue.submit([this.transfers().finish()]);
    }
    this.encoder = undefined;
    this.uniformBytes = 0;
    this.submission++;
    this.onSubmitted();
  }

  [Symbol.dispose](): void {
    this.uniforms.destroy();
  }
}
