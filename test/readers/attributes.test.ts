import { expect, test } from 'vitest';
import { rowsIn } from '../values/point-support';

const FIELDS =
  'FIELDS x y z _ normal_x fpfh ring\nSIZE 4 4 4 1 4 4 2\nTYPE F F F U F F U\nCOUNT 1 1 1 2 1 2 1\nPOINTS 1\n';

test('a PCD gives each value of each field, as text or binary', async () => {
  const floats = (...values) => Buffer.from(Float32Array.from(values).buffer);
  const binary = [floats(1, 2, 3), Buffer.alloc(2), floats(0.5, 6, 7), Buffer.from([9, 1])];
  const files = [
    Buffer.from(`${FIELDS}DATA ascii\n1 2 3 0 0 0.5 6 7 265\n`),
    Buffer.concat([Buffer.from(`${FIELDS}DATA binary\n`), ...binary]),
  ];
  for (const bytes of files)
    expect(await rowsIn(bytes, 'a.pcd')).toEqual([
      { x: 1, y: 2, z: 3, normal_x: 0.5, fpfh_0: 6, fpfh_1: 7, ring: 265 },
    ]);
});
