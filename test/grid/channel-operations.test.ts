import { describe, expect, test } from 'vitest';
import { createLattice } from '../../src/model/lattice';
import { carryChannels, overlayChannels } from '../../src/tree/channels/carry';
import { blankRow, combinedRows, gridOfRows, mismatches, randomRows, rowsOf } from '../support/channels';
import { gridOf, useGpu, voxelsOf } from '../support/gpu';
import * as ops from '../support/operations';
import { seeded } from '../support/random';
import { add, clumps, offsetsIn } from '../support/reference';

const context = useGpu();

/** Each voxel with the values of the nearest row that reaches it by an offset from `min` to `max`. */
function nearestRows(voxels, rows, min = [0, 0, 0], max = min) {
  const best = new Map();
  const offsets = offsetsIn(min, max);
  for (const row of rows.toSorted(({ voxel: a }, { voxel: b }) => a[0] - b[0] || a[1] - b[1] || a[2] - b[2])) {
    for (const offset of offsets) {
      const key = add(row.voxel, offset).join();
      const distance = offset[0] ** 2 + offset[1] ** 2 + offset[2] ** 2;
      if (distance < (best.get(key)?.distance ?? Infinity)) best.set(key, { distance, row });
    }
  }
  const names = Object.keys(rows[0]).filter((name) => name !== 'voxel');
  return voxels.map((voxel) => {
    const { distance, row } = best.get(voxel.join()) ?? { row: blankRow(voxel, names) };
    return { ...row, voxel, ...(distance > 0 && 'count' in row && { count: 0 }) };
  });
}

/** `expected` gets the result's voxels, which the tests of the operations themselves vouch for. */
async function expectRows(built, expected) {
  using grid = await built;
  const rows = await rowsOf(context.gpu, grid);
  expect(rows.length).toBeGreaterThan(0);
  expect(mismatches(rows, expected(rows.map(({ voxel }) => voxel)))).toEqual([]);
}

const cube = (half) => [
  [-half, -half, -half],
  [half, half, half],
];
const mapped = (rows, map) => rows.map((row) => ({ ...row, voxel: row.voxel.map(map) }));

describe('against the reference', () => {
  const seed = 1;

  test('kept voxels keep their values', async () => {
    const { gpu } = context;
    const random = seeded(seed);
    const rows = randomRows(random, clumps(random, { count: 3, fill: 0.97 }));
    using grid = await gridOfRows(gpu, rows);
    using other = await gridOf(
      gpu,
      rows.filter(() => random() < 0.5).map(({ voxel }) => voxel),
      createLattice(1, [3, 4, -5]),
    );
    for (const operate of [
      () => ops.erode(gpu, grid, { neighbours: 6 }),
      () => ops.open(gpu, grid, { neighbours: 18 }),
      () => ops.hollow(gpu, grid),
      () => ops.dual(gpu, grid, { excludeBorder: true }),
      () => ops.clip(gpu, grid, { min: rows[300].voxel, max: [1e9, 1e9, 1e9] }),
      () => ops.prune(gpu, grid, { keep: rows.map(() => random() < 0.3) }),
      () => ops.intersection(gpu, grid, other),
      () => ops.difference(gpu, grid, other),
    ]) {
      await expectRows(operate(), (voxels) => nearestRows(voxels, rows));
    }
  });

  test('added voxels take the nearest, the lowest on a tie, and count no points', async () => {
    const { gpu } = context;
    const random = seeded(seed);
    const rows = randomRows(random, clumps(random, { count: 2, radius: 6, fill: 0.01 }), ['count', 'color', 'value']);
    using grid = await gridOfRows(gpu, rows);
    for (const [min, max] of [
      [
        [-2, -11, 0],
        [3, 1, 4],
      ],
      [
        [-19, 0, 0],
        [27, 0, 0],
      ],
      [
        [0, 0, -9],
        [0, 2, 17],
      ],
      [
        [-5, -8, -8],
        [8, 4, 0],
      ],
      [
        [-8, 0, -3],
        [1, 8, 8],
      ],
      [
        [0, -8, -8],
        [8, 2, 0],
      ],
    ]) {
      await expectRows(ops.dilate(gpu, grid, { min, max }), (voxels) => nearestRows(voxels, rows, min, max));
    }
    await expectRows(ops.dilate(gpu, grid, { neighbours: 6, steps: 3 }), (voxels) =>
      nearestRows(voxels, rows, ...cube(3)),
    );
    await expectRows(ops.close(gpu, grid, { min: -3, max: 3 }), (voxels) => nearestRows(voxels, rows, ...cube(3)));
    await expectRows(ops.dual(gpu, grid), (voxels) => nearestRows(voxels, rows, [0, 0, 0], [1, 1, 1]));
  });

  test('coarsening combines and refining copies all but the counts', async () => {
    const { gpu } = context;
    const random = seeded(seed);
    const rows = randomRows(random, clumps(random, { count: 3, fill: 0.3 }));
    using grid = await gridOfRows(gpu, rows);
    for (const factor of [
      [2, 2, 2],
      [3, 1, 7],
      [4095, 100, 49],
    ]) {
      const coarse = mapped(rows, (index, axis) => Math.floor(index / factor[axis]));
      await expectRows(ops.coarsen(gpu, grid, { factor }), () => combinedRows(coarse));
    }
    const factor = [3, 1, 2];
    using fine = await ops.refine(gpu, grid, { factor });
    const parts = mapped(await rowsOf(gpu, fine), (index, axis) => Math.floor(index / factor[axis]));
    const wholes = nearestRows(
      parts.map(({ voxel }) => voxel),
      rows,
    );
    const shared = wholes.map((row, rank) => {
      const most = Math.ceil(row.count / 6);
      return { ...row, count: parts[rank].count === most ? most : Math.floor(row.count / 6) };
    });
    expect(mismatches(parts, shared)).toEqual([]);
    await expectRows(ops.coarsen(gpu, fine, { factor }), () => rows);
  });

  test('a union combines shared voxels, and members without a channel have no say in it', async () => {
    const { gpu } = context;
    const random = seeded(seed);
    const voxels = clumps(random, { count: 3 });
    const some = () => voxels.filter(() => random() < 0.6);
    const members = [randomRows(random, some()), randomRows(random, some()), randomRows(random, some(), ['class'])];
    using a = await gridOfRows(gpu, members[0]);
    using b = await gridOfRows(gpu, members[1], { lattice: createLattice(1, [-4099, 5, 130]) });
    using c = await gridOfRows(gpu, members[2]);
    await expectRows(ops.union(gpu, [a, b, c]), () => combinedRows(members.flat()));
  });

  test('carrying to any voxels, from a moved grid or from layers', async () => {
    const { gpu } = context;
    const random = seeded(seed);
    const rows = randomRows(random, clumps(random, { count: 3, fill: 0.05 }));
    const move = [3, -13, 6];
    const moved = mapped(rows, (index, axis) => index + move[axis]);
    const blob = offsetsIn(...cube(7)).map((offset) => add(moved[0].voxel, offset));
    using source = await gridOfRows(gpu, rows, { lattice: createLattice(1, [1, 2, 3]) });
    using target = await gridOf(gpu, [...moved.map(({ voxel }) => voxel), ...blob]);
    for (const reach of [0, 4]) {
      await expectRows(carryChannels(gpu, target, source, { move, reach }), (voxels) =>
        nearestRows(voxels, moved, ...cube(reach)),
      );
    }
    const below = randomRows(random, blob);
    using base = await gridOfRows(gpu, below);
    const onTop = new Map([...below, ...moved].map((row) => [row.voxel.join(), row]));
    await expectRows(overlayChannels(gpu, target, [{ grid: base }, { grid: source, move }]), (voxels) =>
      voxels.map((voxel) => onTop.get(voxel.join())),
    );
  });
});

