import { expect, test } from 'vitest';
import { cloudOf, gridOf, useGpu } from '../support/gpu';
import { dual } from '../support/operations';
import { block, gridWith, render, strongest } from './support';

const context = useGpu();
const FRONT = { target: [0, 0, 0], distance: 40 };
const FLAT = { orthographic: true, colorBy: 'solid' };
const WALL = block([-8, 0, -8], [7, 0, 7]);

const draw = (entry, changes, camera = FRONT, quality = {}) =>
  render(context.gpu, { grids: [{ id: 'a', ...entry }] }, camera, { ...FLAT, ...changes }, quality);

const withChannel = (voxels, name, type, valueOf, more) =>
  gridWith(context.gpu, voxels, { name, type, ...more }, valueOf);

test('voxels show their own colours, and the selection its tint', async () => {
  using grid = await withChannel(WALL, 'color', 'rgba8', ([x]) => (x < 0 ? 0xff00ff00 : 0xffff0000));
  using selection = await gridOf(context.gpu, [[4, 0, 4]]);
  const { colorAt, legends } = await draw({ grid, selection }, { colorBy: 'auto' });
  expect([-4, 3].map((x) => strongest(colorAt([x, 0, 4])))).toEqual(['green', 'blue']);
  expect(colorAt([4, 0, 4])[0] - colorAt([3, 0, 4])[0], 'the red in the magenta tint').toBeGreaterThan(80);
  expect(legends).toEqual([]);
});

test('a ramp spans the values, without outliers or NaN', async () => {
  using grid = await withChannel(WALL, 'heat', 'f32', ([x, , z]) => (x === 0 && z < -6 ? [NaN, 1e9][z + 8] : x + 20));
  const { legends, colorAt } = await draw({ grid }, { colorBy: 'channel:heat' });
  expect(legends).toMatchObject([{ kind: 'ramp', title: 'heat', min: 12, max: 27 }]);
  expect([-8, 4].map((x) => strongest(colorAt([x, 0, 0])))).toEqual(['blue', 'red']);
});

test('the legend lists each class that occurs, however rare', async () => {
  using grid = await withChannel(
    block([0, 0, 0], [31, 31, 7]),
    'class',
    'u32',
    (_, rank) => ({ 77: 6, 78: 200 })[rank] ?? 2,
    { semantic: 'label' },
  );
  const { legends } = await draw({ grid }, { colorBy: 'channel:class' });
  expect(legends[0].entries.map(({ label }) => label)).toEqual(['2 Ground', '6 Building', '200']);
});

test('added voxels are green glass and removed ones red, around what stayed', async () => {
  using reference = await gridOf(context.gpu, block([-8, 0, -2], [2, 0, 2]));
  using grid = await gridOf(context.gpu, block([-2, 0, -2], [8, 0, 2]));
  const { colorAt, depthAt } = await draw({ grid, reference });
  expect([-6, 6].map((x) => strongest(colorAt([x, 0, 0])))).toEqual(['red', 'green']);
  expect([-6, 0, 6].map((x) => depthAt([x, 0, 0]))).toEqual([Infinity, expect.closeTo(39.5), Infinity]);
});

test('the dual lies half a voxel off its source', async () => {
  using reference = await gridOf(context.gpu, block([-3, -3, -3], [3, 3, 3]));
  using outer = await dual(context.gpu, reference);
  using inner = await dual(context.gpu, reference, { excludeBorder: true });
  const back = async (grid, changes) =>
    (await draw({ grid, reference }, { layers: { changes } }, { ...FRONT, yaw: Math.PI })).depthAt([0, 0, 0]);
  expect(await back(outer, false)).toBeCloseTo(36);
  expect(await back(outer, true)).toBeCloseTo(36.5);
  expect(await back(inner, true)).toBeCloseTo(38);
});

