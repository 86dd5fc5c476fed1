import type { Axis, Vec3 } from '../base/vec3';
import type { Gpu } from '../gpu/gpu';
import { worldOf } from '../model/lattice';
import type { Shot } from './frame';
import { FIRST_GRID, GridPasses } from './grid-passes';
import { PIXEL_BYTES, TILE } from './renderer';
import type { Pick, ScreenPoint } from './types';
import { viewUniform } from './uniforms';
import { unit } from './vectors';

/** The layout of `Pixel` in shaders/viewer/view.wgsl. */
const DEPTH_WORD = 3;
const TAG_WORD = 4;
const LAYER_SHIFT = 8;
const FACE_AXIS = 3;
const PIXEL_WORDS = PIXEL_BYTES / 4;
/** A longer reach is searched with rays that are more than a CSS pixel apart. */
const MAX_RAYS_EACH_WAY = 23;

/**
 * The voxel nearest to a point, within `reach` CSS pixels of it. It marches a tiny picture of its own, so the answer is
 * for the latest state and whatever the canvas's resolution.
 */
export async function pickVoxel(gpu: Gpu, shot: Shot, point: ScreenPoint, reach = 0): Promise<Pick | null> {
  const { lens } = shot;
  const grids = shot.scene.grids.filter(({ grid }) => grid.voxelCount > 0);
  if (grids.length === 0) return null;
  const rays = Math.min(Math.floor(reach), MAX_RAYS_EACH_WAY);
  const [side, spacing] = [2 * rays + 1, rays > 0 ? reach / rays : 1];
  const centre = [lens.width / 2 - point.x, lens.height / 2 - point.y].map((offset) => offset / spacing + side / 2);
  const whole = viewUniform(lens, lens.width / spacing, lens.height / spacing, 0);
  const view = { ...whole, centre, size: [side, side], rows: [0, side] };
  const nothing = new Float32Array(side * side * PIXEL_WORDS);
  for (let word = DEPTH_WORD; word < nothing.length; word += PIXEL_WORDS) nothing[word] = 1e30;
  using pixels = gpu.holding(nothing);
  using passes = new GridPasses(gpu, shot);
  const tiles = Math.ceil(side / TILE);
  grids.forEach(({ grid }, index) => {
    const { shader, entry, resources, constants } = passes.march(grid, FIRST_GRID + index);
    gpu.run(shader, entry, [tiles, tiles], { ...resources, view, pixels }, constants);
  });

  const bytes = await gpu.read(pixels);
  const words = new Int32Array(bytes);
  let nearest: { x: number; y: number; first: number; apart: number } | undefined;
  for (let pixel = 0; pixel < side * side; pixel++) {
    const [x, y, first] = [(pixel % side) - rays, Math.floor(pixel / side) - rays, pixel * PIXEL_WORDS];
    const apart = Math.hypot(x, y);
    const isHit = words[first + TAG_WORD] >> LAYER_SHIFT >= FIRST_GRID;
    if (isHit && apart <= rays && apart < (nearest?.apart ?? Infinity)) nearest = { x, y, first, apart };
  }
  if (!nearest) return null;
  const { first } = nearest;
  const hit = { x: point.x + nearest.x * spacing, y: point.y + nearest.y * spacing };
  const { id, grid } = grids[(words[first + TAG_WORD] >> LAYER_SHIFT) - FIRST_GRID];
  const ijk: Vec3 = [words[first], words[first + 1], words[first + 2]];
  const axis = (words[first + TAG_WORD] & FACE_AXIS) as Axis;
  return {
    grid: id,
    ijk,
    normal: unit(axis, lens.ray(hit).direction[axis] < 0 ? 1 : -1),
    position: lens.unproject(hit, new Float32Array(bytes)[first + DEPTH_WORD]),
    centre: worldOf(grid.lattice, ijk),
  };
}
