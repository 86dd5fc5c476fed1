import { batchedSource, doubles, singles } from '../support/points';
import { seeded } from '../support/random';

// The inputs use no Math.sin or the like, whose last bits differ between browsers.
const random = seeded(8);

/** A shell, a clump, specks in other root tiles, and points on the faces of voxels, which need float64. */
const points = [
  ...Array.from({ length: 3000 }, () => {
    const direction = [random() - 0.5, random() - 0.5, random() - 0.5];
    const length = Math.sqrt(direction.reduce((sum, value) => sum + value * value, 0));
    return direction.map((value) => (value / length) * 1.3);
  }),
  ...Array.from({ length: 400 }, () => [2 + random() / 50, 2, 2]),
  ...Array.from({ length: 300 }, () => [0, 1, 2].map(() => (random.int(-25, 25) + 0.5) * 0.1)),
];
const attributes = Uint32Array.from(
  points.flatMap(() => [
    random.int(0, 2 ** 32 - 1),
    random.int(0, 65535) | (random.int(1, 6) << 16),
    new Uint32Array(Float32Array.of(random() * 1000 - 100).buffer)[0],
  ]),
);

const withAttributes = (coordinates) =>
  batchedSource(coordinates, Infinity, {
    info: { hasColor: true, hasIntensity: true, hasClassification: true },
    extra: () => ({ attributes }),
  });

const sources = {
  f32: withAttributes(singles(points)),
  f64: batchedSource(doubles([...points, [900, -700, 3]].map(([x, y, z]) => [x + 500_000, y + 4_100_000, z]))),
  las: withAttributes({
    format: 'i32',
    xyz: Int32Array.from(points.flat(), (value) => Math.round(value * 1000)),
    scale: [0.001, 0.001, 0.001],
    offset: [637_000, 851_000, 400],
  }),
};

const octahedron = {
  positions: Float32Array.of(1.03, 0, 0.1, -0.9, 0.1, 0, 0, 1.2, 0, 0.2, -0.85, 0, 0, 0.05, 0.7, 0.1, 0, -1.1),
  triangles: Uint32Array.of(0, 2, 4, 2, 1, 4, 1, 3, 4, 3, 0, 4, 2, 0, 5, 1, 2, 5, 3, 1, 5, 0, 3, 5),
};

const voxelSize = 0.1;

/** Builds a grid from points, applies steps to it in turn, and writes it. */
const fromPoints =
  (source, steps, options = {}, writer = 'writeNvdb') =>
  async (engine, stack) => {
    const cloud = stack.use(await engine.loadPoints(sources[source]));
    let grid = stack.use(await engine.voxelize(cloud, { voxelSize }));
    for (const step of steps) grid = stack.use(await step(engine, grid, cloud));
    return engine[writer]({ grid, cloud }, options);
  };

const fromMesh = (mode) => async (engine, stack) => {
  const mesh = stack.use(await engine.loadMesh(octahedron));
  return engine.writeNvdb(stack.use(await engine.voxelizeMesh(mesh, { voxelSize, mode })));
};

const channels = (engine, grid, cloud) => engine.addChannels(grid, cloud);
const dilate = (engine, grid) => engine.dilate(grid, { min: -1, max: 1 });
const coarsen = (engine, grid) => engine.coarsen(grid, { factor: 3 });
const stroke = { shape: 'sphere', radius: 0.45, path: [points[0], points[1]], color: [200, 30, 90] };
const box = { shape: 'box', min: [-1, -1, -2], max: [0.3, 2, 0] };

/** Each gives the stream of a file whose every byte is defined. Distances, which are float32, are not. */
export const builds = {
  'index from float32 points': fromPoints('f32', []),
  'index from float64 points': fromPoints('f64', []),
  'index from LAS integers': fromPoints('las', []),
  'the full checksum': fromPoints('f32', [], { checksum: 'full' }),
  morphology: fromPoints('f32', [
    dilate,
    (engine, grid) => engine.erode(grid, { min: [0, -1, 0], max: [1, 0, 1] }),
    coarsen,
    (engine, grid) => engine.refine(grid, { factor: 2 }),
  ]),
  'a point grid': fromPoints('las', [], { type: 'points', encoding: 'voxel16' }),
  channels: fromPoints('f32', [channels], { preset: 'channels' }),
  'channels through steps': fromPoints('f32', [channels, dilate, coarsen], { preset: 'channels' }),
  'surviving points': fromPoints('las', [(engine, grid) => engine.hollow(grid)], {}, 'writeLas'),
  'a coloured surface': fromPoints('f32', [channels], {}, 'writeGlb'),
  islands: fromPoints('f32', [(engine, grid) => engine.removeIslands(grid, { minVoxels: 5 })]),
  edits: fromPoints('f32', [
    (engine, grid) =>
      engine.edit(grid, [
        { ...stroke, kind: 'add' },
        { kind: 'erase', shape: 'cube', radius: 0.3, path: [points[2], points[3]] },
        { kind: 'delete', selection: [{ mode: 'add', region: box }] },
      ]),
  ]),
  'a mesh surface': fromMesh('surface'),
  'a solid mesh': fromMesh('solid'),
};
