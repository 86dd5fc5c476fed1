import { describe, expect, test } from 'vitest';
import { createLattice, worldOf } from '../../src/model/lattice';
import { pickVoxel } from '../../src/viewer/pick';
import { gridOf, useGpu } from '../support/gpu';
import { seeded } from '../support/random';
import { block, castRay, HEIGHT, render, shotOf, WIDTH } from './support';

const context = useGpu();
const UNIT = createLattice(1, [0, 0, 0]);

function scatter(seed, centre, reach, count) {
  const random = seeded(seed);
  return Array.from({ length: count }, () => centre.map((middle) => middle + random.int(-reach, reach - 1)));
}

const gridOn = (voxels, lattice = UNIT) =>
  gridOf(
    context.gpu,
    voxels.map((ijk) => worldOf(lattice, ijk)),
    lattice,
  );

/** Every pixel's depth must lie between those of slightly larger and slightly smaller voxels. */
function expectDepths({ lens, depths }, voxels, lattice) {
  const slack = Math.max(...lattice.voxelSize) * 1e-3;
  const wrong = depths.flatMap((depth, index) => {
    const point = { x: (index % WIDTH) + 0.5, y: Math.floor(index / WIDTH) + 0.5 };
    const [least, most] = [0.003, -0.003].map((grow) => castRay(lens, point, voxels, lattice, grow).depth);
    return depth >= least - slack && depth <= most + slack ? [] : [{ ...point, depth, least, most }];
  });
  expect(wrong.slice(0, 3)).toEqual([]);
  expect(depths.filter(Number.isFinite).length).toBeGreaterThan(150);
}

const CASES = {
  'around the corner of eight root tiles': { centre: [0, 0, 0] },
  'across lower nodes': { centre: [128, -256, 1152] },
  'at the ends of int32': { centre: [2 ** 31 - 12, -(2 ** 31) + 12, 2 ** 31 - 4096] },
  'at survey coordinates, with a size for each axis': {
    centre: [40, 4096, -8],
    lattice: createLattice([0.01, 0.02, 0.013], [515_000.25, 4_918_000.5, 2300]),
  },
  'with tiny voxels': { centre: [5, 5, 5], lattice: createLattice(1e-20, [0, 0, 0]) },
  'from inside': { centre: [4096, 0, 0], camera: { distance: 3.3 } },
  'straight along an axis': { centre: [0, 0, 0], camera: { yaw: 0, pitch: Math.PI / 2 } },
};

describe.each([false, true])('orthographic: %s', (orthographic) => {
  test.each(Object.entries(CASES))('depths match a CPU ray cast %s', async (_, { centre, lattice = UNIT, camera }) => {
    const voxels = scatter(1, centre, 12, 500);
    using grid = await gridOn(voxels, lattice);
    const distance = 55 * lattice.voxelSize[0];
    const view = { target: worldOf(lattice, centre), distance, yaw: 2.2, pitch: -0.4, ...camera };
    expectDepths(await render(context.gpu, { grids: [{ id: 'a', grid }] }, view, { orthographic }), voxels, lattice);
  });
});

test('picks give the voxel, face and position of a CPU ray cast', async () => {
  const lattice = createLattice([0.5, 0.25, 0.4], [7e5, -3e6, 10]);
  const voxels = scatter(2, [-4096, 128, 0], 10, 900);
  using grid = await gridOn(voxels, lattice);
  using other = await gridOn([[0, 0, 0]]);
  const grids = [
    { id: 'other', grid: other },
    { id: 'a', grid },
  ];
  const random = seeded(3);
  let hits = 0;
  for (let trial = 0; trial < 60; trial++) {
    const camera = {
      target: worldOf(lattice, [-4096, 128, 0]),
      distance: 16,
      yaw: random() * 7,
      pitch: random() * 2 - 1,
    };
    using shot = shotOf({ grids }, camera, { up: trial % 2 ? 'y' : 'z' });
    const point = { x: random() * WIDTH, y: random() * HEIGHT };
    const { ijk, face, depth } = castRay(shot.lens, point, voxels, lattice);
    const pick = await pickVoxel(context.gpu, shot, point);
    expect(pick?.ijk).toEqual(ijk);
    if (!pick) continue;
    hits++;
    expect(pick.grid).toBe('a');
    expect(pick.normal[face]).toBe(-Math.sign(shot.lens.ray(point).direction[face]));
    shot.lens.unproject(point, depth / 16).forEach((part, axis) => expect(pick.position[axis]).toBeCloseTo(part, 2));
  }
  expect(hits).toBeGreaterThan(15);
});

test.each([
  [{ axis: 1, position: 2.2, flip: true }, ([, y]) => y >= 3],
  [{ axis: 2, position: -3.7 }, ([, , z]) => z <= -4],
])('a section %j leaves the voxels on one side', async (section, keeps) => {
  const voxels = scatter(4, [0, 0, 0], 12, 900);
  using grid = await gridOn(voxels);
  const camera = { target: [0, 0, 0], distance: 50, yaw: 0.4, pitch: 0.6 };
  expectDepths(
    await render(context.gpu, { grids: [{ id: 'a', grid }] }, camera, { section }),
    voxels.filter(keeps),
    UNIT,
  );
});

test('several grids hide each other, whatever the batches', async () => {
  const [first, second] = [5, 6].map((seed) => scatter(seed, [0, 0, 0], 12, 250));
  using a = await gridOn(first);
  using b = await gridOn(second);
  const scene = { grids: [a, b].map((grid, id) => ({ id: `${id}`, grid })) };
  const camera = { target: [0, 0, 0], distance: 50, yaw: 4, pitch: 0.3 };
  const whole = await render(context.gpu, scene, camera, { ground: true }, { shadows: true });
  expectDepths(whole, [...first, ...second], UNIT);
  const batched = await render(context.gpu, scene, camera, { ground: true }, { shadows: true, batchPixels: 1 });
  expect(batched.colors).toEqual(whole.colors);
});

test('a ray meets a row of far-apart tiles in order, from either end', async () => {
  const voxels = Array.from({ length: 21 }, (_, n) => block([n * 1e5 - 1e6, -1, -1], [n * 1e5 - 1e6, 1, 1])).flat();
  using grid = await gridOn(voxels);
  for (const side of [-1, 1]) {
    const camera = { target: [0, 0, 0], distance: 20, yaw: (side * Math.PI) / 2 };
    using shot = shotOf({ grids: [{ id: 'a', grid }] }, camera, { orthographic: true });
    expect((await pickVoxel(context.gpu, shot, { x: WIDTH / 2, y: HEIGHT / 2 })).ijk).toEqual([side * 1e6, 0, 0]);
  }
});

test.each([60, 400, 3000, 1e6, 2e9])(
  'lone voxels up to %d away stay visible when far smaller than a pixel',
  async (reach) => {
    const voxels = scatter(7, [0, 0, 0], reach, 12);
    using grid = await gridOn(voxels);
    const camera = { target: [0, 0, 0], distance: reach * 6, yaw: 0.5, pitch: 0.4 };
    const { depths } = await render(context.gpu, { grids: [{ id: 'a', grid }] }, camera);
    const covered = depths.filter(Number.isFinite).length;
    expect(covered).toBeGreaterThanOrEqual(6);
    expect(covered).toBeLessThan(80);
  },
);
