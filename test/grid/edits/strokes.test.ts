import { describe, expect, test } from 'vitest';
import { NO_COLOR } from '../../../src/model/channel';
import { createLattice } from '../../../src/model/lattice';
import { applyEdits } from '../../../src/ops/edit/apply';
import { frameOf } from '../../../src/ops/edit/frame';
import { restOfStroke } from '../../../src/ops/edit/stamps';
import { gridOf, useGpu, voxelsOf } from '../../support/gpu';
import { seeded } from '../../support/random';
import { add, assigned, inFileOrder, offsetsIn } from '../../support/reference';
import { centreOf, contentsOf, countedGrid, listed, rgba, triple, voxelIn } from './support';

const context = useGpu();
const RED = [255, 0, 0];

/** The voxels of the stroke's own frame that it covers. */
function covered({ shape, radius, path, jumps, mirror = {}, frame: { voxelSize, origin } }) {
  const width = voxelSize.map((size) => Math.max(1, Math.round((2 * radius) / size)));
  const brush = offsetsIn([0, 0, 0], add(width, [-1, -1, -1])).filter(
    (offset) => shape === 'cube' || Math.hypot(...offset.map((at, axis) => (2 * at + 1) / width[axis] - 1)) <= 1,
  );
  const corners = path.map((position) =>
    triple((axis) => Math.round((position[axis] - origin[axis]) / voxelSize[axis] - (width[axis] - 1) / 2)),
  );
  const keys = new Set();
  corners.forEach((to, index) => {
    const from = index === 0 || jumps?.includes(index) ? to : corners[index - 1];
    const steps = Math.max(1, ...triple((axis) => Math.abs(to[axis] - from[axis])));
    for (let step = 0; step <= steps; step++) {
      const corner = triple((axis) => from[axis] + Math.round(((to[axis] - from[axis]) * step) / steps));
      for (const offset of brush) keys.add(add(corner, offset).join());
    }
  });
  for (const [name, plane] of Object.entries(mirror)) {
    const axis = 'xyz'.indexOf(name);
    const sum = Math.round((2 * (plane - origin[axis])) / voxelSize[axis]);
    for (const voxel of [...keys].map(voxelIn)) keys.add(voxel.with(axis, sum - voxel[axis]).join());
  }
  return keys;
}

/** The lattice's voxels that overlap the covered ones, or for `add`, those where one holds the other's centre. */
function reached(stroke, lattice) {
  const keys = new Set();
  for (const voxel of [...covered(stroke)].map(voxelIn)) {
    const ends = triple((axis) => {
      const width = stroke.frame.voxelSize[axis] / lattice.voxelSize[axis];
      const centre = (stroke.frame.origin[axis] - lattice.anchor[axis]) / lattice.voxelSize[axis] + voxel[axis] * width;
      const sliver = Math.min(width, 1) / 1024;
      if (stroke.kind !== 'add') return [centre - width / 2 + sliver, centre + width / 2 - sliver].map(Math.round);
      const reach = Math.max(width - 1, 0) / 2;
      return [centre - reach + sliver, centre + reach + sliver].map(Math.round);
    });
    for (const target of offsetsIn(...[0, 1].map((end) => triple((axis) => ends[axis][end])))) keys.add(target.join());
  }
  return keys;
}

function expected(contents, strokes, lattice) {
  const result = new Map([...contents].map(([key, values]) => [key, { color: NO_COLOR, ...values }]));
  for (const stroke of strokes) {
    for (const key of reached(stroke, lattice)) {
      if (stroke.kind === 'erase') result.delete(key);
      else if (stroke.kind === 'add' || result.has(key)) {
        result.set(key, { count: 0, ...result.get(key), color: rgba(stroke.color) });
      }
    }
  }
  return result;
}

function randomStrokes(random, count, centre, frame) {
  const near = (axis) => centre[axis] + (random() - 0.5) * 24 * frame.voxelSize[axis];
  return Array.from({ length: count }, (_, index) => {
    const kind = ['add', 'erase', 'paint'][index < 3 ? index : random.int(0, 2)];
    return {
      kind,
      shape: random() < 0.6 ? 'sphere' : 'cube',
      radius: random() ** 2 * 4 * frame.voxelSize[0],
      path: Array.from({ length: random.int(1, 3) }, () => triple(near)),
      frame,
      ...(index % 4 === 3 ? { jumps: [1] } : {}),
      ...(kind === 'erase' ? {} : { color: triple(() => random.int(0, 255)) }),
      ...(random() < 0.2 ? { mirror: random() < 0.5 ? { x: near(0) } : { y: near(1), z: near(2) } } : {}),
    };
  });
}

