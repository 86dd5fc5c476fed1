import { expect, test } from 'vitest';
import { InputError } from '../../src/base/errors';
import { changeGrid } from '../../src/engine/changes';
import { DeviceLostError } from '../../src/gpu/faults';
import { EngineWorker } from '../../src/worker/engine-worker';
import { serve } from '../../src/worker/host';
import { blob, cellsOf, exportedAfresh, plyOf, sized, useEngine } from '../engine/support';

const engine = useEngine();
const ROWS = blob(200);

/** Both ends on this thread, with a real channel between them. The tests' device stays open. */
async function connect() {
  const { port1, port2 } = new MessageChannel();
  const sent = [];
  const post = port1.postMessage.bind(port1);
  port1.postMessage = (message, options) => (sent.push(message.m), post(message, options));
  const { device } = engine.gpu;
  device.destroy = () => {};
  serve(port2, Promise.resolve(device));
  const worker = new EngineWorker(port1);
  const states = [];
  const session = await worker.openSession((state) => states.push(state));
  const { recipe, files } = await worker.importFiles([{ name: 'scan.ply', bytes: plyOf(ROWS) }], {});
  const atSize = (size) => changeGrid(recipe, recipe.grids[0].id, { resolution: sized(size) });
  async function close() {
    await session[Symbol.asyncDispose]();
    delete device.destroy;
    port1.close();
  }
  return { worker, session, files, atSize, states, sent, [Symbol.asyncDispose]: close };
}

test('a build is one message, is busy at once, and stays so until the newest recipe is answered', async () => {
  await using connection = await connect();
  const { session, files, atSize, states, sent } = connection;
  sent.length = 0;
  session.addFiles(files);
  session.build(atSize(1), {});
  expect(states).toMatchObject([{ busy: true }]);
  session.build(atSize(3), {});
  await session.settled();
  expect(sent).toEqual(['build', 'build']);
  expect(states.filter(({ busy }) => !busy)).toEqual([states.at(-1)]);
  expect(states.at(-1).summary).toMatchObject({
    recipe: atSize(3),
    grids: [{ result: { voxels: cellsOf(ROWS, 3).length } }],
  });
});

test('a file crosses with its preview and progress, and stops when it is cancelled', async () => {
  await using connection = await connect();
  const { session, files, atSize } = connection;
  const recipe = { ...atSize(1), export: { ...atSize(1).export, preset: 'channels' } };
  const expected = await exportedAfresh(engine, recipe, files);
  expect((await session.previewExport(recipe, {})).size).toBe(expected.length);
  let [bytes, progress] = [];
  const keep = async (stream) => void (bytes = Buffer.from(await new Response(stream).arrayBuffer()));
  await session.writeExport(recipe, keep, { onProgress: (fraction) => (progress = fraction) });
  expect([bytes.equals(expected), progress]).toEqual([true, 1]);

  const controller = new AbortController();
  const cancel = (stream) => (controller.abort(), keep(stream));
  const failure = await session.writeExport(recipe, cancel, { signal: controller.signal }).catch((error) => error);
  expect([failure instanceof DOMException, failure.name]).toEqual([true, 'AbortError']);
});

test('errors keep their kind', async () => {
  const connection = await connect();
  const { worker, session } = connection;
  const refusal = await worker
    .importFiles([{ name: 'empty.ply', bytes: new Uint8Array() }], {})
    .catch((error) => error);
  expect([refusal instanceof InputError, refusal.message]).toEqual([true, 'empty.ply: is empty']);
  const closing = connection[Symbol.asyncDispose]();
  await expect(session.memory()).rejects.toBeInstanceOf(DeviceLostError);
  await closing;
});

test("a new session's first result is not taken for the last session's", async () => {
  const serials = new Set();
  for (const size of [1, 3]) {
    await using connection = await connect();
    const { session, atSize, states } = connection;
    session.build(atSize(size), {});
    await session.settled();
    serials.add(states.at(-1).summary.serial);
  }
  expect(serials.size).toBe(2);
});
