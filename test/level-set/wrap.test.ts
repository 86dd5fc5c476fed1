import { expect, test } from 'vitest';
import { wrapPoints } from '../../src/ops/wrap/wrap';
import { rowsOf } from '../support/channels';
import { cloudOf, useGpu } from '../support/gpu';
import { seeded } from '../support/random';
import { ballVolume, errorsOf, expectNear, sphere, UNIT, volumeOf } from './support';

const context = useGpu();
const CENTRE = [0.3, 0.1, -0.4];

function scanOfBall(radius, count, noise) {
  const random = seeded(7);
  const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  return Array.from({ length: count }, () => {
    const way = [normal(), normal(), normal()];
    const scale = (radius + noise * normal()) / Math.hypot(...way);
    return way.map((value, axis) => CENTRE[axis] + value * scale);
  });
}

async function wrapped(points, options = {}) {
  using cloud = await cloudOf(context.gpu, points);
  return await wrapPoints(context.gpu, cloud, UNIT, options);
}

test('a noisy scan with a hole becomes the solid that it shows', async () => {
  using grid = await wrapped(scanOfBall(13, 6000, 0.5).filter(([x, y, z]) => z < 0 || Math.hypot(x, y) > 3));
  await expectNear(context.gpu, grid, sphere(CENTRE, 13), 1.5, 0.12);
  expect(Math.abs((await volumeOf(context.gpu, grid)) / ballVolume(13) - 1)).toBeLessThan(0.015);
});

test('an open scan is a thin sheet without holes, and a wider gap closes the opening', async () => {
  const bowl = scanOfBall(11, 3000, 0.2).filter(([, , z]) => z < 8);
  using sheet = await wrapped(bowl, { gap: 4 });
  await errorsOf(context.gpu, sheet, () => 0);
  const thickness = (await volumeOf(context.gpu, sheet)) / (2 * Math.PI * 11 * 19.4);
  expect(thickness).toBeGreaterThan(1.5);
  expect(thickness).toBeLessThan(2.6);
  const middle = (await rowsOf(context.gpu, sheet)).filter(
    ({ voxel }) => voxel[2] < 7 && Math.abs(sphere(CENTRE, 11)(voxel)) < 0.5,
  );
  expect(middle.filter(({ value }) => value >= 0)).toEqual([]);
  using solid = await wrapped(bowl, { gap: 15 });
  expect((await volumeOf(context.gpu, solid)) / ballVolume(11)).toBeGreaterThan(0.85);
});

test('no points give an empty level set', async () => {
  using grid = await wrapped([]);
  expect([grid.voxelCount, grid.own.semantic]).toEqual([0, 'distance']);
});
