import { expect, test } from 'vitest';
import { Grid } from '../../src/tree/grid';
import { useEngine } from '../engine/support';
import { seeded } from '../support/random';
import { block, castRay } from '../viewer/support';
import { triplesOf } from './support';

const engine = useEngine();
const FAR = [515_000, 4_918_000, 2300];

function fieldOf(voxels, valueOf, schema, options) {
  const values = (schema.type === 'i32' ? Int32Array : Float32Array).from(voxels.flatMap(valueOf));
  return engine.fromVoxels(Int32Array.from(voxels.flat()), {
    ...options,
    channels: [{ name: 'v', isOwn: true, ...schema, values }],
  });
}

function ball(options) {
  const distance = (ijk) => (Math.hypot(...ijk) - 14) * options.voxelSize;
  const voxels = block([-18, -18, -18], [18, 18, 18]).filter((ijk) => Math.abs(distance(ijk)) <= 3 * options.voxelSize);
  return fieldOf(voxels, distance, { semantic: 'distance', background: [3 * options.voxelSize] }, options);
}

test('a linear field is sampled exactly, turned and at survey coordinates', async () => {
  using plain = await fieldOf(
    block([-9, -9, -9], [9, 9, 9]),
    ([i, j, k]) => [i + 2 * j, k],
    { components: 2 },
    { voxelSize: 0.01, origin: FAR },
  );
  using grid = await engine.rotate(plain, { axis: 'z', degrees: 90, centre: FAR });
  const random = seeded(1);
  const offsets = Array.from({ length: 200 }, () => [0, 1, 2].map(() => random() * 16 - 8));
  const values = await engine.sample(
    grid,
    offsets.flatMap((offset) => offset.map((part, axis) => FAR[axis] + part / 100)),
  );
  offsets.flatMap(([x, y, z]) => [y - 2 * x, z]).forEach((value, at) => expect(values[at]).toBeCloseTo(value, 4));
});

test('samples blend leaves, tiles and the background, and integers are the nearest', async () => {
  using leaves = await fieldOf([[0, 0, 0]], () => 1, { background: [20] });
  using tiles = await fieldOf([[-1, 0, 0]], () => 5, {});
  using grid = new Grid({ ...leaves, tiles: [{ ...tiles.layers[0], span: 8 }] });
  const along = [-4, -0.5, 0, 0.25, 1e12].flatMap((x) => [x, 0, 0]);
  expect([...(await engine.sample(grid, along))]).toEqual([5, 3, 1, 5.75, 20]);
  using labels = await fieldOf([[0, 0, 0]], () => 2 ** 24 + 1, { type: 'i32', background: [-1] });
  expect([...(await engine.sample(labels, along))]).toEqual([-1, 2 ** 24 + 1, 2 ** 24 + 1, 2 ** 24 + 1, -1]);
  await expect(engine.sample(labels, along, { interpolation: 'linear' })).rejects.toThrow(/must be nearest/);
  await expect(engine.sample(grid, [0, NaN, 0])).rejects.toThrow(/entry 1 is NaN/);
  await expect(engine.sample(grid, [0, 0])).rejects.toThrow(/triples/);
});

test('a level set is negative all through its inside, and rays meet its surface', async () => {
  using grid = await ball({ voxelSize: 0.5, origin: FAR });
  const inside = await engine.sample(
    grid,
    [0, 7, 30].flatMap((x) => [FAR[0] + x, FAR[1], FAR[2]]),
  );
  expect([...inside]).toEqual([-1.5, 0, 1.5]);

  const random = seeded(2);
  const outwards = Array.from({ length: 60 }, () => {
    const way = [0, 1, 2].map(() => random() - 0.5);
    return way.map((part) => part / Math.hypot(...way));
  });
  const origins = outwards.flatMap((way) => way.map((part, axis) => FAR[axis] + part * 1e5));
  const directions = outwards.flat().map((part) => -3 * part);
  const { distances, normals } = await engine.raycast(grid, { origins, directions });
  expect(Math.max(...distances.map((distance) => Math.abs(distance - (1e5 - 7))))).toBeLessThan(0.015);
  outwards.flat().forEach((part, at) => expect(normals[at]).toBeCloseTo(part, 1));
  expect((await engine.raycast(grid, { origins: FAR, directions: [0, 0, 1] })).distances[0]).toBeCloseTo(7, 3);
  expect((await engine.raycast(grid, { origins: FAR, directions: [0, 0, 1] }, { maxDistance: 6.9 })).distances[0]).toBe(
    Infinity,
  );
});

test('rays meet the voxels and tiles that a CPU ray cast does, in a sheared grid', async () => {
  const random = seeded(3);
  const voxels = block([-8, -8, -8], [7, 7, 7]).filter(() => random() < 0.03);
  using leaves = await engine.fromVoxels(Int32Array.from(voxels.flat()), { voxelSize: [1, 0.5, 2] });
  using tiles = await engine.fromVoxels(Int32Array.of(1, 0, 0));
  const placement = { matrix: [-1, 0.4, 0, 0, 1.3, 0.2, 0.3, 0, 0.8], translation: [1, 2, 3] };
  using grid = new Grid({ ...leaves, tiles: [{ ...tiles.layers[0], span: 8 }], placement });
  const rays = Array.from({ length: 200 }, () => {
    const origin = [0, 1, 2].map(() => random() * 60 - 30);
    const way = origin.map((part) => random() * 20 - 10 - part);
    return { origin, direction: way.map((part) => part / Math.hypot(...way)) };
  });
  const hits = await engine.raycast(grid, {
    origins: rays.flatMap(({ origin }) => origin),
    directions: rays.flatMap(({ direction }) => direction),
  });
  const all = [...voxels, ...block([8, 0, 0], [15, 7, 7])];
  const expected = rays.map((ray) =>
    castRay({ ray: () => ray, forward: ray.direction }, undefined, all, { ...grid.lattice, placement }),
  );
  expect([...hits.distances]).toEqual(expected.map(({ depth }) => expect.closeTo(depth, 3)));
  expect(triplesOf(hits.voxels)).toEqual(expected.map(({ ijk = [0, 0, 0] }) => ijk));
  expect(expected.filter(({ ijk }) => ijk?.[0] >= 8).length).toBeGreaterThan(5);
  await expect(engine.raycast(grid, { origins: [0, 0, 0], directions: [0, 0, 0] })).rejects.toThrow(/ray 0 is zero/);
});
