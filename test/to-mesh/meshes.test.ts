import { describe, expect, test } from 'vitest';
import { MESHING } from '../../src/engine/library/meshing';
import { createLattice } from '../../src/model/lattice';
import { Grid } from '../../src/tree/grid';
import { dot, subtract } from '../mesh/shapes';
import { cube } from '../mesh/support';
import { useGpu } from '../support/gpu';
import { seeded } from '../support/random';
import { expectManifold, fieldOf, measuresOf, normalOf, trianglesOf } from './support';

const context = useGpu();
const { readMesh, measure } = MESHING;
const [RED, BLUE] = [0xff0000ff, 0xffff0000];
const CENTRE = [0.3, -0.2, 0.1];
const radiusOf = (point) => Math.hypot(...subtract(point, CENTRE));
const ballOf = (radius) => ({ volume: (4 / 3) * Math.PI * radius ** 3, area: 4 * Math.PI * radius ** 2 });

function expectNear(found, wanted, share) {
  for (const name of Object.keys(wanted)) expect(Math.abs(found[name] / wanted[name] - 1), name).toBeLessThan(share);
}

function levelSet(radius, band, parts) {
  const value = (voxel) => radiusOf(voxel) - radius;
  const voxels = [...cube(-22, 22)].filter((voxel) => Math.abs(value(voxel)) < band);
  return fieldOf(context.gpu, voxels, { value, semantic: 'distance', background: band, ...parts });
}

async function meshed(made, options) {
  using grid = await made;
  const mesh = await readMesh(context.gpu, grid, options);
  expectManifold(mesh);
  return { ...mesh, measures: await measure(context.gpu, grid, options) };
}

describe('smooth meshes', () => {
  test.each([
    [3, undefined],
    [1, undefined],
    [3, -1.5],
  ])('a ball with a band of %d at %s has its shape, normals and measures', async (band, iso) => {
    const radius = 17 + (iso ?? 0);
    const mesh = await meshed(levelSet(17, band), { iso });
    const points = trianglesOf(mesh).flat();
    expect(points.reduce((worst, point) => Math.max(worst, Math.abs(radiusOf(point) - radius)), 0)).toBeLessThan(0.015);
    const normals = trianglesOf({ ...mesh, positions: mesh.normals }).flat();
    const cosines = points.map((point, at) => dot(normals[at], subtract(point, CENTRE)) / radiusOf(point));
    expect(cosines.reduce((a, b) => Math.min(a, b))).toBeGreaterThan(band > 1 ? 0.9999 : 0.98);
    expectNear(mesh.measures, ballOf(radius), 0.004);
    expectNear(mesh.measures, measuresOf(mesh), 1e-4);
  });

  test('a mirrored, sheared placement moves the mesh, and leaves it facing outwards', async () => {
    const placement = { matrix: [0, 2, 0, 1, 0.5, 0, 0, 0, 3], translation: [100, 0, 0] };
    const mesh = await meshed(levelSet(5, 3, { placement }));
    expectNear(mesh.measures, { volume: 6 * ballOf(5).volume }, 0.03);
    expectNear(mesh.measures, measuresOf(mesh), 1e-3);
    const normals = trianglesOf({ ...mesh, positions: mesh.normals });
    trianglesOf(mesh).forEach(([[x, y, z]], at) => {
      const local = [y - (x - 100) / 4, (x - 100) / 2, z / 3];
      expect(radiusOf(local)).toBeCloseTo(5, 1);
      const [a, b, c] = subtract(local, CENTRE);
      const outward = [b / 2 - a / 4, a, c / 3];
      expect(dot(normals[at][0], outward) / Math.hypot(...outward)).toBeGreaterThan(0.995);
    });
  });

  test('a fog is cut at the iso value, and takes its colours along', async () => {
    const value = (voxel) => 1 - radiusOf(voxel) / 10;
    const voxels = [...cube(-10, 10)].filter((voxel) => value(voxel) > 0);
    const fog = fieldOf(context.gpu, voxels, { value, color: ([x]) => (x < 0 ? RED : BLUE) });
    const { measures, colors, positions } = await meshed(fog, { mesh: 'smooth', iso: 0.25 });
    expectNear(measures, ballOf(7.5), 0.015);
    colors.forEach((color, vertex) => {
      const blue = Math.min(Math.max(positions[3 * vertex] + 1, 0), 1);
      expect(Math.abs(((color >> 16) & 255) - 255 * blue)).toBeLessThan(2);
    });
  });

  test.each([1, -1])('a full box of plain values times %d has its outside where its corner is', async (sign) => {
    const array = fieldOf(context.gpu, [...cube(-9, 9)], {
      value: (voxel) => sign * (radiusOf(voxel) - 7),
      semantic: 'plain',
    });
    expectNear((await meshed(array, { mesh: 'smooth', iso: sign / 2 })).measures, ballOf(7.5), 0.015);
  });

  test('plain voxels are rounded off, and measure as themselves', async () => {
    const voxels = [...cube(-13, 13)].filter((voxel) => radiusOf(voxel) < 12);
    const mesh = await meshed(fieldOf(context.gpu, voxels), { mesh: 'smooth' });
    expect(mesh.measures.volume).toBe(voxels.length);
    expectNear(mesh.measures, { area: ballOf(12).area }, 0.02);
    expectNear(measuresOf(mesh), ballOf(12), 0.02);
  });

  test('an open level set is closed where its listed inside ends', async () => {
    const voxels = [...cube(0, 7)];
    using below = await fieldOf(context.gpu, [[0, 0, -1]]);
    const inside = [{ span: 8, topology: below.topology, channels: [] }];
    const water = fieldOf(context.gpu, voxels, {
      value: ([, , z]) => z - 3.5,
      semantic: 'distance',
      background: 4,
      inside,
    });
    expectNear(measuresOf(await meshed(water, { mesh: 'cubes' })), { volume: 8 * 8 * 12 }, 1e-6);
  });

  test('an iso value that means nothing is refused', async () => {
    using ball = await levelSet(3, 2);
    await expect(readMesh(context.gpu, ball, { iso: 2 })).rejects.toThrow('between -2 and 2');
    using plain = await fieldOf(context.gpu, [[0, 0, 0]]);
    await expect(readMesh(context.gpu, plain, { iso: 2 })).rejects.toThrow('one number for each voxel');
  });
});

