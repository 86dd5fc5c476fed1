import { describe, expect, test } from 'vitest';
import { CapacityError } from '../../src/base/errors';
import { createLattice } from '../../src/model/lattice';
import { resample } from '../../src/ops/resample/resample';
import { readChannel } from '../../src/tree/channels/channel';
import { gridOf, useGpu } from '../support/gpu';
import { applied, ballVolume, box, expectNear, made, sphere, volumeOf } from './support';

const context = useGpu();
const CENTRE = [0.3, -0.2, 0.45];
const ball = (radius, centre = CENTRE) => ['sphere', { radius, centre }];
const brick = (size, centre = CENTRE) => ['box', { size, centre }];
const minus = (a, b) => a.map((value, axis) => value - b[axis]);

/** The exact distance to a boolean of two balls on a line along x: to the parts of each that remain, or to their crease. */
function twoBalls(radius, apart, isInside) {
  const centres = [CENTRE, [CENTRE[0] + apart, CENTRE[1], CENTRE[2]]];
  const fields = centres.map((centre) => sphere(centre, radius));
  const crease = Math.sqrt(radius ** 2 - apart ** 2 / 4);
  return (p) => {
    const [x, y, z] = minus(p, CENTRE);
    const candidates = centres.map((centre, own) => {
      const foot = minus(p, centre).map((v, axis) => centre[axis] + (v * radius) / (fields[own](p) + radius));
      const sides = (mine) => isInside(...[mine, fields[1 - own](foot) < 0][own ? 'toReversed' : 'slice']());
      return sides(true) !== sides(false) ? Math.abs(fields[own](p)) : Infinity;
    });
    const size = Math.min(...candidates, Math.hypot(x - apart / 2, Math.hypot(y, z) - crease));
    return isInside(...fields.map((field) => field(p) < 0)) ? -size : size;
  };
}

const torus = (p) => Math.hypot(Math.hypot(p[0], p[1]) - 12, p[2]) - 4.5;
const cylinder = ([x, y, z]) => box([0, 0, 0], [15, 1e3, 9])([Math.hypot(x, y), 0, z]);

describe('against the true distance, in voxels', () => {
  test.each([
    ['sphere', [ball(20)], sphere(CENTRE, 20), 0.001, 0.001],
    ['box', [brick([21, 14, 9])], box(CENTRE, [21, 14, 9]), 0.001, 0.001],
    ['torus', [['torus', { radius: 12, tube: 4.5 }]], torus, 0.001, 0.001],
    ['cylinder', [['cylinder', { radius: 7.5, height: 9 }]], cylinder, 0.001, 0.001],
    ['offset 0.4', [ball(20), ['offset', { distance: 0.4 }]], sphere(CENTRE, 20.4), 0.03, 0.005],
    ['offset 10', [ball(10), ['offset', { distance: 10 }]], sphere(CENTRE, 20), 0.06, 0.02],
    ['offset -6', [ball(20), ['offset', { distance: -6 }]], sphere(CENTRE, 14), 0.06, 0.02],
    [
      'offset of a box',
      [brick([21, 14, 9]), ['offset', { distance: 5 }]],
      (p) => box(CENTRE, [21, 14, 9])(p) - 5,
      0.3,
      0.04,
    ],
    ['smooth', [ball(20), ['smooth']], sphere(CENTRE, 20), 0.07, 0.04],
    ['a wider band', [ball(14), ['levelSet', { band: 6 }]], sphere(CENTRE, 14), 0.06, 0.01],
    ['resample 1.3', [ball(20), ['resample', { size: 1.3 }]], sphere(CENTRE, 20), 0.04, 0.01],
    ['resample 0.3', [ball(6), ['resample', { size: 0.3 }]], sphere(CENTRE, 6), 0.2, 0.12],
    ['coarsen 4', [ball(28), ['coarsen', { factor: 4 }]], sphere(CENTRE, 28), 0.08, 0.02],
    ['refine', [ball(10), ['refine']], sphere(CENTRE, 10), 0.08, 0.05],
    ['dual', [ball(14), ['dual']], sphere(CENTRE, 14), 0.05, 0.025],
    [
      'pad',
      [brick([9, 9, 9]), ['pad', { min: [-1, 0, -2], max: [9, 0, 2] }]],
      box(minus(CENTRE, [-4, 0, 0]), [19, 9, 13]),
      0.4,
      0.02,
    ],
    [
      'erode',
      [brick([19, 19, 19]), ['erode', { min: -3, max: 1 }]],
      box(minus(CENTRE, [-1, -1, -1]), [15, 15, 15]),
      1.05,
      0.06,
    ],
    ['close', [ball(14), ['close', { steps: 2 }]], sphere(CENTRE, 14), 0.15, 0.04],
    ['open', [ball(14), ['open', { neighbours: 6, steps: 2 }]], sphere(CENTRE, 14), 0.3, 0.04],
    [
      'hollow',
      [brick([23, 23, 23]), ['hollow', { thickness: 4 }]],
      (p) => Math.max(box(CENTRE, [23, 23, 23])(p), -box(CENTRE, [15, 15, 15])(p)),
      1.05,
      0.02,
    ],
    [
      'crop',
      [brick([21, 21, 21]), ['clip', { min: [0, -99, -1e9], max: [1e9, 99, 4.2] }]],
      box([5.4, -0.2, -2.925], [10.8, 21, 14.25]),
      0.8,
      0.03,
    ],
    ['through a fog', [ball(14), ['fog'], ['levelSet']], sphere(CENTRE, 14), 0.4, 0.13],
    [
      'scaled and turned',
      [ball(7), ['scale', { factor: 2 }], ['rotate', { axis: 'x', degrees: 90 }], ['offset', { distance: 3 }]],
      sphere([0.6, -0.9, -0.4], 17),
      0.06,
      0.02,
    ],
  ])('%s', async (_, steps, truth, most, mean) => {
    using grid = await made(context.gpu, steps);
    await expectNear(context.gpu, grid, truth, most, mean);
  });

  const BOOLEANS = { union: (a, b) => a || b, difference: (a, b) => a && !b, intersection: (a, b) => a && b };
  test.each(Object.entries(BOOLEANS))('%s', async (op, isInside) => {
    using other = await made(context.gpu, [ball(20, minus(CENTRE, [-25, 0, 0]))]);
    using grid = await made(context.gpu, [ball(20), [op, { other }]]);
    await expectNear(context.gpu, grid, twoBalls(20, 25, isInside), 0.8, 0.02);
  });

  test('an operand on another lattice, and turned', async () => {
    const centre = minus(CENTRE, [-15, 0, 0]);
    const steps = [ball(12, [centre[1], -centre[0], centre[2]]), ['rotate', { axis: 'z', degrees: 90 }]];
    using other = await made(context.gpu, steps, createLattice(0.7, [0.1, 0.2, 0.3]));
    using grid = await made(context.gpu, [ball(12), ['union', { other }]]);
    await expectNear(context.gpu, grid, twoBalls(12, 15, BOOLEANS.union), 0.8, 0.03);
  });
});

