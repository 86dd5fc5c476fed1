import { expect, test } from 'vitest';
import { meshFromArrays } from '../../src/model/mesh';
import { closeMesh } from '../../src/ops/mesh/closure/close';
import { box, mapped } from './shapes';

test('holes that all meet at one vertex are each closed', () => {
  // Cubes of different sizes around one corner, each without a triangle that touches it.
  const sizes = Array.from({ length: 30 }, (_, index) => 1 + ((index * 7) % 30));
  const open = box([0, 0, 0], [1, 1, 1]).slice(1);
  const corners = sizes.flatMap((size) => mapped(open, (point) => point.map((value) => value * size))).flat();
  const { triangles, closedCount } = closeMesh(meshFromArrays(corners.flat(), [...corners.keys()]), 30 * Math.sqrt(3));
  const edges = (from, to) =>
    Array.from({ length: closedCount }, (_, at) =>
      [0, 1, 2].map((turn) => [from, to].map((end) => corners[triangles[3 * at + ((turn + end) % 3)]]).join(' ')),
    )
      .flat()
      .sort();
  expect(closedCount).toBeGreaterThan(sizes.length * open.length);
  expect(edges(0, 1)).toEqual(edges(1, 0));
});
