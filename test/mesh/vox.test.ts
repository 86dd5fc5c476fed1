import { Box3, Vector3 } from 'three';
import { VOXLoader } from 'three/addons/loaders/VOXLoader.js';
import { expect, test } from 'vitest';
import { InputError } from '../../src/base/errors';
import { openInput } from '../../src/engine/open';
import { voxGrids } from '../../src/formats/vox/read';
import { createLattice, worldOf } from '../../src/model/lattice';
import { placedBy } from '../../src/model/placement';
import { useEngine } from '../engine/support';
import { seeded } from '../support/random';
import { fieldOf } from '../to-mesh/support';
import { contentOf, cube } from './support';

const engine = useEngine();

const ints = (...values) => Buffer.from(Int32Array.from(values).buffer);
const text = (words) => Buffer.concat([ints(words.length), Buffer.from(words)]);
const dict = (entries = {}) =>
  Buffer.concat([ints(Object.keys(entries).length), ...Object.entries(entries).flat().map(text)]);
const chunk = (id, ...parts) => Buffer.concat([Buffer.from(id), ints(Buffer.concat(parts).length, 0), ...parts]);
const vox = (...chunks) =>
  Buffer.concat([
    Buffer.from('VOX '),
    ints(150),
    Buffer.from('MAIN'),
    ints(0, Buffer.concat(chunks).length),
    ...chunks,
  ]);
const model = (size, voxels) =>
  Buffer.concat([chunk('SIZE', ints(...size)), chunk('XYZI', ints(voxels.length), Buffer.from(voxels.flat()))]);
const transform = (id, child, frame, { layer = 0, ...attributes } = {}) =>
  chunk('nTRN', ints(id), dict(attributes), ints(child, -1, layer, 1), dict(frame));
const group = (id, ...children) => chunk('nGRP', ints(id), dict(), ints(children.length, ...children));
const shape = (id, number) => chunk('nSHP', ints(id), dict(), ints(1, number), dict());

const ROW = model(
  [3, 1, 1],
  [
    [0, 0, 0, 1],
    [1, 0, 0, 2],
    [2, 0, 0, 255],
  ],
);
const PALETTE = chunk('RGBA', ints(...Array.from({ length: 256 }, (_, at) => at + 1)));
const SCENE = vox(
  ROW,
  transform(0, 1),
  group(1, 2, 6, 7, 8),
  // A quarter turn about z, around a group with a part that is itself moved.
  transform(2, 3, { _r: '17', _t: '100 0 0' }),
  group(3, 4),
  transform(4, 5, { _t: '10 0 5' }),
  shape(5, 0),
  transform(6, 5, { _t: '-300 0 0' }),
  transform(7, 5, {}, { _hidden: '1' }),
  transform(8, 5, {}, { layer: 2 }),
  chunk('LAYR', ints(2), dict({ _hidden: '1' }), ints(-1)),
  PALETTE,
);

/** The colour at each voxel's place in the world. */
async function colorsOf(grid) {
  const { voxels, colors } = await contentOf(engine.gpu, grid);
  const placeOf = (voxel) =>
    placedBy(grid.placement, worldOf(grid.lattice, voxel)).map((value) => +value.toFixed(6) + 0);
  return Object.fromEntries(voxels.map((voxel, rank) => [placeOf(voxel), colors[rank] & 0xffffff]));
}

async function opened(bytes, use = colorsOf) {
  using stack = new DisposableStack();
  const [{ grid }] = [...stack.use(await engine.loadGrids({ name: 'a.vox', bytes }))];
  return await use(grid);
}

const written = async (grids) => new Uint8Array(await new Response(engine.writeVox(grids)).arrayBuffer());

test('a model alone has the default palette', async () => {
  expect(await opened(vox(ROW))).toEqual({ '0,0,0': 0xffffff, '1,0,0': 0xccffff, '2,0,0': 0x111111 });
});

test('a scene places and turns its models, and leaves out hidden ones', async () => {
  expect(await opened(SCENE)).toEqual({
    '99,9,5': 1,
    '99,10,5': 2,
    '99,11,5': 255,
    '-301,0,0': 1,
    '-300,0,0': 2,
    '-299,0,0': 255,
  });
});

