import { afterAll, beforeAll, expect, test } from 'vitest';
import { dispose } from '../../src/base/disposable';
import { batchedSource, singles } from '../support/points';
import { openCountingEngine } from './loop-counter';

// A thousandth of the real budget, so that small inputs stand for large ones.
const STEPS = 2 ** 16;
/** A step is meant to be 32 turns of a light loop. */
const MOST_TURNS_A_STEP = 64;

let counting;
beforeAll(async () => void (counting = await openCountingEngine()));
afterAll(() => dispose(counting));

const cube = (side, keeps = () => true) =>
  Array.from({ length: side ** 3 }, (_, at) => [0, 1, 2].map((axis) => Math.floor(at / side ** axis) % side)).filter(
    keeps,
  );
const voxels = (engine, list) => engine.fromVoxels(Int32Array.from(list.flat()));
const points = (engine, list) => engine.loadPoints(batchedSource(singles(list)));
/** One voxel in each of 4,096 leaves. */
const dust = (engine) =>
  voxels(
    engine,
    cube(16).map((cell) => cell.map((index) => index * 8)),
  );

function box(engine, [x, y, z]) {
  const positions = Float32Array.from(cube(2).flatMap((corner) => [corner[0] * x, corner[1] * y, corner[2] * z]));
  const faces = [
    [0, 2, 3, 1],
    [4, 5, 7, 6],
    [0, 1, 5, 4],
    [2, 6, 7, 3],
    [0, 4, 6, 2],
    [1, 3, 7, 5],
  ];
  return engine.loadMesh({
    positions,
    triangles: Uint32Array.from(faces.flatMap(([a, b, c, d]) => [a, b, c, a, c, d])),
  });
}

const scribble = { shape: 'sphere', radius: 30, path: [0, 1, 2, 3].map((at) => [40 + (at % 2) * 50, 60, 50 + at * 5]) };

/** Each makes an input, and then from it something whose threads loop for as long as that input says. */
const cases = {
  'huge triangles in a wide band': [
    (engine) => box(engine, [150, 150, 20]),
    (engine, mesh) => engine.voxelizeMesh(mesh, { voxelSize: 1, mode: 'udf', band: 8 }),
  ],
  'a tall solid': [
    (engine) => box(engine, [60, 60, 3000]),
    (engine, mesh) => engine.voxelizeMesh(mesh, { voxelSize: 1, mode: 'solid' }),
  ],
  'large spheres': [
    (engine) => points(engine, cube(5)),
    (engine, cloud) => engine.levelSet(cloud, { voxelSize: 1, radius: 20 }),
  ],
  'a wide pad': [dust, (engine, grid) => engine.pad(grid, { min: -8, max: 8 })],
  'a channel through a wide pad': [
    (engine) =>
      points(
        engine,
        cube(4).map((cell) => cell.map((index) => index * 16)),
      ),
    async (engine, cloud) => {
      using grid = await engine.voxelize(cloud, { voxelSize: 1 });
      using counted = await engine.addChannels(grid, cloud);
      return await engine.pad(counted, { min: -8, max: 8 });
    },
  ],
  'a large factor': [(engine) => voxels(engine, cube(4)), (engine, grid) => engine.refine(grid, { factor: 96 })],
  'leaves of many islands': [
    (engine) =>
      voxels(
        engine,
        cube(88, ([x, y, z]) => (x + y + z) % 2 === 0 || z === 0),
      ),
    (engine, grid) => engine.removeIslands(grid, { minVoxels: 2, neighbours: 6 }),
  ],
  'a scribble with a large brush': [
    dust,
    (engine, grid) =>
      engine.edit(grid, [
        { ...scribble, kind: 'erase' },
        { ...scribble, kind: 'add', color: [1, 2, 3] },
      ]),
  ],
};

test.each(Object.entries(cases))(
  '%s: no submission exceeds its budget, and slices change nothing',
  async (_, [load, build]) => {
    const { engine, submissions } = counting;
    using input = await load(engine);
    async function runWith(steps) {
      await submissions();
      engine.gpu.commands.stepsPerSubmission = steps;
      using grid = await build(engine, input);
      engine.gpu.commands.stepsPerSubmission = Infinity;
      const counts = await submissions();
      const buffers = [grid.topology.leaves, ...grid.channels.map(({ values }) => values)];
      return { counts, bytes: Buffer.from(await engine.gpu.read(...buffers)) };
    }
    const whole = await runWith(Infinity);
    const sliced = await runWith(STEPS);
    const busiest = ({ counts }) => Math.max(...counts.map(({ turns }) => turns));
    expect(busiest(sliced)).toBeLessThan(busiest(whole));
    // One workgroup cannot be cut, and may alone exceed a budget this small.
    expect(sliced.counts.filter(({ turns, steps }) => turns > Math.max(steps, STEPS) * MOST_TURNS_A_STEP)).toEqual([]);
    expect(Math.max(...sliced.counts.map(({ steps }) => steps))).toBeLessThanOrEqual(STEPS * 2);
    expect(sliced.bytes.equals(whole.bytes)).toBe(true);
  },
);
