import { expect, test, vi } from 'vitest';
import { firstPageKernels } from '../../src/engine/compile-early';
import { openDevice } from '../../src/engine/device';
import { LocalSession } from '../../src/engine/session/local-session';
import { createStep } from '../../src/engine/steps/step';
import { PROPS } from '../../src/worker/ahead/props';
import { Rehearsal } from '../../src/worker/ahead/rehearsal';
import { rehearse } from '../../src/worker/ahead/rehearse';
import { repertoire } from '../../src/worker/ahead/repertoire';
import { decodeGrid } from '../../src/formats/nvdb/decode';
import { sized, useEngine } from '../engine/support';
import { openBytes, voxelsOf } from '../nvdb/support';
import { offsetsIn } from '../support/reference';

const engine = useEngine();

test('the kernels that the page compiles as it starts are those that a scan and its histograms take', async () => {
  await using session = new LocalSession(await openDevice({ device: engine.gpu.device }));
  using asked = vi.spyOn(session.gpu.kernels, 'get');
  const recipe = await new Rehearsal(session).show(PROPS.scan, { resolution: sized(1) });
  await session.histograms(recipe.grids[0].id);
  const namesOf = (kernels) => kernels.map(([shader, ...rest]) => JSON.stringify([shader.name, ...rest]));
  expect(namesOf(asked.mock.calls)).toEqual(expect.arrayContaining(namesOf(firstPageKernels())));
});

test("after the first rehearsals, Dual, padding and a download of the user's own points compile nothing, and are right", async () => {
  const { device } = engine.gpu;
  await using session = new LocalSession(await openDevice({ device }));
  using onTheSpot = vi.spyOn(device, 'createComputePipeline');
  await rehearse(session.gpu, { acts: repertoire().slice(0, 6), atOnce: 2, async turn() {} });
  expect((await session.memory()).peakBytes).toBe(0);

  const rows = offsetsIn([20, 20, 20], [39, 29, 21]);
  const header = `ply\nformat binary_little_endian 1.0\nelement vertex ${rows.length}\n`;
  const properties = ['x', 'y', 'z'].map((axis) => `property int ${axis}\n`).join('');
  const bytes = Buffer.concat([
    Buffer.from(`${header}${properties}end_header\n`),
    Buffer.from(Int32Array.from(rows.flat()).buffer),
  ]);
  const file = { name: 'own.ply', bytes };
  const user = new Rehearsal(session);
  const recipe = await user.show(file, { resolution: sized(1), steps: [createStep('dual')] });
  const [grid] = (await openBytes((await user.write(recipe, {})).bytes)).grids;
  expect(Object.keys(voxelsOf(await decodeGrid(grid)))).toHaveLength(21 * 11 * 3);
  for (const max of [1, 2, 3, 8])
    await user.show(file, { resolution: sized(1), steps: [createStep('pad', { min: 0, max })] });
  expect(onTheSpot.mock.calls.map(([{ label }]) => label)).toEqual([]);
});
