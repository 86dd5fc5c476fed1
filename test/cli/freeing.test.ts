import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { doneWith } from '../../src/base/received';
import { openInput } from '../../src/engine/open';
import { createLattice } from '../../src/model/lattice';
import { loadPoints } from '../../src/ops/points/load';
import { voxelize } from '../../src/ops/points/voxelize';
import { commandLine, put, useFolder } from './support';
import { plyOf, useEngine } from '../engine/support';

const engine = useEngine();
const { voxleaf } = commandLine(engine);
useFolder();

/** Enough for several of the workers' blocks. */
const ROWS = Array.from({ length: 500_000 }, (_, at) => [at % 100, Math.floor(at / 100) % 100, Math.floor(at / 1e4)]);

test('batches that a caller keeps can be loaded again, and only those of workers can be freed', async () => {
  const { points } = await openInput({ name: 'a.ply', bytes: plyOf(ROWS) });
  const kept = [];
  for await (const batch of points.batches()) kept.push(batch);
  const cached = {
    ...points,
    async *batches() {
      yield* kept;
    },
  };
  for (const source of [points, cached, cached]) {
    using cloud = await loadPoints(engine.gpu, source);
    using grid = await voxelize(engine.gpu, cloud, createLattice(1));
    expect(grid.voxelCount).toBe(ROWS.length);
  }
  const [{ xyz }, own] = [kept[0].coordinates, new Float64Array(3)];
  [xyz, own].forEach(doneWith);
  expect([xyz.length, own.length]).toEqual([0, 3]);
});

test('records that workers convert are all in the file, although each block is freed', async () => {
  put({ 'a.ply': plyOf(ROWS) });
  await voxleaf('build a.ply --voxel-size 50 -o a.las');
  await voxleaf('build a.las --voxel-size 50 -o b.ply');
  const found = [];
  for await (const { coordinates } of (
    await openInput({ name: 'b.ply', bytes: readFileSync('b.ply') })
  ).points.batches())
    found.push(Buffer.from(coordinates.xyz.map(Math.round).buffer));
  expect(Buffer.concat(found).equals(Buffer.from(Float64Array.from(ROWS.flat()).buffer))).toBe(true);
});
