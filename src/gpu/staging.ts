import { sizeOfBuffer } from './allocators';

const MAX_IDLE_BYTES = 128 * 2 ** 20;

/** Mappable buffers for one direction of transfer, kept for reuse in power-of-two sizes. */
export class StagingPool implements Disposable {
  private idle: GPUBuffer[] = [];

  constructor(
    private readonly device: GPUDevice,
    private readonly direction: 'upload' | 'readback',
  ) {}

  /** An upload buffer comes mapped, and must be mapped again before it is given back. */
  take(bytes: number): GPUBuffer {
    const size = Math.min(2 ** Math.ceil(Math.log2(Math.max(bytes, 4096))), this.device.limits.maxBufferSize);
    const index = this.idle.findIndex((buffer) => sizeOfBuffer(buffer) === size);
    if (index >= 0) return this.idle.splice(index, 1)[0];
    const { MAP_READ, MAP_WRITE, COPY_SRC, COPY_DST } = GPUBufferUsage;
    const upload = this.direction === 'upload';
    return this.device.createBuffer({
      size,
      usage: upload ? MAP_WRITE | COPY_SRC : MAP_READ | COPY_DST,
      mappedAtCreation: upload,
    });
  }

  giveBack(buffer: GPUBuffer): void {
    this.idle.push(buffer);
    while (this.idle.reduce((total, idle) => total + sizeOfBuffer(idle), 0) > MAX_IDLE_BYTES)
      this.idle.shift()?.destroy();
  }

  [Symbol.dispose](): void {
    for (const buffer of this.idle) buffer.destroy();
    this.idle = [];
  }
}