test('a palette leaves in the order that it came', async () => {
  const { chunks } = new VOXLoader().parse((await opened(vox(ROW, PALETTE), written)).buffer);
  expect(chunks.map(({ data }) => [...data])).toEqual([[0, 0, 0, 1, 1, 0, 0, 2, 2, 0, 0, 255]]);
  expect(chunks[0].palette[77] & 0xffffff).toBe(77);
});

test('grids wider than a model come back where they were, and three.js finds them upright', async () => {
  const random = seeded(4);
  const voxels = [
    [0, 0, 0],
    [600, 20, 300],
    ...Array.from({ length: 300 }, () => [random.int(0, 600), random.int(0, 20), random.int(0, 300)]),
  ];
  const color = () => 0xff000000 + 999 * random.int(0, 200);
  using wide = await fieldOf(engine.gpu, voxels, { color, lattice: createLattice(0.25, [500000, 0, 0]) });
  using small = await fieldOf(engine.gpu, [[0, 0, 0]], { color, lattice: createLattice(0.25, [500000, 10, 0]) });
  const bytes = await written([{ grid: wide, up: 'y' }, small]);
  expect(await opened(bytes)).toEqual({ ...(await colorsOf(wide)), ...(await colorsOf(small)) });
  const { chunks, scene } = new VOXLoader().parse(bytes.buffer);
  expect(chunks).toHaveLength(7);
  expect(new Box3().setFromObject(scene).getSize(new Vector3()).toArray()).toEqual(
    [601, 41, 301].map((side) => expect.closeTo(side, -0.1)),
  );
});

test('more colours than a palette holds become near ones, and the loss is told', async () => {
  const color = ([x, y, z]) => 0xff000000 + x * 17 + y * 17 * 256 + z * 17 * 65536;
  using grid = await fieldOf(engine.gpu, [...cube(0, 15)], { color });
  using file = await engine.prepareFile(grid, { format: 'vox' });
  expect(file.losses).toEqual([expect.stringContaining('255 colours')]);
  const [found, wanted] = [await opened(await written(grid)), await colorsOf(grid)];
  const errors = Object.keys(wanted).flatMap((key) =>
    [0, 8, 16].map((shift) => Math.abs(((found[key] >> shift) & 255) - ((wanted[key] >> shift) & 255))),
  );
  expect(Math.max(...errors)).toBeLessThan(27);
});

test('a level set is written as its inside', async () => {
  const value = (voxel) => Math.hypot(...voxel) - 5.5;
  const band = [...cube(-9, 9)].filter((voxel) => Math.abs(value(voxel)) < 3);
  using grid = await fieldOf(engine.gpu, band, { value, semantic: 'distance', background: 3, color: () => 0xff0000ff });
  const inside = [...cube(-9, 9)].filter((voxel) => value(voxel) < 0);
  const found = await opened(await written(grid));
  expect(Object.keys(found).sort()).toEqual(inside.map(String).sort());
  expect(found['5,0,0']).toBe(0xff);
});

test('an empty grid is a file too', async () => {
  using grid = await fieldOf(engine.gpu, []);
  expect(await opened(await written(grid))).toEqual({});
});

const read = async (bytes) => voxGrids(await openInput({ name: 'a.vox', bytes }))[0].read();
const doubling = Array.from({ length: 40 }, (_, id) => group(id, id + 1, id + 1));

test.each([
  [SCENE.subarray(0, 200), 'is cut short'],
  [vox(ROW, transform(0, 0)), 'is damaged: its scene is not a tree'],
  [vox(ROW, shape(0, 1)), 'is damaged: its scene names a model'],
  [vox(ROW, transform(0, 1, { _r: '5' }), shape(1, 0)), 'is damaged: a part has no valid position'],
  [vox(ROW, ...doubling, group(40)), 'has a scene of more than'],
])('a bad file is refused by name (%#)', async (bytes, cause) => {
  await expect(read(bytes)).rejects.toThrow(`a.vox: ${cause}`);
});

test('damaged files give a sound grid or a named error', async () => {
  const random = seeded(8);
  for (let round = 0; round < 1500; round++) {
    const bytes = Uint8Array.from(SCENE);
    for (let edits = random.int(1, 3); edits > 0; edits--)
      bytes[random.int(4, bytes.length - 1024)] = [0, 1, 127, 255, random.int(0, 255)][random.int(0, 4)];
    const result = await read(bytes).catch((error) => error);
    if (result instanceof Error) expect(result).toBeInstanceOf(InputError);
    else expect(result.masks.length / 16).toBe(result.origins.length / 3);
  }
});
