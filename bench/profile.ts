import type { Gpu } from '../src/gpu/gpu';

const MAX_DISPATCHES = 2048;

/** The GPU microseconds of each kernel in `work`, in order of first use. */
export async function profile(gpu: Gpu, work: () => Promise<unknown>): Promise<string> {
  const { device, commands } = gpu;
  const querySet = device.createQuerySet({ type: 'timestamp', count: MAX_DISPATCHES * 2 });
  const labels: string[] = [];
  commands.timestamps = (label) => {
    const index = Math.min(labels.push(label), MAX_DISPATCHES) - 1;
    return { querySet, beginningOfPassWriteIndex: index * 2, endOfPassWriteIndex: index * 2 + 1 };
  };
  await work();
  commands.timestamps = undefined;

  const size = querySet.count * 8;
  const resolved = device.createBuffer({ size, usage: GPUBufferUsage.QUERY_RESOLVE | GPUBufferUsage.COPY_SRC });
  using copy = gpu.allocate(size);
  commands.transfers().resolveQuerySet(querySet, 0, querySet.count, resolved, 0);
  commands.transfers().copyBufferToBuffer(resolved, 0, commands.use(copy), 0, size);
  const nanoseconds = new BigInt64Array(await gpu.read(copy));
  resolved.destroy();
  querySet.destroy();

  const kernels = new Map<string, number[]>();
  labels.slice(0, MAX_DISPATCHES).forEach((label, index) => {
    kernels.set(label, [
      ...(kernels.get(label) ?? []),
      Number(nanoseconds[index * 2 + 1] - nanoseconds[index * 2]) / 1e3,
    ]);
  });
  const total = (times: number[]) => times.reduce((sum, time) => sum + time).toFixed(0);
  return [...kernels]
    .map(([label, times]) => `${label} ${total(times)}${times.length > 1 ? ` (${times.length})` : ''}`)
    .join(', ');
}
