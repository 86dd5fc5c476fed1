import type { BufferRange, Gpu } from '../../gpu/gpu';

/** The buffer of shaders/build/tally.wgsl. The range covers its blocks, which is all the host needs to read. */
export function createTally(gpu: Gpu, items: number): Required<BufferRange> & Disposable {
  const blocks = Math.ceil(items / 256);
  const buffer = gpu.zeroed((blocks + items) * 8);
  return { buffer, offset: 0, size: blocks * 8, [Symbol.dispose]: () => buffer[Symbol.dispose]() };
}

/** The two totals, from bytes that begin with the tally's blocks. */
export function tallyTotals(tally: Required<BufferRange>, bytes: ArrayBuffer): [number, number] {
  const totals: [number, number] = [0, 0];
  new Uint32Array(bytes, 0, tally.size / 4).forEach((count, index) => (totals[index % 2] += count));
  return totals;
}
