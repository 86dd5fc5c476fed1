import { channelSchema } from '../../src/model/channel';
import { inverted, placedBy, turnedBy } from '../../src/model/placement';
import { Grid } from '../../src/tree/grid';
import { Coloring } from '../../src/viewer/coloring';
import { ComparableScenes } from '../../src/viewer/comparison';
import { Lens } from '../../src/viewer/lens';
import { Renderer } from '../../src/viewer/renderer';
import { HeldScene } from '../../src/viewer/scene';
import { Surveys } from '../../src/viewer/surveys';
import { DEFAULT_OPTIONS } from '../../src/viewer/types';
import { gridOf, voxelsOf } from '../support/gpu';

export const WIDTH = 64;
export const HEIGHT = 48;

export function shotOf(scene, camera, changes = {}) {
  const layers = { ...DEFAULT_OPTIONS.layers, ...changes.layers };
  const options = { ...DEFAULT_OPTIONS, ground: false, ...changes, layers };
  const held = new HeldScene(scene);
  const lens = new Lens({ yaw: 0, pitch: 0, ...camera }, options, WIDTH, HEIGHT);
  return { scene: held, options, lens, [Symbol.dispose]: () => held[Symbol.dispose]() };
}

export async function readTexture(gpu, texture) {
  using buffer = gpu.allocate(WIDTH * HEIGHT * 4);
  const target = { buffer: gpu.commands.use(buffer), bytesPerRow: WIDTH * 4 };
  gpu.commands.transfers().copyTextureToBuffer({ texture }, target, [WIDTH, HEIGHT]);
  return await gpu.read(buffer);
}

/** Draws a whole frame. Depths are in world units, and Infinity where nothing solid shows. */
export async function render(gpu, scene, camera, changes = {}, wanted = {}) {
  using given = shotOf(scene, camera, changes);
  using scenes = new ComparableScenes(gpu);
  using comparable = await scenes.of(given);
  const shot = { ...given, scene: comparable };
  using renderer = new Renderer(gpu);
  const base = { width: WIDTH, height: HEIGHT, sample: 0, shadows: false, taps: 4, points: 1e9, batchPixels: 2 ** 20 };
  const coloring = new Coloring(shot, new Surveys(gpu));
  await coloring.survey();
  const steps = renderer.draw({ ...shot, quality: { ...base, ...wanted } }, coloring);
  let step = steps.next();
  while (!step.done) step = steps.next();
  const colors = new Uint8Array(await readTexture(gpu, step.value.color));
  const raw = new Float32Array(await readTexture(gpu, step.value.depth));
  const depths = Array.from(raw, (depth) => (depth > 1e29 ? Infinity : depth * camera.distance));
  const indexOf = (world) => {
    const { x, y } = shot.lens.project(world);
    return Math.floor(y) * WIDTH + Math.floor(x);
  };
  return {
    lens: shot.lens,
    legends: coloring.legends,
    colors,
    depths,
    depthAt: (world) => depths[indexOf(world)],
    opacityAt: (world) => colors[indexOf(world) * 4 + 3],
    colorAt: (world) => [...colors.subarray(indexOf(world) * 4, indexOf(world) * 4 + 3)],
  };
}

/** Tries the ray against every voxel, in float64. `grow` widens the voxels, to find the rays that only graze one. */
export function castRay(lens, point, voxels, { origin, voxelSize, placement }, grow = 0) {
  let ray = lens.ray(point);
  const cosine = ray.direction.reduce((total, part, axis) => total + part * lens.forward[axis], 0);
  const back = placement && inverted(placement);
  if (back) ray = { origin: placedBy(back, ray.origin), direction: turnedBy(back, ray.direction) };
  ray.direction = ray.direction.map((part) => part || 1e-30);
  let best = { depth: Infinity };
  for (const ijk of voxels) {
    let [near, far, face] = [-Infinity, Infinity, 0];
    for (let axis = 0; axis < 3; axis++) {
      const middle = (origin[axis] + ijk[axis] * voxelSize[axis] - ray.origin[axis]) / ray.direction[axis];
      const half = Math.abs(((0.5 + grow) * voxelSize[axis]) / ray.direction[axis]);
      if (middle - half > near) [near, face] = [middle - half, axis];
      far = Math.min(far, middle + half);
    }
    if (!lens.orthographic) near = Math.max(near, 0);
    if (near < far && near * cosine < best.depth) best = { depth: near * cosine, ijk, face };
  }
  return best;
}

export function block(min, max) {
  const voxels = [];
  for (let x = min[0]; x <= max[0]; x++) {
    for (let y = min[1]; y <= max[1]; y++) for (let z = min[2]; z <= max[2]; z++) voxels.push([x, y, z]);
  }
  return voxels;
}

/** A grid of unit voxels with one channel, whose schema is `given`. */
export async function gridWith(gpu, voxels, given, valueOf) {
  using grid = await gridOf(gpu, voxels);
  const Values = { f32: Float32Array, i32: Int32Array }[given.type] ?? Uint32Array;
  using values = gpu.holding(Values.from((await voxelsOf(gpu, grid)).flatMap(valueOf)));
  return new Grid({ ...grid, channels: [{ ...channelSchema(given), values }] });
}

export const strongest = (color) => ['red', 'green', 'blue'][color.indexOf(Math.max(...color))];
