import shader, { FACE_AXIS, FACES_UP, FAR, LAYER_SHIFT, TILE } from '../../shaders/viewer/surface.wgsl';
import type { Axis, Vec3 } from '../base/vec3';
import type { Gpu } from '../gpu/gpu';
import { worldOf } from '../model/lattice';
import { placedBy } from '../model/placement';
import type { Shot } from './frame';
import { marchPass, solidsOf } from './solids';
import type { Pick, ScreenPoint } from './types';
import { viewUniform } from './uniforms';
import { unit } from './vectors';
import { Walks } from './walks';

const [, DEPTH_WORD, TAG_WORD] = shader.structs.Pixel.fields.map(({ offset }) => offset / 4);
const PIXEL_WORDS = shader.structs.Pixel.size / 4;
/** A longer reach is searched with rays that are more than a CSS pixel apart. */
const MAX_RAYS_EACH_WAY = 23;

/**
 * The voxel nearest to a point, within `reach` CSS pixels of it. It marches a tiny picture of its own, so the answer is
 * for the latest state and whatever the canvas's resolution.
 */
export async function pickVoxel(gpu: Gpu, shot: Shot, point: ScreenPoint, reach = 0): Promise<Pick | null> {
  const { lens } = shot;
  // Added voxels can be picked, although they are glass.
  const solids = solidsOf(
    shot.scene.grids.map(({ id, grid }) => ({ id, grid })),
    shot,
  );
  if (solids.length === 0) return null;
  const rays = Math.min(Math.floor(reach), MAX_RAYS_EACH_WAY);
  const [side, spacing] = [2 * rays + 1, rays > 0 ? reach / rays : 1];
  const centre = [lens.width / 2 - point.x, lens.height / 2 - point.y].map((offset) => offset / spacing + side / 2);
  const whole = viewUniform(lens, lens.width / spacing, lens.height / spacing, 0);
  const view = { ...whole, centre, size: [side, side], rows: [0, side] };
  const nothing = new Float32Array(side * side * PIXEL_WORDS);
  for (let word = DEPTH_WORD; word < nothing.length; word += PIXEL_WORDS) nothing[word] = FAR;
  using pixels = gpu.holding(nothing);
  using walks = new Walks(gpu, shot);
  const tiles = Math.ceil(side / TILE);
  for (const solid of solids) {
    const { shader, entry, resources, constants } = marchPass(walks, solid);
    gpu.run(shader, entry, [tiles, tiles], { ...resources, view, pixels }, constants);
  }

  const bytes = await gpu.read(pixels);
  const words = new Int32Array(bytes);
  let nearest: { x: number; y: number; first: number; apart: number } | undefined;
  for (let pixel = 0; pixel < side * side; pixel++) {
    const [x, y, first] = [(pixel % side) - rays, Math.floor(pixel / side) - rays, pixel * PIXEL_WORDS];
    const apart = Math.hypot(x, y);
    const isHit = words[first + TAG_WORD] >> LAYER_SHIFT >= solids[0].number;
    if (isHit && apart <= rays && apart < (nearest?.apart ?? Infinity)) nearest = { x, y, first, apart };
  }
  if (!nearest) return null;
  const { first } = nearest;
  const hit = { x: point.x + nearest.x * spacing, y: point.y + nearest.y * spacing };
  const tag = words[first + TAG_WORD];
  const { id, grid } = solids[(tag >> LAYER_SHIFT) - solids[0].number].entry;
  const ijk: Vec3 = [words[first], words[first + 1], words[first + 2]];
  return {
    grid: id,
    ijk,
    normal: unit((tag & FACE_AXIS) as Axis, tag & FACES_UP ? 1 : -1),
    position: lens.unproject(hit, new Float32Array(bytes)[first + DEPTH_WORD]),
    centre: placedBy(grid.placement, worldOf(grid.lattice, ijk)),
  };
}
