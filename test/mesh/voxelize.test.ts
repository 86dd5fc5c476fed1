import { describe, expect, test } from 'vitest';
import { CapacityError } from '../../src/base/errors';
import { createLattice, worldOf } from '../../src/model/lattice';
import { defaultMeshVoxelSize } from '../../src/ops/mesh/load';
import { useGpu } from '../support/gpu';
import { seeded } from '../support/random';
import { ball, box, distanceToTriangle, mapped, moved, patch, reversed, separation, torus, turn } from './shapes';
import { cube, fieldErrors, gridOfMesh, meshOf, voxelized } from './support';

const context = useGpu();
const keys = (voxels) => [...voxels].map(String).sort();
const distanceTo = (shape) => (point) => Math.min(...shape.map((triangle) => distanceToTriangle(point, triangle)));

/** Large, small, thin, flat and collapsed triangles within 16 voxels of the origin. */
function oddTriangles(seed) {
  const random = seeded(seed);
  const near = (point, spread) => point.map((value) => value + (random() * 2 - 1) * spread);
  const anywhere = () => near([0, 0, 0], 15);
  const [a, b, c, d, e, f] = Array.from({ length: 6 }, anywhere);
  const line = [
    [-9, 2, 3],
    [0, 5, 6],
    [9, 8, 9],
  ];
  return [
    [a, anywhere(), anywhere()],
    [b, near(b, 0.3), near(b, 0.3)],
    [c, anywhere(), near(c, 0.002)],
    [d, d, d],
    [e, f, f],
    line,
  ];
}

describe('surface voxels', () => {
  test.each([1, 2])('are those that a triangle touches (seed %i)', async (seed) => {
    const shape = oddTriangles(seed);
    const found = new Set(keys((await voxelized(context.gpu, shape, {})).voxels));
    const wrong = [...cube(-16, 16)].filter((voxel) => {
      const near = shape.filter((triangle) => distanceToTriangle(voxel, triangle) < 1);
      const gap = Math.min(...near.map((triangle) => separation(voxel, triangle)));
      return found.delete(String(voxel)) ? gap > 1e-3 : gap < -1e-3;
    });
    expect([...wrong, ...found]).toEqual([]);
  });

  test('a face between two layers belongs to the upper one, as a point does', async () => {
    const { voxels } = await voxelized(context.gpu, box([-0.5, -0.5, -0.5], [4.5, 4.5, 4.5]), {});
    expect(keys(voxels)).toEqual(keys([...cube(0, 5)].filter((voxel) => voxel.some((index) => index % 5 === 0))));
  });

  test('voxel sizes may differ by axis', async () => {
    const shape = box([0, 0, 0], [8, 8, 8]);
    using grid = await gridOfMesh(context.gpu, shape, { mode: 'solid' }, createLattice([1, 2, 4]));
    expect(grid.voxelCount).toBe(8 * 4 * 2);
  });

  test('a slanted sliver may be 40,000 voxels long', async () => {
    const shape = [
      [
        [0, 0, 0],
        [4e4, 3e4, 2e4],
        [4e4, 3e4, 2e4 + 0.01],
      ],
    ];
    using grid = await gridOfMesh(context.gpu, shape, {});
    expect(grid.topology.bounds).toEqual({ min: [0, 0, 0], max: [4e4, 3e4, 2e4] });
    expect(grid.voxelCount).toBeGreaterThanOrEqual(9e4);
    expect(grid.voxelCount).toBeLessThan(1e5);
  });
});

