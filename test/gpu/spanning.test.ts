import { readdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { CapacityError } from '../../src/base/errors';
import { requestDevice } from '../../src/gpu/device';
import { spanningShader } from '../../src/gpu/spanning';
import { ownSchema } from '../../src/model/channel';
import { allocateByRank, maxChannelWords } from '../../src/tree/channels/channel';
import { copiedChannel } from '../../src/tree/channels/values';
import { codeOf } from '../../tools/wgsl-plugin';
import { useGpu } from '../support/gpu';
import { createInputs, operations } from './operations';

// The shared device has only the eight bindings that some kernels need for themselves.
const options = {};
beforeAll(async () => void (options.device = await requestDevice()));
const context = useGpu(options);
afterAll(() => options.device.destroy());

/** Until it is disposed, every array that may span buffers does so, in two. */
function halving(gpu) {
  const { partBytes, allocateSpanning } = gpu;
  const state = {
    isOn: true,
    spanned: 0,
    [Symbol.dispose]: () => void Object.assign(gpu, { partBytes, allocateSpanning }),
  };
  gpu.allocateSpanning = (size) => {
    gpu.partBytes = state.isOn && size > 16 ? 2 ** Math.floor(Math.log2(size - 1)) : partBytes;
    state.spanned += size > gpu.partBytes;
    return allocateSpanning.call(gpu, size);
  };
  return state;
}

test('bytes are written, cleared, copied and read across the ends of buffers', async () => {
  const { gpu } = context;
  using _ = halving(gpu);
  const expected = new Uint32Array(100).map((_, at) => at + 1);
  using whole = gpu.allocateSpanning(400);
  using other = gpu.allocateSpanning(240);
  await gpu.upload(whole, 0, expected);
  gpu.write(whole, 240, Uint32Array.of(7, 7, 7, 7, 7, 7));
  expected.fill(7, 60, 66);
  gpu.clear(whole, 252, 8);
  expected.fill(0, 63, 65);
  gpu.copy({ buffer: whole, offset: 100, size: 200 }, other, 40);
  expect(new Uint32Array(await gpu.read(whole))).toEqual(expected);
  expect(new Uint32Array(await gpu.read({ buffer: other, offset: 40 }))).toEqual(expected.subarray(25, 75));
  using start = whole.share(256);
  expect([whole, start].map((buffer) => buffer.piecesOf().length)).toEqual([2, 1]);
});

test('every array of numbers of every shader compiles in several buffers', async () => {
  const { device } = options;
  async function faultIn(code) {
    device.pushErrorScope('validation');
    device.createShaderModule({ code });
    return (await device.popErrorScope())?.message;
  }
  let checked = 0;
  for (const path of readdirSync('shaders', { recursive: true }).filter((path) => path.endsWith('.wgsl'))) {
    const code = codeOf(resolve('shaders', path));
    // Some files are complete only with the one that includes them.
    if (await faultIn(code)) continue;
    const declared = [...code.matchAll(/var<storage, \w+> (\w+): array<(?:atomic<)?(?:[fiu]32|Float64)>+;/g)];
    const arrays = declared.map(([, name]) => ({ name, parts: 3, partBytes: 256 }));
    const spanning = spanningShader({ code, entries: { all: arrays } }, 'all', arrays);
    expect(await faultIn(spanning.code), path).toBeUndefined();
    checked += arrays.length;
  }
  expect(checked).toBeGreaterThan(200);
});

test('channels in two buffers change no byte of any operation', async () => {
  const { gpu } = context;
  using inputs = await createInputs(gpu);
  using halved = halving(gpu);
  using spanningInputs = await createInputs(gpu);
  for (const [label, operation] of Object.entries(operations)) {
    halved.isOn = false;
    const wanted = await operation(gpu, inputs, { withValues: true });
    halved.isOn = true;
    expect(wanted.equals(await operation(gpu, spanningInputs, { withValues: true })), label).toBe(true);
  }
  expect(halved.spanned).toBeGreaterThan(100);
});

test('a kernel that would need more bindings than there are, or a channel past the limit, is refused', async () => {
  const { gpu } = context;
  const { partBytes } = gpu;
  onTestFinished(() => void (gpu.partBytes = partBytes));
  expect(() => allocateByRank(gpu, maxChannelWords(gpu) + 1)).toThrow(CapacityError);
  gpu.partBytes = 256;
  const rows = 64 * gpu.device.limits.maxStorageBuffersPerShaderStage;
  using values = allocateByRank(gpu, rows);
  const copy = () => copiedChannel(gpu, ownSchema({}), rows, [{ values, ranks: values }]);
  expect(copy).toThrow(/needs \d+ GPU buffers at once/);
});
