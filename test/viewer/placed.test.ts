import { expect, test } from 'vitest';
import { createLattice, worldOf } from '../../src/model/lattice';
import { placedBy } from '../../src/model/placement';
import { Grid } from '../../src/tree/grid';
import { pickVoxel } from '../../src/viewer/pick';
import { cloudOf, gridOf, useGpu } from '../support/gpu';
import { seeded } from '../support/random';
import { block, castRay, gridWith, HEIGHT, render, shotOf, strongest, WIDTH } from './support';

const context = useGpu();
const UNIT = createLattice(1, [0, 0, 0]);
const [COS, SIN] = [Math.cos(0.5), Math.sin(0.5)];
const PLACEMENTS = {
  turned: { matrix: [COS, -SIN, 0, SIN, COS, 0, 0, 0, 1], translation: [5e5, 4e6, 30] },
  'sheared and mirrored': { matrix: [-1, 0.4, 0, 0, 1.3, 0.2, 0.3, 0, 0.8], translation: [1, 2, 3] },
};
const sceneOf = (grid, more) => ({ grids: [{ id: 'a', grid, ...more }] });

/** Picks at random, and holds each to a CPU ray cast through these voxels. */
async function expectPicks(grid, voxels, target, changes) {
  const random = seeded(5);
  const where = { ...grid.lattice, placement: grid.placement };
  let hits = 0;
  for (let trial = 0; trial < 30; trial++) {
    using shot = shotOf(sceneOf(grid), { target, distance: 30, yaw: random() * 7, pitch: random() * 2 - 1 }, changes);
    const point = { x: (0.25 + random() / 2) * WIDTH, y: random() * HEIGHT };
    const [{ ijk, face, depth }, pick] = [
      castRay(shot.lens, point, voxels, where),
      await pickVoxel(context.gpu, shot, point),
    ];
    expect(pick?.ijk).toEqual(ijk);
    if (!pick) continue;
    hits++;
    expect(pick.centre).toEqual(placedBy(grid.placement, worldOf(grid.lattice, ijk)));
    expect(Math.abs(pick.normal[face])).toBe(1);
    expect(voxels).not.toContainEqual(ijk.map((index, axis) => index + pick.normal[axis]));
    shot.lens.unproject(point, depth / 30).forEach((part, axis) => expect(pick.position[axis]).toBeCloseTo(part, 1));
  }
  expect(hits).toBeGreaterThan(10);
}

test.each(Object.entries(PLACEMENTS))('picks in a %s grid match a CPU ray cast', async (_, placement) => {
  const random = seeded(1);
  const voxels = block([-6, -6, -6], [5, 5, 5]).filter(() => random() < 0.2);
  using plain = await gridOf(context.gpu, voxels);
  using grid = new Grid({ ...plain, placement });
  await expectPicks(grid, voxels, placement.translation);
});

test('a section cuts a turned grid flat, and the wires of its leaves turn with it', async () => {
  const placement = { ...PLACEMENTS.turned, translation: [0, 0, 0] };
  using plain = await gridOf(context.gpu, block([-8, -8, -8], [7, 7, 7]));
  using grid = new Grid({ ...plain, placement });
  const flat = { orthographic: true, colorBy: 'solid' };
  const section = { axis: 1, position: 1.25, flip: true };
  const { depthAt } = await render(
    context.gpu,
    sceneOf(grid),
    { target: [0, 0, 0], distance: 40 },
    { ...flat, section },
  );
  expect([-5, 0, 4].map((x) => depthAt([x, 0, 3]))).toEqual(Array(3).fill(expect.closeTo(41.25, 3)));

  const above = { target: [0, 0, 0], distance: 40, pitch: Math.PI / 2 };
  const { colorAt } = await render(context.gpu, sceneOf(grid), above, { ...flat, layers: { leaves: true } });
  const redAt = (position) => colorAt(placedBy(placement, position))[0];
  expect(Math.min(...[4, 5, 6].map((x) => redAt([x, -0.5, 7.5])))).toBeLessThan(redAt([4, 3.5, 7.5]) - 20);
});

/** Leaf voxels beside tiles 8 wide, each with a value of one channel. */
async function tiled(given, inLeaves, inTiles, span = 8) {
  using leaves = await gridWith(context.gpu, block([0, 0, 0], [7, 7, 7]), given, () => inLeaves);
  using tiles = await gridWith(context.gpu, block([-1, -1, 0], [-1, 0, 0]), given, () => inTiles);
  return new Grid({ ...leaves, tiles: [{ span, topology: tiles.topology, channels: tiles.channels }] });
}
const COLOR = { name: 'paint', type: 'rgba8' };