describe('unsigned distance', () => {
  test.each([1, 3, 4.5])('is right in a band of %d', async (band) => {
    const shape = oddTriangles(band * 10);
    const result = await voxelized(context.gpu, shape, { mode: 'udf', band });
    expect(fieldErrors(result, cube(-20, 20), band, distanceTo(shape))).toEqual([]);
    expect(result.meaning).toEqual({ semantic: 'unsignedDistance', background: band });
  });

  test('is right in the widest band', async () => {
    const shape = [
      [
        [0.3, 1, -2],
        [2.1, 0.2, 1],
        [-1, -2.7, 0.4],
      ],
    ];
    const result = await voxelized(context.gpu, shape, { mode: 'udf', band: 30 });
    expect(fieldErrors(result, cube(-33, 33), 30, distanceTo(shape))).toEqual([]);
  });

  test('keeps its precision 20,000 voxels along a triangle at survey coordinates', async () => {
    const size = 0.01;
    const triangle = [
      [0, 0, 0],
      [200.003, 0.004, 0],
      [71, 0.06, 0.01],
    ];
    const shape = moved(mapped([triangle], turn), [512345.678, 5412345.678, 312.3]);
    const { voxels, values, lattice } = await voxelized(context.gpu, shape, { mode: 'udf' }, createLattice(size));
    expect(lattice.shift[1]).toBeGreaterThan(5e8);
    expect(voxels.length).toBeGreaterThan(20000 * 40);
    let worst = 0;
    for (let rank = 0; rank < voxels.length; rank += 37) {
      worst = Math.max(worst, Math.abs(values[rank] - distanceTo(shape)(worldOf(lattice, voxels[rank]))));
    }
    expect(worst / size).toBeLessThan(1e-3);
  });
});