test('boxes that touch unite without a crack, and a level set less itself is empty', async () => {
  const { gpu } = context;
  using right = await made(gpu, [brick([10, 10, 10], [5, 0, 0])]);
  using both = await made(gpu, [brick([10, 10, 10], [-5, 0, 0]), ['union', { other: right }]]);
  await expectNear(gpu, both, box([0, 0, 0], [20, 10, 10]), 0.4, 0.02);
  using none = await applied(gpu, both, ['difference', { other: both }]);
  expect(none.voxelCount).toBe(0);
});

test('a part that lies wholly inside another is swallowed, or leaves a cavity', async () => {
  const { gpu } = context;
  using other = await made(gpu, [ball(5)]);
  using large = await made(gpu, [ball(26)]);
  using united = await applied(gpu, other, ['union', { other: large }]);
  expect(await readChannel(gpu, united.own)).toEqual(await readChannel(gpu, large.own));
  using cavity = await applied(gpu, large, ['difference', { other }]);
  await expectNear(gpu, cavity, (p) => Math.max(sphere(CENTRE, 26)(p), -sphere(CENTRE, 5)(p)), 0.001, 0.001);
});

test('a mask becomes a surface of its volume, cuts a level set, and is cut by one', async () => {
  const { gpu } = context;
  const cube = Array.from({ length: 12 ** 3 }, (_, at) => [at % 12, Math.floor(at / 12) % 12, Math.floor(at / 144)]);
  using mask = await gridOf(gpu, cube);
  using surface = await applied(gpu, mask, ['levelSet']);
  await expectNear(gpu, surface, box([5.5, 5.5, 5.5], [12, 12, 12]), 1.05, 0.15);
  using round = await made(gpu, [ball(9, [-0.5, -0.5, -0.5])]);
  using bitten = await applied(gpu, round, ['difference', { other: mask }]);
  expect((await volumeOf(gpu, bitten)) / ballVolume(9)).toBeCloseTo(7 / 8, 1);
  using corner = await applied(gpu, mask, ['intersection', { other: round }]);
  expect(corner.own).toBeUndefined();
  expect(corner.voxelCount).toBe(cube.filter((voxel) => sphere([-0.5, -0.5, -0.5], 9)(voxel) < 0).length);
});

test('a fog has tiles inside, and its densities add up to the volume', async () => {
  using grid = await made(context.gpu, [ball(24)]);
  using fog = await applied(context.gpu, grid, ['fog']);
  expect(fog.own.semantic).toBe('fog');
  expect(fog.tiles[0].topology.voxelCount).toBeGreaterThan(8);
  expect([...new Set(await readChannel(context.gpu, fog.tiles[0].channels[0]))]).toEqual([1]);
  expect((await volumeOf(context.gpu, grid)) / ballVolume(24)).toBeCloseTo(1, 2);
});

test('islands are measured by their volume', async () => {
  using grid = await made(context.gpu, [ball(9), ball(3, [15, 0, 0]), ['removeIslands', { voxels: 200 }]]);
  await expectNear(context.gpu, grid, sphere(CENTRE, 9), 0.1, 0.005);
});

test('resampling by whole voxels keeps the distances, and one that cannot fit is refused', async () => {
  using grid = await made(context.gpu, [ball(5)]);
  using moved = await resample(context.gpu, grid, createLattice(1, [3, -9, 0]));
  await expectNear(context.gpu, moved, sphere(CENTRE, 5), 0.05, 0.001);
  await expect(resample(context.gpu, grid, createLattice(1e-4))).rejects.toThrow(/more than this GPU can hold/);
});

test('an offset may consume a level set, and one that is too far is refused', async () => {
  using grid = await made(context.gpu, [ball(4), ['offset', { distance: -9 }], ['smooth'], ['refine'], ['dilate']]);
  expect(grid.voxelCount).toBe(0);
  await expect(made(context.gpu, [ball(4), ['offset', { distance: 1e5 }]])).rejects.toThrow(CapacityError);
});
