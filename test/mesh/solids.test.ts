import { expect, test } from 'vitest';
import { meshFromArrays } from '../../src/model/mesh';
import { loadMesh } from '../../src/ops/mesh/load';
import { voxelizeMesh } from '../../src/ops/mesh/voxelize';
import { withoutTiles } from '../../src/tree/tiles/expand';
import { useGpu } from '../support/gpu';
import { ball, box, moved, patch, reversed } from './shapes';
import { contentOf, gridOfMesh, meshOf, UNIT } from './support';

const context = useGpu();

async function countOf(shape) {
  using grid = await gridOfMesh(context.gpu, shape, { mode: 'solid' });
  return grid.voxelCount;
}

const cubeAt = (z) => box([0.5, 0.5, z + 0.5], [10.5, 10.5, z + 10.5]);
const doubled = (shape) => [...shape, ...reversed(shape)];
const QUADS = [
  [0, 1, 3, 2],
  [4, 6, 7, 5],
  [0, 4, 5, 1],
  [2, 3, 7, 6],
  [0, 2, 6, 4],
  [1, 5, 7, 3],
];
const twoSidedQuads = meshFromArrays(
  [0, 1, 2, 3, 4, 5, 6, 7].flatMap((corner) => [4, 2, 1].map((bit) => (corner & bit ? 10.5 : 0.5))),
  [...QUADS, ...QUADS.map((quad) => quad.toReversed())].flatMap(([a, b, c, d]) => [a, b, c, a, c, d]),
);

test.each([
  ['a cube', doubled(cubeAt(0)), 1000],
  ['a cube whose faces alternate', cubeAt(0).flatMap((triangle) => doubled([triangle])), 1000],
  ['a cube without a lid', doubled(cubeAt(0).slice(0, 10)), 1000],
  ['a stack', doubled([...cubeAt(0), ...cubeAt(10)]), 2000],
  ['quads whose backs are cut the other way', twoSidedQuads, 1000],
  ['a cube beside a single-sided stack', [...doubled(cubeAt(40)), ...cubeAt(0), ...cubeAt(10)], 3000],
])('double-sided, %s is filled', async (_, shape, voxels) => {
  expect(await countOf(shape)).toBe(voxels);
});

test('an object on a much larger ground is filled, and the ground stays a sheet', async () => {
  const ground = patch(1, 1, (u, v) => [100 * u - 50, 100 * v - 50, 0.4]);
  expect(await countOf([...cubeAt(0), ...ground])).toBe(1000 + 101 ** 2);
});

test.each([false, true])('tiles hold the same voxels as leaves (coloured: %s)', async (isColored) => {
  const { gpu } = context;
  const sheet = patch(1, 1, (u, v) => [3, 60 * u - 30, 60 * v - 30]);
  const mesh = meshOf([...ball(25, () => 4), ...moved(box([0, 0, 0], [24, 24, 40]), [31.5, -0.5, -20]), ...sheet]);
  const random = (_, vertex) => (0xff000000 + Math.imul(vertex, 0x9e3779b1) / 256) >>> 0;
  const colors = isColored ? Uint32Array.from({ length: mesh.positions.length / 3 }, random) : undefined;
  using loaded = await loadMesh(gpu, [{ ...mesh, colors }]);
  using plain = await voxelizeMesh(gpu, loaded, UNIT, { mode: 'solid' });
  using tiled = await voxelizeMesh(gpu, loaded, UNIT, { mode: 'solid', tilesFrom: 0 });
  expect([plain.tiles.length, tiled.tiles.length, tiled.voxelCount]).toEqual([0, 1, plain.voxelCount]);
  using expanded = await withoutTiles(gpu, tiled);
  expect(JSON.stringify(await contentOf(gpu, expanded))).toBe(JSON.stringify(await contentOf(gpu, plain)));
});

test('a large solid costs by its surface', async () => {
  using grid = await gridOfMesh(context.gpu, box([-0.5, -0.5, -0.5], [399.5, 399.5, 2999.5]), { mode: 'solid' });
  expect(grid.voxelCount).toBe(400 * 400 * 3000);
  expect(grid.tiles.map(({ span }) => span)).toEqual([8, 128]);
  expect(grid.topology.leafCount).toBe(50 * 50);
});
