import { requestAdapter } from '#adapter';
import { createEngine } from '../../src/engine/engine';

const COUNTER = '@group(1) @binding(0) var<storage, read_write> loopTurns: atomic<u32>;';

/** Counts in a private variable, and adds that to the total once the entry point's own body has returned. */
function instrumented(code) {
  const counting = code
    .replace(/^(?:for|while|loop)\b[^{]*\{/gm, '$& ownTurns++;')
    .replace(/^(@compute .*)\nfn (\w+)\((.*)\) \{/gm, (_, attributes, name, parameters) => {
      const plain = parameters.replace(/@builtin\(\w+\) /g, '');
      const call = `${name}Body(${plain.replace(/: \w+/g, '')});`;
      return `${attributes} fn ${name}(${parameters}) { ${call} atomicAdd(&loopTurns, ownTurns); }\nfn ${name}Body(${plain}) {`;
    });
  return `${COUNTER} var<private> ownTurns: u32;\n${counting}`;
}

/**
 * An engine whose kernels count every turn of every loop. `submissions()` gives, for each submission since the last call,
 * its turns, the steps that its dispatches declared, and their kernels.
 */
export async function openCountingEngine() {
  const adapter = await requestAdapter();
  const device = await adapter.requestDevice({ requiredLimits: { maxStorageBuffersPerShaderStage: 9 } });
  const { STORAGE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
  const counter = device.createBuffer({ size: 4, usage: STORAGE | COPY_SRC | COPY_DST });
  const layout = device.createBindGroupLayout({
    entries: [{ binding: 0, visibility: GPUShaderStage.COMPUTE, buffer: { type: 'storage' } }],
  });
  const group = device.createBindGroup({ layout, entries: [{ binding: 0, resource: { buffer: counter } }] });
  const around = (target, method, wrapper) => {
    const original = target[method].bind(target);
    return Object.defineProperty(target, method, { value: (...parameters) => wrapper(original, ...parameters) });
  };
  around(device, 'createShaderModule', (create, { code }) => create({ code: instrumented(code) }));
  around(device, 'createPipelineLayout', (create, { bindGroupLayouts }) =>
    create({ bindGroupLayouts: [...bindGroupLayouts, layout] }),
  );

  let current = { steps: 0, kernels: new Set() };
  const submitted = [];
  around(device, 'createCommandEncoder', (create) => {
    const encoder = create();
    around(encoder, 'beginComputePass', (begin) => {
      const pass = begin();
      pass.setBindGroup(1, group);
      return pass;
    });
    return around(encoder, 'finish', (finish) => {
      const readback = device.createBuffer({ size: 4, usage: MAP_READ | COPY_DST });
      encoder.copyBufferToBuffer(counter, 0, readback, 0, 4);
      encoder.clearBuffer(counter);
      submitted.push({ ...current, readback });
      current = { steps: 0, kernels: new Set() };
      return finish();
    });
  });
  const engine = await createEngine({ device });
  around(engine.gpu.commands, 'dispatch', (dispatch, kernel, ...rest) => {
    dispatch(kernel, ...rest);
    current.steps += rest[4];
    current.kernels.add(kernel.label);
  });

  async function submissions() {
    await engine.gpu.idle();
    return Promise.all(
      submitted.splice(0).map(async ({ steps, kernels, readback }) => {
        await readback.mapAsync(GPUMapMode.READ);
        const [turns] = new Uint32Array(readback.getMappedRange());
        readback.destroy();
        return { turns, steps, kernels: [...kernels].join() };
      }),
    );
  }
  return { engine, submissions, [Symbol.dispose]: () => device.destroy() };
}
