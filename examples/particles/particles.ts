const SHADER = /* wgsl */ `
@group(0) @binding(0) var<storage, read_write> particles: array<vec3f>;
@group(0) @binding(1) var<uniform> time: f32;

@compute @workgroup_size(256)
fn swirl(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= arrayLength(&particles)) { return; }
  let mixed = id.x * vec3u(0xd1b54a33u, 0xabc98389u, 0x8cb92ba7u);
  let spread = vec3f((mixed ^ (mixed >> vec3u(15u))) * 0x2c1b3c6du) / 4294967296.0;
  let around = spread.x * 6.2832;
  let twist = spread.y * 6.2832;
  let thickness = sqrt(spread.z) * (0.3 + 0.12 * sin(3.0 * around + 2.0 * time));
  let radius = 1.0 + thickness * cos(twist);
  particles[id.x] = vec3f(radius * cos(around), thickness * sin(twist) + 0.2 * sin(2.0 * around - time), radius * sin(around));
}`;

/** A ring of particles that lives on the GPU. It stands for a simulation of your own. */
export function createParticles(device: GPUDevice, count: number) {
  // WGSL pads each vec3f of an array to 16 bytes.
  const stride = 16;
  const buffer = device.createBuffer({ size: count * stride, usage: GPUBufferUsage.STORAGE });
  const time = device.createBuffer({ size: 4, usage: GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST });
  const module = device.createShaderModule({ code: SHADER });
  const pipeline = device.createComputePipeline({ layout: 'auto', compute: { module } });
  const entries = [buffer, time].map((each, binding) => ({ binding, resource: { buffer: each } }));
  const group = device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });

  function moveTo(seconds: number): void {
    device.queue.writeBuffer(time, 0, Float32Array.of(seconds));
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginComputePass();
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, group);
    pass.dispatchWorkgroups(Math.ceil(count / 256));
    pass.end();
    device.queue.submit([encoder.finish()]);
  }
  return { buffer, count, stride, moveTo };
}
