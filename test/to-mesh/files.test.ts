import { readFileSync, writeFileSync } from 'node:fs';
import { Vector3 } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { describe, expect, test } from 'vitest';
import { MESHING } from '../../src/engine/library/meshing';
import { writerOf } from '../../src/engine/library/writing';
import { createLattice } from '../../src/model/lattice';
import { commandLine, put, useFolder } from '../cli/support';
import { ball } from '../mesh/shapes';
import { cube } from '../mesh/support';
import { useEngine } from '../engine/support';
import { hasPeers, peer } from '../support/peers';
import { seeded } from '../support/random';
import { fieldOf, measuresOf } from './support';

const context = useEngine();
useFolder();

const written = async (format, grids, options) =>
  new Response(writerOf(context.gpu, format)(grids, options)).arrayBuffer();
const sceneOf = async (bytes) => (await new GLTFLoader().parseAsync(bytes, '')).scene;

/** What trimesh finds in each file, once it has merged equal vertices. */
const judged = (files) =>
  peer(
    `import trimesh
def judge(path):
    read = trimesh.load(path, force='mesh', process=False)
    mesh = trimesh.Trimesh(read.vertices, read.faces)
    colors = read.visual.vertex_colors[:, :3].tolist() if read.visual.kind == 'vertex' else []
    return dict(closed=mesh.is_watertight and mesh.is_winding_consistent, volume=mesh.volume, triangles=len(mesh.faces),
        colors=sorted(set(map(tuple, colors))), bounds=mesh.bounds.tolist())
print(json.dumps([judge(path) for path in sys.argv[1:]]))`,
    ...files,
  );

test('a GLB of survey coordinates has a recorded local origin, y up, and linear colours', async () => {
  const lattice = createLattice([1, 2, 4], [637000.5, 4851001, 402]);
  using grid = await fieldOf(context.gpu, [[0, 0, 0]], { lattice, color: () => 0xffff0080 });
  const [mesh] = (await sceneOf(await written('glb', { grid, up: 'z' }))).children;
  const { min, max } = mesh.geometry.boundingBox.translate(new Vector3(...mesh.userData.origin_shift));
  expect([...min, ...max]).toEqual([637000, 400, -4851002, 637001, 404, -4851000]);
  expect(Math.max(...mesh.geometry.attributes.position.array.map(Math.abs))).toBeLessThan(5);
  const color = new Vector3().fromBufferAttribute(mesh.geometry.attributes.color, 0);
  expect(color.toArray()).toEqual([expect.closeTo(0.2159, 4), 0, 1]);
});

test.each(['obj', 'stl', 'ply'])('a distant .%s opens again where it was', async (format) => {
  using grid = await fieldOf(context.gpu, [...cube(0, 2)], { lattice: createLattice(0.5, [637000, 4851001, 402]) });
  const bytes = new Uint8Array(await written(format, grid, { mesh: 'cubes', up: format === 'stl' ? 'keep' : 'y' }));
  using mesh = await context.loadMesh({ name: `a.${format}`, bytes });
  expect(mesh.bounds).toEqual(grid.worldBounds);
});

test('each grid is a node of a GLB, and an empty one has no mesh', async () => {
  const { gpu } = context;
  using empty = await fieldOf(gpu, []);
  using plain = await fieldOf(gpu, [...cube(0, 2)]);
  using field = await fieldOf(gpu, [...cube(-1, 1)], {
    value: (voxel) => Math.hypot(...voxel) - 0.5,
    semantic: 'distance',
    background: 2,
  });
  const grids = Object.entries({ empty, plain, field }).map(([name, grid]) => ({ name, grid }));
  const { children } = await sceneOf(await written('glb', grids));
  expect(children.map(({ name, geometry }) => [name, geometry?.index.count, geometry?.hasAttribute('normal')])).toEqual(
    [
      ['empty', undefined, undefined],
      ['plain', 36, false],
      ['field', 24, true],
    ],
  );
  expect((await sceneOf(await written('glb', empty))).children[0].isMesh).toBeUndefined();
});

describe.skipIf(!hasPeers)('trimesh', () => {
  test('finds random fields watertight in every format, with our volume', async () => {
    const random = seeded(13);
    const cases = [];
    for (const options of [
      { mesh: 'smooth', iso: 0.5 },
      { mesh: 'smooth' },
      { mesh: 'cubes' },
      { iso: 0.3, triangles: 400 },
    ]) {
      for (const format of ['glb', 'obj', 'stl', 'ply']) {
        const share = 0.2 + 0.8 * random();
        const voxels = [...cube(-4, 4)].filter(() => random() < share);
        const lattice = createLattice(10 ** random.int(-2, 1), [random.int(0, 1) * 5e6, 0, 0]);
        const matrix = [1, 0, 0, 0, 1, 0, 0, 0, random() < 0.5 ? 1 : -1].map((entry) => entry + (random() - 0.5) / 2);
        const placement = random() < 0.5 ? { matrix, translation: [0, 0, 0] } : undefined;
        const [value, color] = [() => random.int(0, 4) / 4, () => 0xff000000 + 255 * random.int(0, 1)];
        using grid = await fieldOf(context.gpu, voxels, { value, color, lattice, placement });
        const file = `${cases.length}.${format}`;
        writeFileSync(file, new Uint8Array(await written(format, grid, options)));
        cases.push({ file, volume: measuresOf(await MESHING.readMesh(context.gpu, grid, options)).volume, options });
      }
    }
    judged(cases.map(({ file }) => file)).forEach(({ closed, volume }, at) => {
      expect(closed, cases[at].file).toBe(true);
      // Turning a mesh up changes which of equal edges the simplifier takes.
      expect(Math.abs(volume / cases[at].volume - 1), cases[at].file).toBeLessThan(
        cases[at].options.triangles ? 0.5 : 1e-3,
      );
    });
  });

  test("reads the command line's meshes, with their colours", async () => {
    const { voxleaf, attempt } = commandLine(context);
    const corners = ball(1, () => 8).flat();
    const lines = corners.map((corner, at) => `v ${corner.join(' ')} 1 0.2 0\n${at % 3 === 2 ? 'f -3 -2 -1\n' : ''}`);
    put({ 'ball.obj': lines.join('') });
    const build = 'build ball.obj --voxel-size 0.1 --as sdf';
    await voxleaf(`${build} -o a.obj`);
    await voxleaf(`${build} --triangles 300 --iso 0.1 -o b.ply`);
    await voxleaf(`${build} --mesh cubes -o c.stl`);
    const [a, b, c] = judged(['a.obj', 'b.ply', 'c.stl']);
    expect([a, b, c].map(({ closed, colors }) => [closed, colors])).toEqual([
      [true, [[255, 51, 0]]],
      [true, [[255, 51, 0]]],
      [true, []],
    ]);
    expect([a.volume, b.volume, c.volume]).toEqual([4.1, 5.35, 4.1].map((volume) => expect.closeTo(volume, 0.5)));
    expect(b.triangles).toBeLessThanOrEqual(300);
    await voxleaf(`${build} -o points.ply`);
    expect(readFileSync('points.ply', 'latin1')).not.toContain('element face');
    expect((await attempt(`${build} --mesh cubes --triangles 9 -o d.stl`)).stderr).toContain('Only a smooth mesh');
  });
});
