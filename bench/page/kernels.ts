export type KernelTimer = ReturnType<typeof createKernelTimer>;

/**
 * Times each dispatch of the page on the GPU, by giving it a pass of its own. It is sent to the worker as text, and may
 * use nothing from outside itself.
 */
export function createKernelTimer() {
  const PER_SET = 2048;
  const { createCommandEncoder } = GPUDevice.prototype;
  let sets: GPUQuerySet[] = [];
  let labels: string[] = [];
  let timed: GPUDevice | undefined;

  function timestamps(device: GPUDevice, label: string): GPUComputePassTimestampWrites {
    if (timed !== device) [timed, sets, labels] = [device, [], []];
    const index = (labels.push(label) - 1) % PER_SET;
    if (index === 0) sets.push(device.createQuerySet({ type: 'timestamp', count: PER_SET * 2 }));
    const querySet = sets[sets.length - 1];
    return { querySet, beginningOfPassWriteIndex: index * 2, endOfPassWriteIndex: index * 2 + 1 };
  }

  GPUDevice.prototype.createCommandEncoder = function (descriptor) {
    const encoder = createCommandEncoder.call(this, descriptor);
    const begin = encoder.beginComputePass.bind(encoder);
    let pipeline: GPUComputePipeline;
    let bound: [number, GPUBindGroup, number[]];
    const splitting = {
      setPipeline: (next: typeof pipeline) => void (pipeline = next),
      setBindGroup: (...next: typeof bound) => void (bound = next),
      dispatchWorkgroups: (x: number, y: number) => {
        const pass = begin({ timestampWrites: timestamps(this, pipeline.label) });
        pass.setPipeline(pipeline);
        pass.setBindGroup(...bound);
        pass.dispatchWorkgroups(x, y);
        pass.end();
      },
      end() {},
    };
    const beginRender = encoder.beginRenderPass.bind(encoder);
    return Object.assign(encoder, {
      beginComputePass: () => splitting,
      beginRenderPass: (pass: GPURenderPassDescriptor) =>
        beginRender({ ...pass, timestampWrites: timestamps(this, 'three.js') }),
    });
  };

  async function nanosecondsIn(device: GPUDevice, set: GPUQuerySet): Promise<BigInt64Array> {
    const { QUERY_RESOLVE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
    const size = set.count * 8;
    const resolved = device.createBuffer({ size, usage: QUERY_RESOLVE | COPY_SRC });
    const mapped = device.createBuffer({ size, usage: COPY_DST | MAP_READ });
    const encoder = device.createCommandEncoder();
    encoder.resolveQuerySet(set, 0, set.count, resolved, 0);
    encoder.copyBufferToBuffer(resolved, 0, mapped, 0, size);
    device.queue.submit([encoder.finish()]);
    await mapped.mapAsync(GPUMapMode.READ);
    return new BigInt64Array(mapped.getMappedRange());
  }

  return {
    /** The kernel and the milliseconds of each dispatch since the last call. */
    async take(): Promise<[string, number][]> {
      const [device, full, names] = [timed, sets, labels];
      [sets, labels] = [[], []];
      const times = device ? await Promise.all(full.map((set) => nanosecondsIn(device, set))) : [];
      return names.map((name, index) => {
        const [pair, at] = [times[Math.floor(index / PER_SET)], (index % PER_SET) * 2];
        return [name, Number(pair[at + 1] - pair[at]) / 1e6];
      });
    },
  };
}