test('values stay with their voxels when indices are shifted', async () => {
  const { gpu } = context;
  const random = seeded(5);
  const rows = mapped(
    randomRows(random, clumps(random, { count: 1 })),
    (index, axis) => index + [40_000_001, -3_000_000, 0][axis],
  );
  using grid = await gridOfRows(gpu, rows, { lattice: createLattice(1) });
  using coarse = await ops.coarsen(gpu, grid, { factor: 3 });
  const unshifted = mapped(await rowsOf(gpu, coarse), (index, axis) => index + coarse.lattice.shift[axis]);
  expect(mismatches(unshifted, combinedRows(mapped(rows, (index) => Math.floor(index / 3))))).toEqual([]);
});

test('counts stop at the largest 32-bit number', async () => {
  const { gpu } = context;
  using grid = await gridOfRows(
    gpu,
    offsetsIn([0, 0, 0], [1, 1, 1]).map((voxel) => ({ voxel, count: 2 ** 29 + 1 })),
  );
  await expectRows(ops.coarsen(gpu, grid, { factor: 2 }), () => [{ voxel: [0, 0, 0], count: 2 ** 32 - 1 }]);
});

test('a density stays one, and a level set unless voxels are pruned from its band', async () => {
  const { gpu } = context;
  const rows = offsetsIn(...cube(1)).map((voxel) => ({ voxel, value: voxel[0] }));
  const classAfter = async (volumeClass, operate, options) => {
    using grid = await gridOfRows(gpu, rows, { own: { semantic: volumeClass, background: 3 } });
    using result = await operate(gpu, grid, options);
    expect(result.own.background[0]).toBe(3);
    return result.own.semantic;
  };
  expect(await classAfter('fog', ops.coarsen, { factor: 2 })).toBe('fog');
  expect(await classAfter('distance', ops.clip, { min: [-9, -9, -9], max: [9, 9, 9] })).toBe('distance');
  expect(await classAfter('distance', ops.dilate, { neighbours: 6 })).toBe('distance');
  expect(await classAfter('distance', ops.prune, { keep: rows.map((_, rank) => rank % 2) })).toBe('plain');
});

test('an empty result keeps its channels, and what cannot be combined is refused', async () => {
  const { gpu } = context;
  using scalar = await gridOfRows(gpu, [{ voxel: [0, 0, 0], value: 1, class: 2 ** 30 }]);
  using vector = await gridOfRows(gpu, [{ voxel: [0, 0, 0], value: [1, 2, 3] }]);
  using none = await ops.erode(gpu, scalar, { neighbours: 6 });
  using coarse = await ops.coarsen(gpu, none, { factor: 2 });
  expect([await voxelsOf(gpu, coarse), coarse.channels.map(({ name }) => name)]).toEqual([[], ['value', 'class']]);
  await expect(ops.union(gpu, [scalar, vector])).rejects.toThrow(
    /value channel is f32 in one grid and 3 x f32 in another/,
  );
  using large = await ops.coarsen(gpu, scalar, { factor: 2 });
  expect((await rowsOf(gpu, large))[0].class).toBe(2 ** 30);
});
