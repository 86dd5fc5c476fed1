import { dispose } from '../base/disposable';
import { InputError } from '../base/errors';
import { formatBytes, formatCount } from '../base/format';
import { OwnedBuffer } from './buffer';
import type { Gpu } from './gpu';

/** Rows of 32-bit numbers in a buffer of the caller's, on the engine's device and with `GPUBufferUsage.STORAGE`. */
export interface BufferRows {
  readonly buffer: GPUBuffer;
  /** Of the first row, in bytes. */
  readonly offset?: number;
  /** From one row to the next, in bytes, such as 16 for an `array<vec3f>`. By default they follow without a gap. */
  readonly stride?: number;
}

export interface CountedRows extends BufferRows {
  readonly count: number;
}

export function isInBuffer(value: unknown): value is CountedRows {
  return !ArrayBuffer.isView(value) && 'buffer' in Object(value);
}

/** Rows that kernels can bind, with their offset and stride in words. */
export interface BoundRows extends Disposable {
  readonly buffer: OwnedBuffer;
  readonly offset: number;
  readonly stride: number;
}

function check(gpu: Gpu, { buffer, offset, stride }: Required<BufferRows>, count: number, words: number): void {
  if (!(buffer?.usage & GPUBufferUsage.STORAGE))
    throw new InputError('The buffer must be a GPUBuffer that was made with GPUBufferUsage.STORAGE.');
  if (buffer.mapState !== 'unmapped') throw new InputError('The buffer is still mapped. Call its unmap() first.');
  if (!Number.isInteger(count) || count < 0) throw new InputError(`The count must be a whole number, not ${count}.`);
  if (!(offset >= 0 && offset % 4 === 0 && stride >= 4 * words && stride % 4 === 0)) {
    const rule = `The offset and the stride must be multiples of 4 bytes, and the stride at least ${4 * words}`;
    throw new InputError(`${rule}. They are ${offset} and ${stride}.`);
  }
  const end = offset + (count - 1) * stride + 4 * words;
  if (count > 0 && end > buffer.size) {
    const needed = `${formatCount(count)} rows end at byte ${formatCount(end)}`;
    throw new InputError(`${needed}, and the buffer has only ${formatCount(buffer.size)}.`);
  }
  const limit = gpu.device.limits.maxStorageBufferBindingSize;
  if (buffer.size > limit)
    throw new InputError(`The buffer is larger than the ${formatBytes(limit)} that can be bound.`);
}

/** `count` rows of `words` numbers. The buffer stays the caller's, so work that reads it must be flushed before returning. */
export function borrowRows(gpu: Gpu, rows: BufferRows, count: number, words: number): BoundRows {
  const { buffer: raw, offset = 0, stride = 4 * words } = rows;
  check(gpu, { buffer: raw, offset, stride }, count, words);
  const allocation = { id: gpu.commands.idOf(raw), raw, allocatedIn: 0, usedIn: 0, handles: 0, release: () => {} };
  const buffer = new OwnedBuffer(allocation, raw.size);
  return { buffer, offset: offset / 4, stride: stride / 4, [Symbol.dispose]: () => dispose(buffer) };
}

/** The same for rows in host memory, which are uploaded. */
async function uploadRows(gpu: Gpu, rows: ArrayBufferView, count: number, words: number): Promise<BoundRows> {
  if (rows.byteLength !== 4 * count * words) {
    const needed = `${formatCount(count)} rows need ${formatCount(count * words)} 32-bit numbers`;
    throw new InputError(`${needed}, and the array has ${formatCount(rows.byteLength / 4)}.`);
  }
  using filling = gpu.allocate(rows.byteLength);
  await gpu.upload(filling, 0, rows);
  const buffer = filling.share();
  return { buffer, offset: 0, stride: words, [Symbol.dispose]: () => dispose(buffer) };
}

export async function bindRows(gpu: Gpu, rows: BufferRows | ArrayBufferView, count: number, words: number) {
  return ArrayBuffer.isView(rows) ? uploadRows(gpu, rows, count, words) : borrowRows(gpu, rows, count, words);
}
