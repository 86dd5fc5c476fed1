import { expect, test } from 'vitest';
import { openGpu } from '../../src/gpu/open';

test('work that shared a failed submission fails too, although another reader was told first', async () => {
  await using open = await openGpu({ limits: 'default' });
  const { gpu, memory } = open;
  const otherReader = async () => {
    using broken = gpu.allocate(16);
    broken.allocation.raw.destroy();
    await expect(gpu.read(broken)).rejects.toThrow(/WebGPU refused/);
  };
  const dropped = gpu.confirmed(async () => {
    const buffer = gpu.zeroed(1024);
    await otherReader();
    return buffer;
  });
  await expect(dropped).rejects.toThrow(/WebGPU refused/);
  expect(memory.liveBytes).toBe(0);

  using later = await gpu.confirmed(async () => gpu.holding(Uint32Array.of(7)));
  expect(new Uint32Array(await gpu.read(later))).toEqual(Uint32Array.of(7));
});
