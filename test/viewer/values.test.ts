import { expect, test } from 'vitest';
import { Grid } from '../../src/tree/grid';
import { rgbOf } from '../../src/viewer/palette';
import { pickVoxel } from '../../src/viewer/pick';
import { cloudOf, gridOf, useGpu } from '../support/gpu';
import { block, gridWith, HEIGHT, render, shotOf, strongest, WIDTH } from './support';

const context = useGpu();
const FRONT = { target: [0, 0, 0], distance: 40 };
const WALL = block([-8, 0, -8], [7, 0, 7]);
const RADIUS = 7.3;
const draw = (grid, changes, camera = FRONT) =>
  render(context.gpu, { grids: [{ id: 'a', grid }] }, camera, { orthographic: true, ...changes });

function ball(band = 3) {
  const distance = (ijk) => Math.hypot(...ijk) - RADIUS;
  const voxels = block([-11, -11, -11], [11, 11, 11]).filter((ijk) => Math.abs(distance(ijk)) <= band);
  const schema = { name: 'ball', type: 'f32', semantic: 'distance', isOwn: true, background: [band] };
  return gridWith(context.gpu, voxels, schema, distance);
}

test.each([3, 1.5])('a level set with a band of %d is drawn and picked on its surface', async (band) => {
  using grid = await ball(band);
  const camera = { ...FRONT, yaw: 0.7, pitch: 0.4 };
  const { depths, lens } = await draw(grid, { orthographic: false }, camera);
  const errors = depths.flatMap((depth, index) => {
    const point = { x: (index % WIDTH) + 0.5, y: Math.floor(index / WIDTH) + 0.5 };
    const { origin, direction } = lens.ray(point);
    const nearest = Math.sqrt(40 ** 2 - origin.reduce((sum, part, axis) => sum + part * direction[axis], 0) ** 2);
    if (depth === Infinity) return nearest < RADIUS - 0.1 ? Infinity : [];
    return Math.abs(Math.hypot(...lens.unproject(point, depth / 40)) - RADIUS);
  });
  expect(errors.length).toBeGreaterThan(500);
  expect(Math.max(...errors)).toBeLessThan(0.06);

  using shot = shotOf({ grids: [{ id: 'a', grid }] }, FRONT);
  const pick = await pickVoxel(context.gpu, shot, { x: WIDTH / 2, y: HEIGHT / 2 });
  expect(pick).toMatchObject({ ijk: [0, -7, 0], normal: [0, -1, 0] });
  expect(pick.position[1]).toBeCloseTo(-RADIUS, 2);
});

test('a level set is shaded smoothly, capped by a section, and voxels by choice', async () => {
  using grid = await ball();
  const { colorAt } = await draw(grid, {}, { ...FRONT, distance: 8 });
  const row = Array.from({ length: 30 }, (_, at) => colorAt([at * 0.11 - 1.6, 0, 0])[0]);
  expect(Math.max(...row.slice(1).map((level, at) => Math.abs(level - row[at])))).toBeLessThan(5);
  const cut = await draw(grid, { section: { axis: 1, position: 0.5, flip: true } });
  expect([0, 6, 8].map((x) => cut.depthAt([x, 0, 0]))).toEqual([
    expect.closeTo(40.5, 2),
    expect.closeTo(40.5, 2),
    Infinity,
  ]);
  expect((await draw(grid, { style: 'voxels' })).depthAt([0, 0, 0])).toBeCloseTo(29.5);
});

test('a level set shows its colours, and its distances may be in any unit', async () => {
  using plain = await ball();
  const voxels = block([-11, -11, -11], [11, 11, 11]).filter((ijk) => Math.abs(Math.hypot(...ijk) - RADIUS) <= 3);
  using painted = await gridWith(context.gpu, voxels, { name: 'Cd', type: 'rgba8' }, ([x]) =>
    x < 0 ? 0xff00ff00 : 0xffff0000,
  );
  const placement = { matrix: [0.1, 0, 0, 0, 0.1, 0, 0, 0, 0.1], translation: [0, 0, 0] };
  using grid = new Grid({ ...plain, channels: [...plain.channels, ...painted.channels], placement });
  const { colorAt, depthAt } = await draw(grid, {}, { ...FRONT, distance: 4 });
  expect([-0.3, 0.3].map((x) => strongest(colorAt([x, 0, 0])))).toEqual(['green', 'blue']);
  expect(depthAt([0, 0, 0])).toBeCloseTo(4 - RADIUS / 10, 1);
});