const SURVEY = [637000.13, 4851234.56, 431.2];

describe.each([
  ['the same voxels, across root tiles', [4096, 0, -4096], 1, 1],
  ['survey coordinates with a size for each axis', SURVEY, [0.1, 0.2, 0.15], [0.1, 0.2, 0.15]],
  ['half the size', SURVEY, 0.1, 0.05],
  ['an unrelated size', [-3, 2, 1], 0.3, [0.21, 0.77, 0.3]],
  ['five times the size', [0, 0, 0], 0.1, 0.5],
])('strokes at %s', (_, centre, madeAt, appliedAt) => {
  test('match the reference, together and one by one', async () => {
    const { gpu } = context;
    const random = seeded(centre[0] + [appliedAt].flat()[0] * 100);
    const frame = frameOf(createLattice(madeAt));
    const lattice = createLattice(appliedAt);
    const near = (axis) => centre[axis] + (random() - 0.5) * 24 * frame.voxelSize[axis];
    const points = Array.from({ length: 3000 }, () => triple(near));
    const strokes = randomStrokes(random, 12, centre, frame);
    using grid = await countedGrid(gpu, points, lattice);

    using together = await applyEdits(gpu, grid, JSON.parse(JSON.stringify(strokes)));
    const contents = await contentsOf(gpu, together);
    expect(listed(contents)).toBe(listed(expected(await contentsOf(gpu, grid), strokes, lattice)));

    using stack = new DisposableStack();
    let single = grid;
    for (const stroke of strokes) single = stack.use(await applyEdits(gpu, single, [stroke]));
    expect(JSON.stringify([...(await contentsOf(gpu, single))])).toBe(JSON.stringify([...contents]));
    expect(single.lattice).toEqual(together.lattice);
  });
});

test.each([0.05, 0.03, 0.17, 0.4])('points erased at size 0.1 stay erased at size %f', async (size) => {
  const { gpu } = context;
  const random = seeded(7);
  const points = Array.from({ length: 8000 }, () => triple((axis) => SURVEY[axis] + (random() - 0.5) * 2.4));
  const seen = createLattice(0.1);
  const path = [SURVEY, add(SURVEY, [0.9, 0.3, -0.2])];
  const stroke = { kind: 'erase', shape: 'sphere', radius: 0.45, path, frame: frameOf(seen) };
  const survivors = async (lattice) => {
    using grid = await gridOf(gpu, points, lattice);
    using edited = await applyEdits(gpu, grid, [stroke]);
    const contents = await contentsOf(gpu, edited);
    return points.map((point) => contents.has(assigned(point, lattice.voxelSize).join()));
  };
  const [before, after] = [await survivors(seen), await survivors(createLattice(size))];
  expect(before.filter((survives) => !survives).length).toBeGreaterThan(300);
  expect(points.filter((_, index) => after[index] && !before[index])).toEqual([]);
  // A point goes with the erased ones only if it shares a voxel with the space that they left.
  const gone = [...covered(stroke)].map((key) => centreOf(seen, voxelIn(key)));
  const isNear = (point) => gone.some((centre) => centre.every((at, axis) => Math.abs(at - point[axis]) < size + 0.05));
  expect(points.filter((point, index) => !after[index] && !isNear(point))).toEqual([]);
});

test('the smallest brush adds one voxel to an empty grid, and a line without gaps', async () => {
  const { gpu } = context;
  using empty = await gridOf(gpu, []);
  const dab = { kind: 'add', shape: 'sphere', radius: 0, color: RED, path: [[3.4, -2.4, 0.49]] };
  using one = await applyEdits(gpu, empty, [dab]);
  expect([...(await contentsOf(gpu, one))]).toEqual([['3,-2,0', { color: rgba(RED) }]]);

  using line = await applyEdits(gpu, empty, [{ ...dab, path: [...dab.path, [5003, 700, -90]] }]);
  const voxels = (await voxelsOf(gpu, line)).sort((a, b) => a[0] - b[0]);
  const gaps = voxels.slice(1).filter((voxel, i) => voxel.some((index, axis) => Math.abs(index - voxels[i][axis]) > 1));
  expect([voxels.length, gaps]).toEqual([5001, []]);
});

