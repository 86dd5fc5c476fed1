import type { Axis, Vec3 } from '../base/vec3';
import type { Gpu } from '../gpu/gpu';
import { worldOf } from '../grid/lattice';
import type { Shot } from './frame';
import { FIRST_GRID, GridPasses } from './grid-passes';
import { PIXEL_BYTES } from './renderer';
import type { Pick, ScreenPoint } from './types';
import { viewUniform } from './uniforms';
import { unit } from './vectors';

/** The layout of `Pixel` in shaders/view/view.wgsl. */
const DEPTH_WORD = 3;
const TAG_WORD = 4;
const LAYER_SHIFT = 8;
const FACE_AXIS = 3;

/** Marches a picture of one pixel, so the answer is for the latest state and whatever the canvas's resolution. */
export async function pickVoxel(gpu: Gpu, shot: Shot, point: ScreenPoint): Promise<Pick | null> {
  const { lens } = shot;
  const grids = shot.scene.grids.filter(({ grid }) => grid.voxelCount > 0);
  if (grids.length === 0) return null;
  const centre = [lens.width / 2 - point.x + 0.5, lens.height / 2 - point.y + 0.5];
  const view = { ...viewUniform(lens, lens.width, lens.height, 0), centre, size: [1, 1], rows: [0, 1] };
  const nothing = new Float32Array(PIXEL_BYTES / 4);
  nothing[DEPTH_WORD] = 1e30;
  using pixels = gpu.holding(nothing);
  using passes = new GridPasses(gpu, shot);
  grids.forEach(({ grid }, index) => {
    const { shader, entry, resources, constants } = passes.march(grid, FIRST_GRID + index);
    gpu.run(shader, entry, 1, { ...resources, view, pixels }, constants);
  });

  const bytes = await gpu.read(pixels);
  const words = new Int32Array(bytes);
  const layer = words[TAG_WORD] >> LAYER_SHIFT;
  if (layer < FIRST_GRID) return null;
  const { id, grid } = grids[layer - FIRST_GRID];
  const ijk: Vec3 = [words[0], words[1], words[2]];
  const axis = (words[TAG_WORD] & FACE_AXIS) as Axis;
  return {
    grid: id,
    ijk,
    normal: unit(axis, lens.ray(point).direction[axis] < 0 ? 1 : -1),
    position: lens.unproject(point, new Float32Array(bytes)[DEPTH_WORD]),
    centre: worldOf(grid.lattice, ijk),
  };
}