test('a fog opens as smoke that is brighter towards the sun, and lets the exact share of light through', async () => {
  const schema = { name: 'smoke', type: 'f32', semantic: 'fog', isOwn: true };
  using grid = await gridWith(context.gpu, block([-8, -8, -8], [7, 7, 7]), schema, () => 0.3);
  const { depths, colorAt } = await draw(grid);
  expect(depths.some(Number.isFinite)).toBe(false);
  expect(colorAt([-6, 0, 6])[0]).toBeGreaterThan(colorAt([6, 0, -6])[0] + 8);
  const { colors } = await draw(grid, { sky: false, density: 0.25 });
  expect(colors[(WIDTH * (HEIGHT + 1) * 4) / 2 + 3] / 255).toBeCloseTo(1 - Math.exp(-2.4 * 0.25), 2);
  expect(colors[3]).toBe(0);
});

test('any component is drawn, with the range and the colour map that are asked for', async () => {
  const schema = { name: 'v', type: 'f32', components: 3, semantic: 'vector', isOwn: true };
  using grid = await gridWith(context.gpu, WALL, schema, ([x]) => [3, x < 0 ? -4 : 4, 0]);
  expect((await draw(grid)).legends).toMatchObject([{ title: 'v', min: 5, max: 5 }]);
  const asked = { colorBy: 'channel:v', component: 1, colorMap: 'diverging' };
  const sides = ({ colorAt }) => [-4, 4].map((x) => strongest(colorAt([x, 0, 0])));
  const picture = await draw(grid, asked);
  expect(picture.legends).toMatchObject([{ title: 'v y', min: -4, max: 4 }]);
  expect(sides(picture)).toEqual(['blue', 'red']);
  const ranged = await draw(grid, { ...asked, range: [4, 20] });
  expect(ranged.legends).toMatchObject([{ min: 4, max: 20 }]);
  expect(sides(ranged)).toEqual(['blue', 'blue']);
});

test('negative and large labels stay apart, in the colours of their legend', async () => {
  const labels = [-1, 0, 2 ** 24, 2 ** 24 + 1];
  const schema = { name: 'part', type: 'i32', semantic: 'label' };
  using grid = await gridWith(context.gpu, WALL, schema, ([x]) => labels[(x + 8) >> 2]);
  const { legends, colorAt } = await draw(grid, { colorBy: 'channel:part' });
  expect(legends[0].entries.map(({ label }) => Number.parseInt(label))).toEqual(labels);
  // The wall is lit evenly, so each colour is its swatch's times one light.
  const lights = legends[0].entries.map(({ color }, at) =>
    colorAt([at * 4 - 6, 0, 0]).map((level, part) => level / 255 / rgbOf(color)[part]),
  );
  for (const light of lights)
    light.forEach((share, part) => expect(Math.abs(share - lights[0][part])).toBeLessThan(0.08));
});

test('points show on a section and through the voxels that they are in', async () => {
  using grid = await gridOf(context.gpu, block([-8, -4, -8], [7, 4, 7]));
  using cloud = await cloudOf(context.gpu, [[3, 1.2, 3]]);
  for (const section of [null, { axis: 1, position: 0.6, flip: true }]) {
    const options = { orthographic: true, colorBy: 'solid', layers: { points: true }, section };
    const { colorAt } = await render(context.gpu, { grids: [{ id: 'a', grid }], clouds: [cloud] }, FRONT, options);
    expect(colorAt([3, 0, 3])[0]).toBeGreaterThan(colorAt([-3, 0, -3])[0] + 40);
  }
});

test('labels of text are listed by that text', async () => {
  const schema = { name: 'kind', type: 'u32', semantic: 'label', labels: ['wall', 'door', 'lamp'] };
  using grid = await gridWith(context.gpu, WALL, schema, ([x]) => (x < 0 ? 0 : 2));
  const { legends } = await draw(grid, { colorBy: 'channel:kind' });
  expect(legends[0].entries.map(({ label }) => label)).toEqual(['wall', 'lamp']);
});
