import { expect, test } from 'vitest';
import { CapacityError } from '../../src/base/errors';
import { BudgetAllocator, CountingAllocator, DirectAllocator, PoolingAllocator } from '../../src/gpu/allocators';
import { openGpu } from '../../src/gpu/open';
import { useGpu } from '../support/gpu';

const context = useGpu();
const counted = () => new CountingAllocator(new DirectAllocator(context.gpu.device));

test('the direct allocator destroys what it frees', async () => {
  const { device } = context.gpu;
  const direct = new DirectAllocator(device);
  const buffer = direct.allocate(256);
  const writeFails = () => {
    device.pushErrorScope('validation');
    device.queue.writeBuffer(buffer, 0, new Uint32Array(1));
    return device.popErrorScope().then(Boolean);
  };
  expect(await writeFails()).toBe(false);
  direct.free(buffer);
  expect(await writeFails()).toBe(true);
});

test('the counting allocator follows live and peak bytes', () => {
  const counter = counted();
  const [first, second] = [1024, 256].map((size) => counter.allocate(size));
  counter.free(first);
  expect(counter).toMatchObject({ allocations: 2, frees: 1, liveBytes: 256, peakBytes: 1280 });
  counter.resetPeak();
  counter.free(second);
  expect(counter).toMatchObject({ frees: 2, liveBytes: 0, peakBytes: 256 });
});

test('the pool reuses a buffer of about the right size, and keeps no more than its limit', () => {
  const inner = counted();
  const pool = new PoolingAllocator(inner, 8192);
  const buffer = pool.allocate(4096);
  pool.free(buffer);
  const [small, large, same] = [256, 4352, 3840].map((size) => pool.allocate(size));
  expect([small === buffer, large === buffer, same === buffer]).toEqual([false, false, true]);
  for (const each of [same, small, large]) pool.free(each);
  expect([pool.retainedBytes, inner.liveBytes]).toEqual([4608, 4608]);
  pool.trim();
  expect([pool.retainedBytes, inner.liveBytes]).toEqual([0, 0]);
});

test("a drag's buffers get room to grow, up to a limit, and are reused for much smaller requests", () => {
  const inner = counted();
  const pool = new PoolingAllocator(inner, undefined, 16_384);
  const sizes = [8192, 12_288, 2048, 12_544, 1024].map((size) => {
    const buffer = pool.allocate(size, { isPassing: true });
    pool.free(buffer);
    return buffer.size;
  });
  expect([sizes, inner.allocations]).toEqual([[12_288, 12_288, 12_288, 12_544, 1536], 3]);
  pool.trim();
});

test('only the creation of a buffer is watched, not its reuse', () => {
  const pool = new PoolingAllocator(counted());
  let watched = 0;
  const watch = (create) => (watched++, create());
  for (let round = 0; round < 3; round++) pool.free(pool.allocate(4096, { watch }));
  expect(watched).toBe(1);
  pool.trim();
});

test('a budget refuses what would pass it, and a pool over one first lets go of what it keeps', () => {
  const budget = new BudgetAllocator(new DirectAllocator(context.gpu.device), 4096);
  const pool = new PoolingAllocator(budget);
  pool.free(pool.allocate(1024));
  const whole = pool.allocate(4096);
  expect(() => pool.allocate(256)).toThrow(CapacityError);
  expect(() => pool.allocate(1024)).toThrow('This needs 5.0 KiB of GPU memory, and the budget is 4.0 KiB.');
  pool.free(whole);
  pool.trim();
  expect(budget).toMatchObject({ allocations: 2, frees: 2, liveBytes: 0 });
});

test('an injected allocator gets every buffer back, but only after the work that uses it is submitted', async () => {
  const inner = counted();
  {
    await using open = await openGpu({ device: context.gpu.device, allocator: () => new PoolingAllocator(inner) });
    const { gpu, memory } = open;
    using target = gpu.allocate(4);
    {
      using source = gpu.holding(Uint32Array.of(7));
      gpu.copy({ buffer: source }, target);
    }
    expect(memory.frees).toBe(0);
    using next = gpu.holding(Uint32Array.of(8));
    expect([...new Uint32Array(await gpu.read(target, next))]).toEqual([7, 8]);
    expect(memory.frees).toBe(1);
  }
  expect(inner).toMatchObject({ allocations: 3, frees: 3 });
});

test('a buffer that has been disposed cannot be used, though another handle can', async () => {
  const { gpu } = context;
  const first = gpu.holding(Uint32Array.of(5));
  using second = first.share();
  first[Symbol.dispose]();
  first[Symbol.dispose]();
  await expect(gpu.read(first)).rejects.toThrow(/after it was disposed/);
  expect([...new Uint32Array(await gpu.read(second))]).toEqual([5]);
});

test('memory that was freed counts towards the budget no longer, even before the next submission', async () => {
  await using open = await openGpu({ device: context.gpu.device, memoryBudget: 4096 });
  for (let round = 0; round < 3; round++) open.gpu.zeroed(4096)[Symbol.dispose]();
  expect(open.memory).toMatchObject({ allocations: 3, peakBytes: 4096 });
});