test('a mirrored stroke is exactly symmetrical, however far apart its halves are', async () => {
  const { gpu } = context;
  using empty = await gridOf(gpu, []);
  const path = [
    [1.5, 0.5, 0],
    [20, 9, 3],
  ];
  using grid = await applyEdits(gpu, empty, [
    { kind: 'add', shape: 'sphere', radius: 2, color: RED, path, mirror: { x: 1e8 + 0.5 } },
  ]);
  const voxels = await voxelsOf(gpu, grid);
  expect(voxels.length).toBeGreaterThan(400);
  expect(inFileOrder(voxels.map(([x, y, z]) => [2e8 + 1 - x, y, z])).join()).toBe(voxels.join());
});

test.each(['add', 'erase', 'paint'])('a stroke that is applied as it grows gives the same result: %s', async (kind) => {
  const { gpu } = context;
  const random = seeded(9);
  using grid = await countedGrid(gpu, offsetsIn([-12, -12, -2], [12, 12, 2]), createLattice(1));
  const path = Array.from({ length: 7 }, () => triple((axis) => (random() - 0.5) * (axis === 2 ? 8 : 30)));
  const stroke = { kind, shape: 'sphere', radius: 2, mirror: { y: 1 }, ...(kind !== 'erase' && { color: RED }) };
  const upTo = (points) => ({ ...stroke, path: path.slice(0, points), jumps: [1, 4].filter((jump) => jump < points) });
  using whole = await applyEdits(gpu, grid, [upTo(7)]);
  using begun = await applyEdits(gpu, grid, [restOfStroke(upTo(1), 0)]);
  using half = await applyEdits(gpu, begun, [restOfStroke(upTo(3), 1)]);
  using grown = await applyEdits(gpu, half, [restOfStroke(upTo(7), 3)]);
  expect(listed(await contentsOf(gpu, grown))).toBe(listed(await contentsOf(gpu, whole)));
});

test('a thousand strokes take no more round trips than ten', async () => {
  const { gpu } = context;
  const lattice = createLattice(1);
  using grid = await gridOf(gpu, offsetsIn([-20, -20, 0], [20, 20, 1]), lattice);
  const strokes = randomStrokes(seeded(5), 1000, [0, 0, 0], frameOf(lattice)).map((stroke) => ({
    ...stroke,
    radius: stroke.radius / 4,
  }));
  const before = gpu.commands.submission;
  using edited = await applyEdits(gpu, grid, strokes);
  expect(gpu.commands.submission - before).toBeLessThan(16);
  const contents = expected(await contentsOf(gpu, grid), strokes, lattice);
  const colors = (voxels) => new Map([...voxels].map(([key, { color }]) => [key, { color }]));
  expect(listed(await contentsOf(gpu, edited))).toBe(listed(colors(contents)));
});

test('strokes that miss, or erase everything, give valid grids', async () => {
  const { gpu } = context;
  using grid = await gridOf(gpu, [[1, 2, 3]]);
  const erase = { kind: 'erase', shape: 'cube', radius: 4 };
  using missed = await applyEdits(gpu, grid, [{ ...erase, path: [[1e15, 0, 0]] }]);
  expect([...(await contentsOf(gpu, missed))]).toEqual([['1,2,3', {}]]);
  using none = await applyEdits(gpu, grid, [
    { ...erase, path: [[0, 0, 0]] },
    { ...erase, kind: 'paint', color: RED, path: [[0, 0, 0]] },
  ]);
  expect(none.voxelCount).toBe(0);
});

test.each([
  [{ radius: 600 }, /1,200 voxels wide/],
  [{ radius: -1 }, /^edit\.radius: /],
  [
    {
      radius: 500,
      frame: { voxelSize: [100, 100, 100], origin: [0, 0, 0] },
      path: [
        [0, 0, 0],
        [3e3, 3e3, 3e3],
      ],
    },
    /too many/,
  ],
  [{ frame: { voxelSize: [1e6, 1, 1], origin: [0, 0, 0] } }, /may differ by a factor of 65,536/],
  [
    {
      path: [
        [0, 0, 0],
        [1e12, 0, 0],
      ],
    },
    /at most 1,048,576 voxels long/,
  ],
  [{ path: [[3e9, 0, 0]] }, /outside the 32-bit range/],
  [{ path: [[0, NaN, 0]] }, /^edit\.path\.0\.1: /],
  [{ color: [0, 0, 256] }, /^edit\.color\.2: /],
  [{ kind: 'smudge' }, /^edit\.kind: /],
])('refuses %j', async (change, message) => {
  const { gpu } = context;
  using grid = await gridOf(gpu, [[0, 0, 0]]);
  const stroke = { kind: 'add', shape: 'cube', radius: 1, color: RED, path: [[0, 0, 0]], ...change };
  await expect(applyEdits(gpu, grid, [stroke])).rejects.toThrow(message);
});
