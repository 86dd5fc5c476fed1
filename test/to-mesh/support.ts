import { expect } from 'vitest';
import { COLOR, ownSchema } from '../../src/model/channel';
import { Grid } from '../../src/tree/grid';
import { cross, dot, subtract } from '../mesh/shapes';
import { gridOf, voxelsOf } from '../support/gpu';

/** A grid of these voxels, with `value(voxel)` as its own values and `color(voxel)`, where they are given. */
export async function fieldOf(gpu, voxels, { value, color, semantic = 'fog', background = 0, ...parts } = {}) {
  using bare = await gridOf(gpu, voxels);
  const ordered = await voxelsOf(gpu, bare);
  using values = value && gpu.holding(Float32Array.from(ordered, value));
  using colors = color && gpu.holding(Uint32Array.from(ordered, color));
  const channels = [
    ...(values ? [{ ...ownSchema({ semantic, background: [background] }), values }] : []),
    ...(colors ? [{ ...COLOR, values: colors }] : []),
  ];
  return new Grid({ ...bare, channels, ...parts });
}

export function trianglesOf({ positions, triangles }) {
  const corner = (at) => [...positions.subarray(3 * triangles[at], 3 * triangles[at] + 3)];
  return Array.from({ length: triangles.length / 3 }, (_, at) => [0, 1, 2].map((turn) => corner(3 * at + turn)));
}

export const normalOf = ([a, b, c]) => cross(subtract(b, a), subtract(c, a));

export function measuresOf(mesh) {
  const all = trianglesOf(mesh);
  const sum = (term) => all.reduce((total, triangle) => total + term(triangle), 0);
  return {
    volume: sum((triangle) => dot(subtract(triangle[0], all[0][0]), normalOf(triangle))) / 6,
    area: sum((triangle) => Math.hypot(...normalOf(triangle))) / 2,
  };
}

/** With equal vertices merged, each edge runs once each way, and the triangles at each vertex form one ring. */
export function expectManifold(mesh) {
  const rings = new Map();
  const faults = [];
  for (const triangle of trianglesOf(mesh)) {
    const names = triangle.map(String);
    if (new Set(names).size < 3) faults.push(`collapsed ${names}`);
    names.forEach((name, turn) => {
      if (!rings.has(name)) rings.set(name, new Map());
      if (rings.get(name).has(names[(turn + 1) % 3])) faults.push(`doubled edge at ${name}`);
      rings.get(name).set(names[(turn + 1) % 3], names[(turn + 2) % 3]);
    });
  }
  for (const [name, ring] of rings) {
    const [first] = ring.keys();
    let length = 1;
    for (let next = ring.get(first); next !== first && length <= ring.size; next = ring.get(next)) length++;
    if (length !== ring.size || length < 3) faults.push(`no single ring at ${name}`);
  }
  expect(faults.slice(0, 3)).toEqual([]);
}
