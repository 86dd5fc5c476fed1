/**
 * Tells the page's `user` what the engine's worker does. It is sent there as text, and may use nothing from outside
 * itself.
 */
export function watchEngine(): void {
  const toUser = new BroadcastChannel('benchmark');
  new PerformanceObserver((list) => {
    for (const { detail, duration } of list.getEntriesByName('Voxleaf frame') as PerformanceMeasure[])
      if (detail.pass === 0) toUser.postMessage({ frame: { ...detail, ms: duration } });
  }).observe({ entryTypes: ['measure'] });
  for (const name of ['createComputePipeline', 'createRenderPipeline'] as const) {
    const create = GPUDevice.prototype[name];
    GPUDevice.prototype[name] = function (this: GPUDevice, descriptor: GPUPipelineDescriptorBase) {
      toUser.postMessage({ compiled: descriptor.label });
      return Reflect.apply(create, this, [descriptor]);
    };
  }
}
