// Runs by itself in any browser, and posts what it found to the server that it came from.
import shaders from 'virtual:shaders';
import { KernelCache } from '../../src/gpu/kernel';
import { createEngine } from '../../src/index';
import { dirtyAllocator } from '../support/dirty-allocator';
import { builds } from './builds';

const hex = (bytes) => Array.from(new Uint8Array(bytes), (byte) => byte.toString(16).padStart(2, '0')).join('');

async function runBuild(engine, build) {
  try {
    using stack = new DisposableStack();
    const bytes = await new Response(await build(engine, stack)).arrayBuffer();
    return { size: bytes.byteLength, sha256: hex(await crypto.subtle.digest('SHA-256', bytes)) };
  } catch (error) {
    return { error: String(error) };
  }
}

/** Makes a pipeline of each entry point, which is when overrides and limits are checked. Gives the first error. */
async function compile(device, shader) {
  const required = Array.from(shader.code.matchAll(/^override (\w+): \w+;/gm), ([, name]) => [name, 1]);
  const kernels = new KernelCache(device);
  device.pushErrorScope('internal');
  device.pushErrorScope('validation');
  for (const entry of Object.keys(shader.entries))
    void kernels.get(shader, entry, Object.fromEntries(required)).pipeline;
  const [invalid, internal] = await Promise.all([device.popErrorScope(), device.popErrorScope()]);
  return (invalid ?? internal)?.message ?? null;
}

/** What each of several readbacks gives after WebGPU has dropped their submission. */
async function readAfterFaults(gpu) {
  const outcomes = new Set();
  for (let round = 0; round < 20; round++) {
    using broken = gpu.allocate(16);
    broken.allocation.raw.destroy();
    outcomes.add(
      await gpu.read(broken).then(
        () => 'stale bytes',
        ({ message }) => message.split(':')[0],
      ),
    );
  }
  return [...outcomes];
}

async function run() {
  const report = { builds: {}, shaders: {} };
  await using engine = await createEngine({ limits: 'default', allocator: dirtyAllocator });
  if (location.search === '?compile') {
    for (const [path, shader] of Object.entries(shaders)) {
      report.shaders[path] = await compile(engine.gpu.device, shader);
    }
  }
  for (const [name, build] of Object.entries(builds)) report.builds[name] = await runBuild(engine, build);
  return { ...report, afterFaults: await readAfterFaults(engine.gpu) };
}

const report = await run().catch((error) => ({ error: String(error) }));
await fetch('report', { method: 'POST', body: JSON.stringify(report) });
