// Runs by itself in any browser, and posts what it found to the server that it came from.
import shaders from 'virtual:shaders';
import { changeGrid } from '../../src/engine/changes';
import { KernelCache } from '../../src/gpu/kernel';
import { createEngine } from '../../src/index';
import { EngineWorker } from '../../src/worker/engine-worker';
import { started } from '../../src/worker/start';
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

/** A file goes through the editor's worker, which draws it if `draws`, and comes out as a grid. */
async function useWorker(draws) {
  const worker = new EngineWorker(await started);
  let state;
  await using session = await worker.openSession((next) => (state = next));
  const rows = Array.from({ length: 100_000 }, (_, at) => `${at % 10} ${Math.floor(at / 10) % 10} 0 255 0 0\n`);
  const { recipe } = await worker.importFiles([new File(['x y z red green blue\n', ...rows], 'plate.xyz')], {});
  const sized = changeGrid(recipe, recipe.grids[0].id, { resolution: { kind: 'size', voxelSize: [1, 1, 1] } });
  session.build(sized, {});
  await session.settled();
  let file;
  await session.writeExport(sized, async (stream) => void (file = await new Response(stream).arrayBuffer()), {});
  const found = {
    voxels: state.summary?.grids[0].result.voxels,
    sha256: hex(await crypto.subtle.digest('SHA-256', file)),
  };
  if (!draws) return found;
  const canvas = document.body.appendChild(document.createElement('canvas'));
  canvas.style = 'width: 200px; height: 150px';
  using view = await worker.attachView(canvas, { onScene() {} });
  const pen = new OffscreenCanvas(200, 150).getContext('2d');
  pen.drawImage(await createImageBitmap(await view.screenshot()), 0, 0, 200, 150);
  const [red, green] = pen.getImageData(100, 75, 1, 1).data;
  return { ...found, isRed: red > green + 60, picked: (await view.pick({ x: 100, y: 75 }))?.ijk[2] };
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
  return {
    ...report,
    worker: await useWorker(location.search === '?compile'),
    afterFaults: await readAfterFaults(engine.gpu),
  };
}

const report = await run().catch((error) => ({ error: String(error) }));
await fetch('report', { method: 'POST', body: JSON.stringify(report) });
