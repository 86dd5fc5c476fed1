import { expect, test, vi } from 'vitest';
import { Evaluator } from '../../src/engine/evaluate/evaluator';
import { importFiles } from '../../src/engine/import';
import { serialise } from '../../src/engine/library/gpu-image';
import { EMPTY_RECIPE } from '../../src/engine/recipe';
import { CapacityError } from '../../src/base/errors';
import { blob, exported, plyOf, sized, useEngine } from '../engine/support';
import { collect } from '../nvdb/support';
import { batchedSource, doubles, onSphere, singles } from '../support/points';
import { seeded } from '../support/random';

const engine = useEngine();
const voxelSize = 0.5;

/** Every format, skipped records, ties, shifted lattices and several root tiles, with some that go alone. */
function variedInputs() {
  const random = seeded(3);
  const ball = (count, radius, centre) => onSphere(random, count, radius, centre);
  const integers = { format: 'i32', scale: [0.25, 0.25, 0.25], offset: [5e5, -4e6, 0] };
  return [
    singles(ball(1500, 9)),
    doubles(ball(1024, 40, [2040, 70, -90])),
    doubles([]),
    { ...integers, xyz: Int32Array.from(ball(700, 50).flat()) },
    singles([[NaN, 0, 0], ...ball(3, 2, [-300, 9, 9])]),
    doubles([[0.25, -0.25, 0.75]]),
    doubles([...ball(50, 3), [9e4, 0, 0]]),
    doubles(ball(30, 2500, [7e6, 1024, 1024]).map(([x]) => [x, 5, 5])),
    singles(ball(2049, 12, [30, 30, 30])),
    doubles(ball(200, 5, [-1e9, 20, 20])),
    singles(ball(5, 1, [9, 9, 9])),
  ].map((coordinates) => batchedSource(coordinates));
}

async function loaded(stack, inputs) {
  const clouds = [];
  for (const input of inputs) clouds.push(stack.use(await engine.loadPoints(input)));
  return clouds;
}

const smallClouds = (count) => Array.from({ length: count }, (_, seed) => blob(40, [9, 9, 9], seed + 1));
const asArrays = (clouds) => clouds.map((rows) => Float32Array.from(rows.flatMap((row) => row.slice(0, 3))));
const fileOf = (grids, options) => collect(engine.writeNvdb(grids, options)).then(Buffer.from);

test('a batch gives the grids and bytes of one build after another', async () => {
  using stack = new DisposableStack();
  const clouds = await loaded(stack, variedInputs());
  clouds.push(stack.use(await engine.loadPoints(variedInputs().slice(0, 2))));
  const alone = [];
  for (const cloud of clouds) alone.push(stack.use(await engine.voxelize(cloud, { voxelSize })));
  using batch = await engine.voxelizeBatch(clouds, { voxelSize });
  expect(batch.filter(({ topology }) => topology.root.allocation.slice)).toHaveLength(10);

  const wanted = [];
  for (const [index, grid] of batch.entries()) {
    expect([grid.lattice, grid.bounds]).toEqual([alone[index].lattice, alone[index].bounds]);
    using file = await engine.prepareFile(alone[index]);
    wanted.push(await file.images[0].read(0, file.images[0].size));
  }
  using image = await serialise(engine.gpu, batch, {});
  expect(Buffer.from(await engine.gpu.read(image.owned)).equals(Buffer.concat(wanted))).toBe(true);
  for (const options of [{ checksum: 'partial' }, { type: 'mask' }, { type: 'density' }]) {
    const [together, apart] = [await fileOf(batch.slice(1, 5), options), await fileOf(alone.slice(1, 5), options)];
    expect(together.equals(apart), JSON.stringify(options)).toBe(true);
  }

  // Operations and look-ups go through each member's own root.
  for (const index of [1, 7]) {
    const changed = async (grid) => {
      using counted = await engine.addChannels(grid, clouds[index]);
      using grown = await engine.dilate(counted, { neighbours: 6 });
      return [await engine.readVoxels(grown), await engine.readChannel(grown, 'count')];
    };
    expect(await changed(batch[index])).toEqual(await changed(alone[index]));
  }
});

async function callsOf(work) {
  const spies = [vi.spyOn(engine.gpu.commands, 'dispatch'), vi.spyOn(engine.gpu, 'read')];
  await work();
  const [dispatches, reads] = spies.map(({ mock }) => mock.calls.length);
  vi.restoreAllMocks();
  return { dispatches, reads };
}

test('dispatches and waits do not grow with a batch, up to its file', async () => {
  const calls = [];
  for (const count of [12, 24]) {
    using stack = new DisposableStack();
    const clouds = await loaded(stack, asArrays(smallClouds(count)));
    const build = async () => fileOf(stack.use(await engine.voxelizeBatch(clouds, { voxelSize })));
    calls.push(await callsOf(build));
  }
  expect(calls[1]).toEqual(calls[0]);
});

test('a grid outlives its batch, and clouds that do not fit together are built one by one', async () => {
  using stack = new DisposableStack();
  const clouds = await loaded(stack, asArrays(smallClouds(8)));
  const third = async () => {
    using batch = await engine.voxelizeBatch(clouds, { voxelSize });
    return stack.use(batch[2].share());
  };
  const together = await third();
  vi.spyOn(engine.gpu, 'allocate').mockImplementationOnce(() => {
    throw new CapacityError('Full');
  });
  const apart = await third();
  vi.restoreAllMocks();
  expect([together, apart].map(({ topology }) => Boolean(topology.root.allocation.slice))).toEqual([true, false]);
  expect(await engine.readVoxels(together)).toEqual(await engine.readVoxels(apart));
});

test('an export builds separate clouds as a batch', async () => {
  const inputs = smallClouds(32).map((rows, index) => ({ name: `${index}.ply`, bytes: plyOf(rows) }));
  const settings = { resolution: sized(voxelSize) };
  const { recipe, files } = await importFiles(EMPTY_RECIPE, inputs, { separate: true, settings });
  await using oneByOne = new Evaluator(engine);
  using _ = await oneByOne.evaluate(recipe, files);
  await using evaluator = new Evaluator(engine);
  const { dispatches } = await callsOf(() => exported(evaluator, recipe, files));
  expect(dispatches).toBeLessThan(inputs.length);
  for (const choice of [{}, { preset: 'fvdb' }])
    expect(
      Buffer.compare(await exported(evaluator, recipe, files, choice), await exported(oneByOne, recipe, files, choice)),
    ).toBe(0);
});