test('a pick in a tile gives its voxel, also on a section', async () => {
  using grid = await tiled(COLOR, 0, 0);
  const voxels = [...block([0, 0, 0], [7, 7, 7]), ...block([-8, -8, 0], [-1, 7, 7])];
  await expectPicks(grid, voxels, [0, 0, 4]);
  const section = { axis: 2, position: 4.3 };
  await expectPicks(
    grid,
    voxels.filter(([, , z]) => z <= 4),
    [0, 0, 2],
    { section },
  );
});

test('a voxel of a root tile is picked from close by', async () => {
  using grid = await tiled(COLOR, 0, 0, 4096);
  using shot = shotOf(sceneOf(grid), { target: [-1234, -4096.5, 77], distance: 9 });
  const pick = await pickVoxel(context.gpu, shot, { x: WIDTH / 2, y: HEIGHT / 2 });
  expect(pick).toMatchObject({ ijk: [-1234, -4096, 77], normal: [0, -1, 0] });
  expect(pick.position[1]).toBeCloseTo(-4096.5, 2);
});

test('tiles show their own values, and a selection of tiles its tint', async () => {
  using grid = await tiled(COLOR, 0xff00ff00, 0xffff0000);
  const draw = (more) =>
    render(context.gpu, sceneOf(grid, more), { target: [0, 0, 4], distance: 40 }, { orthographic: true });
  const { colorAt } = await draw();
  expect([-4, 4].map((x) => strongest(colorAt([x, 0, 4])))).toEqual(['blue', 'green']);
  expect((await draw({ selection: grid })).colorAt([-4, 0, 4])[0]).toBeGreaterThan(colorAt([-4, 0, 4])[0] + 80);
});

test('a fog of tiles and leaves looks like the same fog of leaves alone, from every side', async () => {
  const fog = { name: 'value', type: 'f32', semantic: 'fog', isOwn: true };
  using grid = await tiled(fog, 0.25, 1);
  const voxels = [...block([0, 0, 0], [7, 7, 7]), ...block([-8, -8, 0], [-1, 7, 7])];
  using plain = await gridWith(context.gpu, voxels, fog, ([x]) => (x < 0 ? 1 : 0.25));
  for (const yaw of [-1.4, 1.4]) {
    const colors = [];
    for (const each of [grid, plain]) {
      const picture = await render(
        context.gpu,
        sceneOf(each),
        { target: [0, 3, 4], distance: 40, yaw },
        { colorBy: 'channel:value' },
      );
      colors.push(picture.colorAt([0, 3, 4]));
    }
    colors[0].forEach((level, at) => expect(Math.abs(level - colors[1][at])).toBeLessThan(14));
  }
});

test('a grid is compared with a reference that is placed elsewhere', async () => {
  using reference = await gridOf(context.gpu, block([-4, 0, -2], [4, 0, 2]), UNIT);
  using grid = new Grid({ ...reference, placement: { matrix: [1, 0, 0, 0, 1, 0, 0, 0, 1], translation: [4, 0, 0] } });
  const camera = { target: [0, 0, 0], distance: 40 };
  const { colorAt } = await render(context.gpu, sceneOf(grid, { reference }), camera, { orthographic: true });
  expect([-3, 7].map((x) => strongest(colorAt([x, 0, 0])))).toEqual(['red', 'green']);
  const kept = colorAt([2, 0, 0]);
  expect(Math.max(...kept) - Math.min(...kept), 'what stayed is grey').toBeLessThan(25);
});

test('voxels that a tile of the reference holds are not added, and the rest of that tile is removed', async () => {
  using reference = await tiled(COLOR, 0, 0);
  using grid = await gridOf(context.gpu, block([-3, -8, 0], [-1, 7, 7]));
  const camera = { target: [0, 0, 4], distance: 40 };
  const { colorAt, depthAt } = await render(context.gpu, sceneOf(grid, { reference }), camera, { orthographic: true });
  expect(strongest(colorAt([-6, 0, 4]))).toBe('red');
  expect([-6, -2].map((x) => depthAt([x, 0, 4]))).toEqual([Infinity, expect.closeTo(31.5)]);
});

test('points follow the placement of their grid', async () => {
  const placement = PLACEMENTS.turned;
  using cloud = await cloudOf(context.gpu, [
    [6, 0, 1],
    [0, 0, -3],
  ]);
  const camera = { target: placement.translation, distance: 40 };
  const { depthAt } = await render(context.gpu, { clouds: [{ cloud, placement }] }, camera, {
    layers: { points: true },
  });
  expect(depthAt(placedBy(placement, [6, 0, 1]))).toBeCloseTo(40 + 6 * SIN, 3);
});
