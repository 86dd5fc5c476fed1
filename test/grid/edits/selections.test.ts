import { OrthographicCamera, PerspectiveCamera, Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { NO_COLOR } from '../../../src/model/channel';
import { createLattice } from '../../../src/model/lattice';
import { applyEdits } from '../../../src/ops/edit/apply';
import { frameOf } from '../../../src/ops/edit/frame';
import { selectVoxels } from '../../../src/ops/edit/select';
import { gridOf, useGpu } from '../../support/gpu';
import { seeded } from '../../support/random';
import { add, assigned, offsetsIn } from '../../support/reference';
import { centreOf, contentsOf, countedGrid, listed, rgba, triple, voxelIn } from './support';

const context = useGpu();
const SURVEY = [637000.13, 4851234.56, 431.2];

function matrixOf(camera, eye, target) {
  camera.position.set(...eye);
  camera.lookAt(...target);
  camera.updateMatrixWorld();
  return camera.projectionMatrix.clone().multiply(camera.matrixWorldInverse);
}

function windsAround(points, x, y) {
  const turns = points.map(([x0, y0], index) => {
    const [x1, y1] = points[(index + 1) % points.length];
    return y0 <= y !== y1 <= y && x < x0 + ((x1 - x0) * (y - y0)) / (y1 - y0) ? Math.sign(y1 - y0) : 0;
  });
  return turns.reduce((a, b) => a + b) !== 0;
}

async function selectedKeys(grid, selection) {
  using selected = await selectVoxels(context.gpu, grid, selection);
  return new Set((await contentsOf(context.gpu, selected)).keys());
}

const scatter = (random, count, width) =>
  Array.from({ length: count }, () => triple((axis) => SURVEY[axis] + (random() - 0.5) * width));
const star = (random) =>
  Array.from({ length: 9 }, (_, i) => [Math.cos, Math.sin].map((wave) => wave(i * 1.4) * (0.2 + random() * 0.6)));
const box = (min, max) => ({ shape: 'box', min, max });

describe.each([
  ['a perspective camera', () => new PerspectiveCamera(40), [9, -7, 5]],
  ['a camera inside the model', () => new PerspectiveCamera(100), [0.5, 0.2, -0.4]],
  ['an orthographic camera', () => new OrthographicCamera(-4, 4, 3, -3), [-0.3, 0.5, 0.6]],
])('a lasso seen by %s', (_, createCamera, eye) => {
  test.each([false, true])('takes the voxels whose centres it surrounds, with a section: %s', async (isCut) => {
    const random = seeded(eye[0] * 10 + isCut);
    using grid = await gridOf(context.gpu, scatter(random, 4000, 6), createLattice([0.1, 0.2, 0.05]));
    const matrix = matrixOf(createCamera(), add(SURVEY, eye), SURVEY);
    const points = star(random);
    const within = isCut ? { point: SURVEY, normal: [0, -1, 0] } : undefined;
    const region = { shape: 'polygon', viewProjection: matrix.elements, points, within };
    const selected = await selectedKeys(grid, [{ mode: 'add', region }]);

    const wrong = [...(await contentsOf(context.gpu, grid)).keys()].filter((key) => {
      const centre = centreOf(grid.lattice, voxelIn(key));
      const w = centre.reduce((sum, at, axis) => sum + at * matrix.elements[axis * 4 + 3], matrix.elements[15]);
      if (w <= 0 || (isCut && centre[1] > SURVEY[1])) return selected.has(key);
      const { x, y } = new Vector3(...centre).applyMatrix4(matrix);
      // The outline is kept to a 4096th of its size.
      const nearby = offsetsIn([-1, -1, 0], [1, 1, 0]);
      return nearby.every(([u, v]) => windsAround(points, x + u / 2000, y + v / 2000) !== selected.has(key));
    });
    expect(selected.size).toBeGreaterThan(50);
    expect(wrong).toEqual([]);
  });
});

test('selections add, subtract and invert, then delete, keep, paint or move with their values', async () => {
  const { gpu } = context;
  const random = seeded(3);
  const points = Array.from({ length: 3000 }, () => triple(() => random.int(-9, 9) / 10));
  using grid = await countedGrid(gpu, points, createLattice(0.1));
  const before = [...(await contentsOf(gpu, grid))];
  const selection = [
    { mode: 'add', region: box([-1, -1, -1], [0.3, 1, 1]) },
    { mode: 'subtract', region: box([-1, 0.2, -1], [1, 1, 1]) },
    { mode: 'invert' },
    { mode: 'add', region: box([-1, -1, -0.7], [1, 1, -0.7]) },
    { mode: 'add', region: box([-1, -1, 0.51], [1, 1, 0.59]) },
  ];
  const isSelected = ([key]) => (([x, y, z]) => !(x <= 3 && y < 2) || z === -7)(voxelIn(key));
  const [inside, outside] = [before.filter(isSelected), before.filter((entry) => !isSelected(entry))];
  const expectContents = async (edit, contents) => {
    using edited = await applyEdits(gpu, grid, [edit]);
    expect(listed(await contentsOf(gpu, edited))).toBe(listed(new Map(contents)));
  };
  const colored = (entries, color) => entries.map(([key, values]) => [key, { ...values, color }]);

  await expectContents({ kind: 'keep', selection }, inside);
  await expectContents({ kind: 'delete', selection }, outside);
  await expectContents({ kind: 'delete', selection: [] }, before);
  await expectContents({ kind: 'fill', selection, color: [1, 2, 3] }, [
    ...colored(outside, NO_COLOR),
    ...colored(inside, rgba([1, 2, 3])),
  ]);
  await expectContents({ kind: 'move', selection, offset: [-0.3, 1.1, 0] }, [
    ...outside,
    ...inside.map(([key, values]) => [add(voxelIn(key), [-3, 11, 0]).join(), values]),
  ]);
  await expectContents({ kind: 'move', selection, offset: [-0.5, -0.4, 0.1] }, [
    ...outside,
    ...inside.map(([key, values]) => [add(voxelIn(key), [-5, -4, 1]).join(), values]),
  ]);
  await expectContents(
    { kind: 'crop', min: [-0.3, -1e30, -1], max: [0.3, 1e30, 0] },
    before.filter(([key]) => Math.abs(voxelIn(key)[0]) <= 3 && voxelIn(key)[2] <= 0),
  );
});

describe.each([0.05, 0.03, 0.13, 0.3])('a selection made at size 0.1, at size %f', (size) => {
  const seen = createLattice(0.1);
  const frame = frameOf(seen);

  async function survivors(points, lattice, edit) {
    using grid = await gridOf(context.gpu, points, lattice);
    using edited = await applyEdits(context.gpu, grid, [edit]);
    const contents = await contentsOf(context.gpu, edited);
    return points.filter((point) => contents.has(assigned(point, lattice.voxelSize).join()));
  }

  test('deletes every point that it deleted, and keeps every point that it kept', async () => {
    const random = seeded(11);
    const points = scatter(random, 3000, 4);
    const { elements } = matrixOf(new PerspectiveCamera(40), add(SURVEY, [5, 4, 3]), SURVEY);
    const selection = [
      { mode: 'add', region: { shape: 'polygon', viewProjection: elements, points: star(random) }, frame },
      { mode: 'invert' },
      { mode: 'subtract', region: box(add(SURVEY, [-3, -3, -3]), add(SURVEY, [3, 3, -0.8])), frame },
    ];
    const both = async (kind) => [
      new Set(await survivors(points, seen, { kind, selection })),
      new Set(await survivors(points, createLattice(size), { kind, selection })),
    ];
    const [left, leftAfter] = await both('delete');
    expect([...leftAfter].filter((point) => !left.has(point))).toEqual([]);
    expect(leftAfter.size).toBeGreaterThan(left.size * 0.6);
    const [kept, keptAfter] = await both('keep');
    expect([...kept].filter((point) => !keptAfter.has(point))).toEqual([]);
    expect(kept.size + left.size).toBe(points.length);
  });

  test('deletes the whole of a connected car, and not the street', async () => {
    const random = seeded(13);
    const corner = assigned(SURVEY, frame.voxelSize);
    const sample = (voxels) =>
      voxels.map((voxel) => centreOf(seen, add(corner, voxel)).map((at) => at + (random() - 0.5) * 0.099));
    const car = sample(offsetsIn([0, 0, 0], [30, 9, 8]).filter(([, y, z]) => y % 9 === 0 || z === 8));
    // Voxels larger than the gap hold points of both.
    const gap = size < 0.1 ? 1 : Math.ceil(size / 0.1);
    const street = sample(offsetsIn([-9, -9, -1 - gap], [40, 20, -1 - gap]));
    const at = (voxel, shift) => centreOf(seen, add(corner, voxel)).map((value) => value + shift);
    const bounds = { min: at([0, 0, 0], -0.05), max: at([30, 9, 8], 0.05) };
    const selection = [{ mode: 'add', region: { shape: 'connected', seed: at([4, 0, 3], 0), bounds }, frame }];
    for (const lattice of [seen, createLattice(size)]) {
      expect((await survivors([...car, ...street], lattice, { kind: 'delete', selection })).join()).toBe(street.join());
    }
  });
});

test('a seed takes the nearest voxel beside it, or nothing', async () => {
  const voxels = [0, 1, 2, 5, 6].map((x) => [x, x, 0]);
  using grid = await gridOf(context.gpu, voxels);
  const from = async (seed) => [...(await selectedKeys(grid, [{ mode: 'add', region: { shape: 'connected', seed } }]))];
  expect(await from([1, 1, 0])).toEqual(['0,0,0', '1,1,0', '2,2,0']);
  expect(await from([5, 5, 1.2])).toEqual(['5,5,0', '6,6,0']);
  expect(await from([5, 5, 1e20])).toEqual([]);
});