describe('cubes', () => {
  test('a box is twelve triangles, and a level set gives its inside', async () => {
    expect((await meshed(fieldOf(context.gpu, [...cube(-9, 3)]))).triangles.length).toBe(36);
    const inside = [...cube(-6, 6)].filter((voxel) => radiusOf(voxel) < 5);
    expect(measuresOf(await meshed(levelSet(5, 3), { mesh: 'cubes' })).volume).toBeCloseTo(inside.length, 6);
  });

  test("every exposed face is covered once, facing outwards, in its voxel's colour", async () => {
    const random = seeded(6);
    const voxels = [...cube(-5, 4)].filter(([x]) => x < -2 || random() < 0.5);
    const color = ([, y]) => (y < 0 ? RED : BLUE);
    const mesh = await meshed(fieldOf(context.gpu, voxels, { color }));
    const active = new Set(voxels.map(String));
    const [wanted, found] = [{}, {}];
    for (const voxel of voxels) {
      for (const [axis, step] of [0, 1, 2].flatMap((axis) => [-1, 1].map((step) => [axis, step]))) {
        const key = [axis, step, voxel[axis], color(voxel)];
        if (!active.has(String(voxel.with(axis, voxel[axis] + step)))) wanted[key] = (wanted[key] ?? 0) + 1;
      }
    }
    trianglesOf(mesh).forEach((triangle, at) => {
      const normal = normalOf(triangle);
      const axis = normal.findIndex((value) => Math.abs(value) > 0.5);
      const step = Math.sign(normal[axis]);
      const [own, ...others] = [...mesh.triangles.subarray(3 * at, 3 * at + 3)].map((vertex) => mesh.colors[vertex]);
      expect(others).toEqual([own, own]);
      const key = [axis, step, Math.round(triangle[0][axis] - step / 2), own];
      found[key] = (found[key] ?? 0) + Math.abs(normal[axis]) / 2;
    });
    expect(Object.fromEntries(Object.entries(found).map(([key, area]) => [key, Math.round(area)]))).toEqual(wanted);
    expect(mesh.triangles.length / 3).toBeLessThan(2 * Object.values(wanted).reduce((a, b) => a + b));
  });

  test('voxels that meet in every way, and bars along an edge or longer than a rectangle, are closed', async () => {
    const ways = Array.from({ length: 256 }, (_, way) =>
      [...cube(0, 1)]
        .filter((_, corner) => (way >> corner) & 1)
        .map(([x, y, z]) => [x + 3 * (way >> 4), y + 3 * (way & 15), z]),
    );
    const bar = (length, y, z) => Array.from({ length }, (_, x) => [x, y, z]);
    const caps = [-1, 9].flatMap((x) => [0, 1].flatMap((y) => [5, 6].map((z) => [x, y, z])));
    const voxels = [...ways.flat(), ...bar(9, 0, 5), ...bar(9, 1, 6), ...caps, ...bar(20_000, 0, 9)];
    const mesh = await meshed(fieldOf(context.gpu, voxels));
    expectNear(measuresOf(mesh), { volume: voxels.length }, 1e-3);
    expect(mesh.triangles.length / 3).toBeLessThan(8000);
  });

  test('tiles give their outer faces and colours', async () => {
    const { gpu } = context;
    using leaf = await fieldOf(gpu, [[-1, 0, 0]], { color: () => RED });
    using tiles = await fieldOf(gpu, [...cube(0, 1)], { color: () => BLUE });
    using large = await fieldOf(gpu, [[-2, 0, 0]], { color: () => BLUE });
    const layers = [
      { span: 8, topology: tiles.topology, channels: tiles.channels },
      { span: 128, topology: large.topology, channels: large.channels },
    ];
    const mesh = await meshed(new Grid({ ...leaf, tiles: layers }));
    expect(measuresOf(mesh).volume).toBeCloseTo(1 + 16 ** 3 + 128 ** 3, 3);
    expect(new Set(mesh.colors)).toEqual(new Set([RED, BLUE]));
    expect(mesh.triangles.length / 3).toBeLessThan(60);
  });
});