test('a highlight marks only its nodes, and wires follow the edges of leaves', async () => {
  using grid = await gridOf(context.gpu, WALL);
  const layers = { voxels: false };
  const empty = await draw({ grid }, { layers });
  const marked = await draw({ grid }, { layers, highlight: { level: 'leaf', first: 3, count: 1 } });
  const differs = (at) => marked.colorAt(at)[0] > empty.colorAt(at)[0] + 20;
  expect(
    [
      [4, 0, 4],
      [-4, 0, 4],
      [4, 0, -4],
      [10, 0, 4],
    ].map(differs),
  ).toEqual([true, false, false, false]);
  const wired = await draw({ grid }, { layers: { leaves: true } });
  expect(wired.colorAt([-0.4, 0, 4])[0]).toBeLessThan(wired.colorAt([4, 0, 4])[0] - 20);
});

test('fog is as opaque as it is dense', async () => {
  using grid = await withChannel(block([-8, 0, -4], [7, 3, 3]), 'value', 'f32', ([x]) => (x < -4 ? 0 : x < 2 ? 1 : 3), {
    isOwn: true,
  });
  const { opacityAt } = await draw({ grid }, { style: 'volume', density: 0.5, sky: false });
  const [none, thin, thick] = [-6, 0, 5].map((x) => opacityAt([x, 0, 0]));
  expect(none).toBe(0);
  expect(thin).toBeGreaterThan(30);
  expect(thick).toBeGreaterThan(thin + 30);
});

test('a roof shades the floor', async () => {
  using grid = await gridOf(context.gpu, [...block([-12, -12, 0], [12, 12, 0]), ...block([-12, -8, 6], [-2, 2, 6])]);
  const above = { ...FRONT, pitch: Math.PI / 2 };
  const [plain, shaded] = [await draw({ grid }, {}, above), await draw({ grid }, {}, above, { shadows: true })];
  expect(shaded.colorAt([0.5, 1, 0])[0]).toBeLessThan(plain.colorAt([0.5, 1, 0])[0] - 25);
  expect(shaded.colorAt([9, -9, 0])).toEqual(plain.colorAt([9, -9, 0]));
});

test.each([false, true])('the nearest point wins at survey coordinates (orthographic: %s)', async (orthographic) => {
  const target = [515_000, 4_918_000, 2300];
  const at = (x, y) => [target[0] + x, target[1] + y, target[2]];
  using cloud = await cloudOf(context.gpu, [at(0, 0.02), at(0, -0.03), at(0.1, 0), [NaN, 0, 0], at(-0.1, 0.01)]);
  const options = { orthographic, layers: { points: true } };
  const camera = { target, distance: 1 };
  const { depthAt, depths } = await render(context.gpu, { clouds: [cloud] }, camera, options);
  expect([at(0, 0), at(0.1, 0), at(-0.1, 0.01)].map(depthAt)).toEqual([0.97, 1, 1.01].map((d) => expect.closeTo(d, 5)));
  expect(depths.filter(Number.isFinite)).toHaveLength(12);
  const section = { axis: 1, position: target[1] + 0.015, flip: true };
  const cut = await render(context.gpu, { clouds: [cloud] }, camera, { ...options, section });
  expect(cut.depths.filter(Number.isFinite)).toEqual(new Array(4).fill(expect.closeTo(1.02, 5)));
});

test('an empty grid draws nothing', async () => {
  using grid = await gridOf(context.gpu, []);
  const { depths } = await draw({ grid, reference: grid }, { ground: true, layers: { leaves: true, points: true } });
  expect(depths.some(Number.isFinite)).toBe(false);
});

test('changes are drawn only while a voxel is at least a quarter of a pixel wide', async () => {
  using reference = await gridOf(context.gpu, WALL.slice(0, 20));
  using grid = await gridOf(context.gpu, WALL);
  const differsAt = async (distance) => {
    const pictures = [];
    for (const entry of [{ grid }, { grid, reference }])
      pictures.push(await render(context.gpu, { grids: [{ id: 'a', ...entry }] }, { target: [0, 0, 0], distance }));
    return !Buffer.from(pictures[0].colors).equals(pictures[1].colors);
  };
  expect([await differsAt(250), await differsAt(350)]).toEqual([true, false]);
});
