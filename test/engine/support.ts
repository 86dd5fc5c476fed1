import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import { createEngine } from '../../src/engine/engine';
import { Evaluator } from '../../src/engine/evaluate/evaluator';
import { prepareExport } from '../../src/engine/export/export';
import { importFiles } from '../../src/engine/import';
import { EMPTY_RECIPE } from '../../src/engine/recipe';
import { collect } from '../nvdb/support';
import { onSharedDevice } from '../support/device';
import { seeded } from '../support/random';

/** One engine for the tests of a file. A test fails if it leaves GPU memory live. */
export function useEngine(options = {}) {
  const engine = {};
  beforeAll(async () => {
    Object.assign(engine, await onSharedDevice(createEngine, options));
  });
  afterEach(async () => {
    await engine.gpu.idle();
    expect(engine.memory.liveBytes, 'GPU memory left live').toBe(0);
  });
  afterAll(() => engine[Symbol.asyncDispose]());
  return engine;
}

/** A binary PLY of rows `[x, y, z]` or `[x, y, z, red, green, blue, class]`. */
export function plyOf(rows) {
  const extras = rows[0]?.length > 3 ? ['red', 'green', 'blue', 'classification'] : [];
  const properties = [...['x', 'y', 'z'].map((name) => `double ${name}`), ...extras.map((name) => `uchar ${name}`)];
  const lines = ['ply', 'format binary_little_endian 1.0', `element vertex ${rows.length}`];
  const header = [...lines, ...properties.map((text) => `property ${text}`), 'end_header\n'].join('\n');
  const records = rows.flatMap((row) => [
    Buffer.from(Float64Array.from(row.slice(0, 3)).buffer),
    Buffer.from(row.slice(3)),
  ]);
  return Buffer.concat([Buffer.from(header), ...records]);
}

/** Coloured points in a cube of 12 units. Those in its lower half have class 2, the others class 6. */
export function blob(count = 1500, [x, y, z] = [0, 0, 0], seed = 1) {
  const random = seeded(seed);
  return Array.from({ length: count }, () => {
    const at = [random() * 12, random() * 12, random() * 12];
    return [x + at[0], y + at[1], z + at[2], random.int(0, 255), 40, 200, at[2] < 6 ? 2 : 6];
  });
}

export const CUBE_OBJ = `${[0, 1, 2, 3, 4, 5, 6, 7].map((at) => `v ${(at & 1) * 9 + 0.25} ${(at & 2) * 4.5 + 0.25} ${(at & 4) * 2.25 + 0.25}`).join('\n')}
f 1 3 4 2\nf 5 6 8 7\nf 1 2 6 5\nf 3 7 8 4\nf 1 5 7 3\nf 2 4 8 6\n`;

export const cellsOf = (rows, size = 1) => [
  ...new Map(
    rows
      .map((row) => row.slice(0, 3).map((value) => Math.floor(value * (1 / size) + 0.5)))
      .map((cell) => [String(cell), cell]),
  ).values(),
];

export const sized = (size) => ({ kind: 'size', voxelSize: [size, size, size] });

/** A project of one grid with unit voxels. */
export async function projectOf(rows, settings = {}) {
  const input = { name: 'scan.ply', bytes: plyOf(rows) };
  const project = await importFiles(EMPTY_RECIPE, [input], { settings: { resolution: sized(1), ...settings } });
  return { ...project, id: project.recipe.grids[0].id };
}

export async function exported(evaluator, recipe, files, settings = {}) {
  using file = await prepareExport(evaluator, { ...recipe, export: { ...recipe.export, ...settings } }, files);
  const bytes = await collect(file.stream());
  if (file.size !== undefined) expect(bytes.length).toBe(file.size);
  return bytes;
}

/** The file that an evaluator with no history makes. */
export async function exportedAfresh(device, recipe, files, settings) {
  await using evaluator = new Evaluator(device, { cacheBytes: 0 });
  return await exported(evaluator, recipe, files, settings);
}

export async function voxelSet(engine, grid) {
  const ijk = await engine.readVoxels(grid);
  return new Set(Array.from({ length: ijk.length / 3 }, (_, at) => ijk.subarray(at * 3, at * 3 + 3).join()));
}

export const setOf = (cells) => new Set(cells.map(String));