describe('the inside', () => {
  const solid = async (shape) => keys((await voxelized(context.gpu, shape, { mode: 'solid' })).voxels);
  const within = (low, high) => (voxel) => voxel.every((index) => index > low && index <= high);
  const cubeOf = (low, high, cuts) => box([low, low, low], [high, high, high], cuts);
  const where = (isInside) => keys([...cube(-24, 24)].filter(isInside));
  const scrambled = (shape, random = seeded(5)) => shape.map((face) => (random() < 0.5 ? face.toReversed() : face));

  test.each([1, 3])('is negative in a signed band of %d around a turned box', async (band) => {
    const axes = [
      [1, 0, 0],
      [0, 1, 0],
      [0, 0, 1],
    ].map(turn);
    const result = await voxelized(context.gpu, mapped(cubeOf(-11, 11), turn), { mode: 'sdf', band });
    const field = ([x, y, z]) => {
      const past = axes.map((axis) => Math.abs(axis[0] * x + axis[1] * y + axis[2] * z) - 11);
      return Math.hypot(...past.map((value) => Math.max(value, 0))) + Math.min(Math.max(...past), 0);
    };
    expect(fieldErrors(result, cube(-24, 24), band, field)).toEqual([]);
    expect(result.meaning).toEqual({ semantic: 'distance', background: band });
  });

  test('counts lines through edges and vertices once', async () => {
    expect(await solid(cubeOf(-10, 10, () => 4))).toEqual(where(within(-10, 10)));
  });

  test('spans empty nodes', async () => {
    using grid = await gridOfMesh(context.gpu, box([0, 0, -5000], [3, 9, 5000]), { mode: 'solid' });
    expect(grid.voxelCount).toBe(3 * 9 * 10000);
  });

  test('has the volume of a torus of triangles smaller than voxels', async () => {
    using grid = await gridOfMesh(context.gpu, mapped(torus(20, 7, 256, 128), turn), { mode: 'solid' });
    expect(grid.voxelCount / (2 * Math.PI ** 2 * 20 * 49)).toBeCloseTo(1, 2);
  });

  const hollow = [...cubeOf(-20, 20, () => 3), ...reversed(cubeOf(-9, 9, () => 3))];
  const isInWall = (voxel) => within(-20, 20)(voxel) && !within(-9, 9)(voxel);
  const isInEither = (voxel) => within(-20, 5)(voxel) || within(-5, 20)(voxel);
  test.each([
    ['turned inside out', reversed(cubeOf(-9, 9)), within(-9, 9)],
    ['wound at random', scrambled(cubeOf(-9, 9, () => 3)), within(-9, 9)],
    ['stored twice', [...cubeOf(-9, 9), ...cubeOf(-9, 9)], within(-9, 9)],
    [
      'with a collapsed triangle',
      [
        ...cubeOf(-9, 9),
        [
          [9, 9, 9],
          [9, 9, 9],
          [9, 9, -9],
        ],
      ],
      within(-9, 9),
    ],
    ['without a lid', cubeOf(-9, 9).slice(0, 10), within(-9, 9)],
    ['with T-junctions', cubeOf(-9, 9, (face) => face + 1), within(-9, 9)],
    ['overlapping another', [...cubeOf(-20, 5), ...cubeOf(-5, 20)], isInEither],
    ['overlapping a mirrored one', [...cubeOf(-20, 5), ...reversed(cubeOf(-5, 20))], isInEither],
    ['with a buried part', [...cubeOf(-20, 20), ...cubeOf(-9, 9)], within(-20, 20)],
    ['with a cavity', hollow, isInWall],
    ['with a cavity, inside out', reversed(hollow), isInWall],
    ['with a cavity, wound at random', scrambled(hollow), isInWall],
    ['with a part in its cavity', [...hollow, ...cubeOf(-2, 2)], (voxel) => isInWall(voxel) || within(-2, 2)(voxel)],
    ['sharing a face', [...box([-9, -9, -9], [9, 9, 0]), ...box([-9, -9, 0], [9, 9, 9])], within(-9, 9)],
  ])('of a box %s', async (_, shape, isInside) => {
    expect(await solid(shape)).toEqual(where(isInside));
  });

  const [lower, upper] = [box([-9.5, -9.5, -9.5], [9.5, 9.5, 0.2]), box([-9.5, -9.5, 0.2], [9.5, 9.5, 9.5])];
  test.each([
    ['share a face', [...lower, ...upper]],
    ['overlap', [...box([-9.5, -9.5, -9.5], [9.5, 9.5, 4]), ...upper]],
    ['lie one in the other', [...cubeOf(-9.5, 9.5), ...cubeOf(-8, 2)]],
  ])('has the distances of one box where two %s', async (_, shape) => {
    async function valuesOf(triangles) {
      const { voxels, values } = await voxelized(context.gpu, triangles, { mode: 'sdf' });
      return new Map(voxels.map((voxel, rank) => [String(voxel), values[rank]]));
    }
    const [found, expected] = [await valuesOf(shape), await valuesOf(cubeOf(-9.5, 9.5))];
    const errors = [...found].map(([voxel, value]) => Math.abs(value - (expected.get(voxel) ?? -3)));
    // The largest are where a buried face meets the surface.
    expect(Math.max(...errors)).toBeLessThan(1);
    expect(errors.reduce((sum, error) => sum + error) / errors.length).toBeLessThan(0.05);
    expect(found.has('0,0,0')).toBe(false);
    expect([...expected].filter(([voxel, value]) => value > 0 && !(Math.abs(found.get(voxel) - value) < 1e-3))).toEqual(
      [],
    );
  });

  test.each([1e-7, 1e-2])('does not leak through cracks %d wide that lie along lines of voxels', async (width) => {
    const random = seeded(3);
    const shrunk = cubeOf(-10.5, 10.5, () => 2).map((triangle) => {
      const centre = [0, 1, 2].map((axis) => (triangle[0][axis] + triangle[1][axis] + triangle[2][axis]) / 3);
      return triangle.map((corner) =>
        corner.map((value, axis) => value + (centre[axis] - value) * width * random() * 0.2),
      );
    });
    expect(await solid(scrambled(shrunk))).toEqual(where(within(-11, 10)));
  });

  test('does not leak between curved patches that were cut differently', async () => {
    const found = new Set(await solid(ball(20, (face) => 9 + 2 * face)));
    const wrong = [...cube(-24, 24)].filter((voxel) =>
      found.has(String(voxel)) ? Math.hypot(...voxel) > 20 : Math.hypot(...voxel) < 19.7,
    );
    expect(wrong).toEqual([]);
  });

  test('closes a concave hole without reaching past its rim', async () => {
    const outline = [
      [0, 0],
      [12, 0],
      [12, 8],
      [8, 8],
      [8, 12],
      [0, 12],
    ];
    const walls = patch(6, 1, (u, v) => [...outline[Math.round(u * 6) % 6], v * 30]);
    const { voxels, values } = await voxelized(context.gpu, walls, { mode: 'sdf' });
    const at = (voxel) => values[voxels.findIndex((other) => String(other) === voxel)];
    expect(['10,10,0', '10,10,30', '4,4,1', '4,4,32'].map(at)).toEqual([2, 2, -1, 2]);
  });

  test('keeps a sheet beside a solid as its surface', async () => {
    const sheet = patch(2, 2, (u, v) => [12 + 4 * u, 4 * v, 0]);
    const isOnSheet = ([x, y, z]) => x >= 12 && x <= 16 && y >= 0 && y <= 4 && z === 0;
    expect(await solid([...sheet, ...cubeOf(-9, 9)])).toEqual(
      where((voxel) => within(-9, 9)(voxel) || isOnSheet(voxel)),
    );
  });

  const terrain = patch(8, 8, (u, v) => [40 * u, 40 * v, 5 * Math.sin(6 * u) * Math.cos(5 * v)]);
  test.each([
    ['terrain', terrain],
    ['two-sided terrain', [...terrain, ...reversed(terrain)]],
    ['a dome', ball(20, () => 8).filter((triangle) => triangle.every(([, , z]) => z >= 0))],
  ])('of %s is refused', async (_, shape) => {
    await expect(gridOfMesh(context.gpu, shape, { mode: 'sdf' })).rejects.toThrow(/^shape: is an open surface/);
  });
});