describe('noise', () => {
  const SPECIAL = [0, -0, 1e-30, -1e-30, 1e38, -Infinity, NaN];

  test.each([1, 2, 3])('of seed %d stays manifold in every kind of mesh', async (seed) => {
    const random = seeded(seed);
    const voxels = [...cube(-5, 5)].filter(() => random() < [0, 0.25, 0.6, 0.97][seed]);
    const value = () => (random() < 0.2 ? SPECIAL[random.int(0, 6)] : random() - 0.5);
    // Near enough to keep its coordinates, and so far out that float32 has few steps in a voxel.
    const lattice = createLattice(0.05, [seed === 2 ? 5000 : 0, 0, 0]);
    using grid = await fieldOf(context.gpu, voxels, { value, lattice, color: () => (random() < 0.5 ? RED : BLUE) });
    for (const options of [
      { mesh: 'smooth', iso: 0 },
      { mesh: 'smooth' },
      {},
      { iso: 0 },
      { iso: 0, triangles: 500 },
    ]) {
      const mesh = await meshed(grid.share(), options);
      expect(mesh.triangles.length / 3).toBeLessThanOrEqual(options.triangles ?? Infinity);
      expect(mesh.triangles.length).toBeGreaterThan(300);
      expect(mesh.normals?.every(Number.isFinite) ?? true).toBe(true);
    }
  });
});

test('a simplified ball keeps its volume', async () => {
  const mesh = await meshed(levelSet(17, 2), { triangles: 1000 });
  expect(mesh.triangles.length / 3).toBeGreaterThan(950);
  expect(mesh.triangles.length / 3).toBeLessThanOrEqual(1000);
  expectNear(measuresOf(mesh), ballOf(17), 0.02);
});

test('an empty grid has an empty mesh', async () => {
  for (const mesh of ['smooth', 'cubes']) {
    const { triangles, measures } = await meshed(fieldOf(context.gpu, []), { mesh });
    expect([triangles.length, measures]).toEqual([0, { volume: 0, area: 0 }]);
  }
});
