import { expect, test } from 'vitest';
import { InputError } from '../../src/base/errors';
import { NO_COLOR } from '../../src/model/channel';
import { packColor } from '../../src/ops/edit/color';
import { readChannel } from '../../src/tree/channels/channel';
import { rowsOf } from '../support/channels';
import { gridOf, useGpu } from '../support/gpu';
import { applied, ballVolume, box, errorsOf, expectNear, made, sphere, volumeOf } from './support';

const context = useGpu();
const RED = [200, 10, 10];
const BLUE = [10, 10, 200];
const ORIGIN = [0, 0, 0];
const ball = (radius, centre = ORIGIN) => ['sphere', { radius, centre }];
const edit = (edit) => ['edit', { edit }];
const stroke = (kind, radius, path, rest) =>
  edit({ kind, shape: 'sphere', radius, path, ...(kind === 'add' && { color: RED }), ...rest });
const inBox = (min, max) => [{ mode: 'add', region: { shape: 'box', min, max } }];
const valueAt = (rows, voxel) => rows.find((row) => row.voxel.join() === voxel.join());

test('a stroke in the air is a capsule, or a swept cube, with its mirror image', async () => {
  const path = [
    [-8.2, 9, 0.3],
    [0, 9, 0.3],
    [7.1, 9, 0.3],
  ];
  const along = ([x, y, z]) => [x - Math.min(Math.max(x, -8.2), 7.1), Math.abs(y) - 9, z - 0.3];
  using round = await made(context.gpu, [stroke('add', 4.4, path, { mirror: { y: 0 } })]);
  await expectNear(context.gpu, round, (p) => sphere(ORIGIN, 4.4)(along(p)), 0.2, 0.01);
  expect([...new Set(await readChannel(context.gpu, round.colors))]).toEqual([packColor(RED)]);
  using square = await made(context.gpu, [stroke('add', 4.4, path, { shape: 'cube' })]);
  await expectNear(context.gpu, square, box([-0.55, 9, 0.3], [24.1, 8.8, 8.8]), 0.4, 0.01);
});

test('the eraser leaves a closed dent in the old colour, and far leaves keep their bits', async () => {
  const { gpu } = context;
  using before = await made(gpu, [stroke('add', 22, [ORIGIN], { color: BLUE })]);
  using after = await applied(gpu, before, stroke('erase', 6, [[22, 0, 0]]));
  await expectNear(gpu, after, (p) => Math.max(sphere(ORIGIN, 22)(p), -sphere([22, 0, 0], 6)(p)), 1.5, 0.005);
  expect([...new Set(await readChannel(gpu, after.colors))]).toEqual([packColor(BLUE)]);
  const farSide = async (grid) => (await rowsOf(gpu, grid)).filter(({ voxel }) => voxel[0] < 0);
  expect(JSON.stringify(await farSide(after))).toBe(JSON.stringify(await farSide(before)));
});

test('a blend fills the crease, and Add colours only its own surface', async () => {
  const { gpu } = context;
  using floor = await made(gpu, [['box', { size: [44, 44, 10], centre: [0, 0, -5] }]]);
  using sharp = await applied(gpu, floor, stroke('add', 6, [ORIGIN]));
  using blended = await applied(gpu, floor, stroke('add', 6, [ORIGIN], { blend: 6 }));
  const [crease, fillet] = [await rowsOf(gpu, sharp), await rowsOf(gpu, blended)];
  expect(valueAt(crease, [7, 0, 1]).value).toBeCloseTo(1, 1);
  expect(valueAt(fillet, [7, 0, 1]).value).toBeLessThan(-0.3);
  expect(valueAt(fillet, [16, 0, 1])).toEqual({ voxel: [16, 0, 1], value: 1, color: NO_COLOR });
  expect(valueAt(fillet, [0, 0, 6]).color).toBe(packColor(RED));
  await errorsOf(gpu, blended, () => 0);
});

test('the Smooth brush flattens a bump under it and no other, and refuses voxels', async () => {
  const { gpu } = context;
  const floor = ['box', { size: [50, 20, 10], centre: [0, 0, -5] }];
  const smoothing = stroke('smooth', 8, [[-12, 0, 0]]);
  using grid = await made(gpu, [floor, ball(2.5, [-12, 0, 0]), ball(2.5, [12, 0, 0]), smoothing]);
  const rows = await rowsOf(gpu, grid);
  expect(valueAt(rows, [12, 0, 2]).value).toBeCloseTo(-0.5, 2);
  expect(valueAt(rows, [-12, 0, 2]).value).toBeGreaterThan(0.3);
  await errorsOf(gpu, grid, () => 0);
  using voxels = await gridOf(gpu, [ORIGIN]);
  await expect(applied(gpu, voxels, smoothing)).rejects.toThrow(InputError);
});

test.each([
  ['delete', { selection: inBox([0.4, -99, -99], [99, 99, 99]) }, 0.5],
  ['keep', { selection: inBox([0.4, 0.4, -99], [99, 99, 99]) }, 0.25],
  ['move', { selection: inBox([0.4, -99, -99], [99, 99, 99]), offset: [9, 3, 0] }, 1],
  ['crop', { min: [0.5, 0.5, 0.5], max: [99, 99, 99] }, 0.125],
])('%s caps the cut', async (kind, rest, share) => {
  using grid = await made(context.gpu, [ball(12, [0.5, 0.5, 0.5]), edit({ kind, ...rest })]);
  await errorsOf(context.gpu, grid, () => 0);
  expect((await volumeOf(context.gpu, grid)) / ballVolume(12) / share).toBeCloseTo(1, 1);
});

test('a connected selection takes one whole solid', async () => {
  const selection = [{ mode: 'add', region: { shape: 'connected', seed: [28, 0, 0] } }];
  using grid = await made(context.gpu, [ball(8), ball(6, [22, 0, 0]), edit({ kind: 'delete', selection })]);
  await expectNear(context.gpu, grid, sphere(ORIGIN, 8), 0.05, 0.002);
});

test.each([[['dual']], [['resample', { size: 1.3 }]], [['coarsen']]])(
  'colours change no distance in %j',
  async (step) => {
    const { gpu } = context;
    using colored = await made(gpu, [
      stroke('add', 4, [
        [-3, 0, 0],
        [3, 2, 0],
      ]),
      stroke('erase', 3, [[0, 3, 1]]),
    ]);
    using plain = colored.with({ channels: [colored.own] });
    using first = await applied(gpu, colored, step);
    using second = await applied(gpu, plain, step);
    expect(await readChannel(gpu, first.own)).toEqual(await readChannel(gpu, second.own));
  },
);

test('colours follow the surface through offsets, unions and resampling', async () => {
  const { gpu } = context;
  using other = await made(gpu, [stroke('add', 7, [[9, 0, 0]], { color: BLUE })]);
  const steps = [
    ['union', { other }],
    ['offset', { distance: 4 }],
    ['resample', { size: 1.7 }],
  ];
  using grid = await made(gpu, [stroke('add', 7, [[-9, 0, 0]]), ...steps]);
  const rows = (await rowsOf(gpu, grid)).filter(({ voxel }) => Math.abs(voxel[0]) > 1);
  expect(rows.length).toBeGreaterThan(1000);
  expect(rows.filter(({ voxel, color }) => color !== packColor(voxel[0] < 0 ? RED : BLUE))).toEqual([]);
});