test('colours blend across a triangle, and fill a solid', async () => {
  const mesh = {
    ...meshOf([
      [
        [0, 0, 0],
        [60, 0, 0],
        [0, 60, 0],
      ],
    ]),
    colors: Uint32Array.of(0xff0000ff, 0xff00ff00, 0xffff0000),
  };
  for (const mode of ['surface', 'udf']) {
    const { voxels, colors } = await voxelized(context.gpu, mesh, { mode });
    const at = (voxel) => colors[voxels.findIndex((other) => String(other) === voxel)];
    expect(['0,0,0', '60,0,0', '0,60,0', '20,20,0'].map(at)).toEqual([...mesh.colors, 0xff555555]);
  }
  const red = { ...meshOf(box([0, 0, 0], [9, 9, 9])), colors: new Uint32Array(36).fill(0xff0000ff) };
  expect(new Set((await voxelized(context.gpu, red, { mode: 'solid' })).colors)).toEqual(new Set([0xff0000ff]));
  expect((await voxelized(context.gpu, red, { color: false })).colors).toBeUndefined();
});

test.each(['surface', 'solid', 'udf', 'sdf'])('no triangles give an empty %s grid', async (mode) => {
  using grid = await gridOfMesh(context.gpu, [], { mode });
  expect(grid.voxelCount).toBe(0);
});

test('impossible requests are refused by name', async () => {
  const attempt = (options, size = 1) =>
    gridOfMesh(context.gpu, box([0, 0, 0], [9, 9, 9]), options, createLattice(size));
  await expect(attempt({ mode: 'sdf', band: 0.5 })).rejects.toThrow('The band must be 1 to 30 voxels, not 0.5.');
  await expect(attempt({ mode: 'udf' }, [1, 1, 2])).rejects.toThrow('same voxel size');
  await expect(attempt({ mode: 'solid' }, 0.002)).rejects.toThrow(CapacityError);
  await expect(attempt({}, 1e-6)).rejects.toThrow(CapacityError);
  await expect(attempt({ signal: AbortSignal.abort() })).rejects.toThrow('aborted');
});

test('the default voxel size is round', () => {
  expect(defaultMeshVoxelSize({ min: [0, 0, 0], max: [1, 2.7, 1] })).toBe(0.01);
  expect(defaultMeshVoxelSize(null)).toBe(1);
});
