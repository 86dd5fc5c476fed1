import { openNvdbFile } from '../../src/engine/grid-files';
import { nanovdbWgsl } from '../../src/wgsl';

/** A storage buffer of the caller's own. */
export function bufferOf({ gpu: { device } }, data, usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC) {
  const buffer = device.createBuffer({ size: data.byteLength, usage, mappedAtCreation: true });
  new Uint8Array(buffer.getMappedRange()).set(new Uint8Array(data.buffer, data.byteOffset, data.byteLength));
  buffer.unmap();
  return Object.assign(buffer, { [Symbol.dispose]: () => buffer.destroy() });
}

export async function bytesIn({ gpu: { device } }, buffer, size = buffer.size) {
  const staging = device.createBuffer({ size, usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ });
  const encoder = device.createCommandEncoder();
  encoder.copyBufferToBuffer(buffer, 0, staging, 0, size);
  device.queue.submit([encoder.finish()]);
  await staging.mapAsync(GPUMapMode.READ);
  const bytes = staging.getMappedRange().slice(0);
  staging.destroy();
  return bytes;
}

const pipelines = new Map();

/**
 * Runs a user's shader on the grid at the start of `image`, once for each row of up to eight numbers. `body` reads them
 * as `a` and `b`, and returns a vec4f.
 */
export async function runAccessor(engine, image, body, rows) {
  const { device } = engine.gpu;
  const code = `${nanovdbWgsl}
    @group(0) @binding(0) var<storage, read> nanovdb: array<u32>;
    @group(0) @binding(1) var<storage, read_write> rows: array<vec4f>;
    fn answer(grid: NanovdbGrid, a: vec4f, b: vec4f) -> vec4f { ${body} }
    @compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) {
      rows[2 * id.x] = answer(nanovdbGrid(0u), rows[2 * id.x], rows[2 * id.x + 1]);
    }`;
  if (!pipelines.has(body))
    pipelines.set(
      body,
      await device.createComputePipelineAsync({
        layout: 'auto',
        compute: { module: device.createShaderModule({ code }) },
      }),
    );
  const pipeline = pipelines.get(body);
  const given = new Float32Array(rows.length * 8);
  rows.forEach((row, index) => given.set(row, index * 8));
  using buffer = bufferOf(engine, given);
  const entries = [image, buffer].map((each, binding) => ({ binding, resource: { buffer: each } }));
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
  pass.dispatchWorkgroups(rows.length);
  pass.end();
  device.queue.submit([encoder.finish()]);
  const answers = new Float32Array(await bytesIn(engine, buffer));
  return rows.map((_, index) => [...answers.subarray(index * 8, index * 8 + 4)]);
}

export const triplesOf = (values) =>
  Array.from({ length: values.length / 3 }, (_, at) => [...values.slice(3 * at, 3 * at + 3)]);

/** The bytes of the first grid of a `.nvdb` file. */
export async function firstGridOf(bytes) {
  const [grid] = (await openNvdbFile({ name: 'test.nvdb', bytes })).grids;
  return grid.read(0, grid.size);
}
