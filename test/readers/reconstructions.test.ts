import { expect, test } from 'vitest';
import { colmap, splat, spz, spzFile } from './reconstructions';
import { COLORS, expectRefusal, file, near, POINTS, read, widened } from './support';
import { join } from './write';

const valuesOf = ({ batches: [{ columns }] }) => columns.map(({ values }) => [...values]);

test('.splat', async () => {
  const cloud = await read(file('a.splat', splat()), { columns: ['opacity', 'scale_2', 'rot_0'] });
  expect(cloud).toMatchObject({ points: POINTS, colors: widened(COLORS) });
  expect([...cloud.batches[0].hidden]).toEqual([1]);
  expect(valuesOf(cloud)).toEqual(
    near([
      [1, 0, 0.2],
      [2, 2, 2],
      [0.5, 0.5, 0.5],
    ]),
  );
});

test.each([2, 3, 4])('.spz of version %i', async (version) => {
  const cloud = await read(file('a.spz', spzFile(version)), { columns: ['opacity', 'scale_1'] });
  expect(cloud).toMatchObject({ points: POINTS, info: { up: 'y' } });
  // The format spends about half a step on each level of brightness.
  cloud.colors.flat().forEach((value, at) => expect(Math.abs(value / 257 - COLORS.flat()[at])).toBeLessThan(1));
  expect([...cloud.batches[0].hidden]).toEqual([1]);
  expect(valuesOf(cloud)).toEqual(
    near([
      [1, 0, 0.2],
      [1, 1, 1],
    ]),
  );
});

test.each(['points3D.bin', 'renamed.bin'])("COLMAP's %s", async (name) => {
  const cloud = await read(file(name, colmap()), { columns: ['id', 'error', 'track_length'] });
  expect(cloud).toMatchObject({ points: POINTS, colors: widened(COLORS), info: { format: 'COLMAP points' } });
  expect(valuesOf(cloud)).toEqual([
    [9, 10, 11],
    [0, 0.25, 0.5],
    [0, 1, 2],
  ]);
});

test.each([
  ['a.splat', 'not whole records', splat().subarray(1)],
  ['a.splat', 'no radii', Buffer.alloc(64, 0xbb)],
  ['a.spz', 'version 5', spz(5)],
  ['a.spz', 'cut short', spz(2).subarray(0, 50)],
  ['points3D.bin', 'cut short', colmap().subarray(0, -1)],
  ['points3D.bin', 'goes on', join(colmap(), 'more')],
  ['images.bin', 'its points are in points3D.bin', colmap()],
])('%s is refused: %s', (name, cause, bytes) => expectRefusal(file(name, bytes), cause));
