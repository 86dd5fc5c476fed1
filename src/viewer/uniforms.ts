import { type Box, vec3, type Vec3, ZERO } from '../base/vec3';
import { type Lattice, offsetBetween } from '../model/lattice';
import type { Lens } from './lens';
import { rgbOf, THEMES } from './palette';
import type { Section, ViewOptions } from './types';
import { centreOf, clamp, sizeOf, unit } from './vectors';

const INT_MIN = -(2 ** 31);
const INT_MAX = 2 ** 31 - 1;
const TILE_VOXELS = 4096;

/** A well spread sequence in the square from -0.5 to 0.5 that starts at its middle. */
function jitter(sample: number): [number, number] {
  return [((0.5 + sample * 0.7548776662) % 1) - 0.5, ((0.5 + sample * 0.569840291) % 1) - 0.5];
}

/** `View` of shaders/viewer/view.wgsl. Samples after the first shift the pixels, and the sun to soften its shadows. */
export function viewUniform(lens: Lens, width: number, height: number, sample: number) {
  const [x, y] = jitter(sample);
  const [across, up] = jitter(sample * 7);
  const pixelRatio = height / lens.height;
  return {
    right: lens.right,
    up: lens.up,
    forward: lens.forward,
    zenith: unit(lens.upAxis),
    // Over the viewer's left shoulder, so that every side is well lit when it is looked at.
    sun: lens.direction(lens.camera.yaw - 0.95 + across * 0.16, 0.85 + up * 0.11),
    orthographic: lens.orthographic,
    pixelSize: lens.pixelSize / pixelRatio,
    pixelRatio,
    sampleIndex: sample,
    centre: [width / 2 + x, height / 2 + y],
    size: [width, height],
    rows: [0, height],
  };
}

function eyeOn({ origin, voxelSize }: Lattice, { camera, forward }: Lens): { eyeTile: Vec3; eyeInTile: Vec3 } {
  const eye = vec3(
    (axis) => (camera.target[axis] - origin[axis] - forward[axis] * camera.distance) / voxelSize[axis] + 0.5,
  );
  const eyeTile = vec3((axis) => clamp(Math.floor(eye[axis] / TILE_VOXELS), -(2 ** 30), 2 ** 30));
  return { eyeTile, eyeInTile: vec3((axis) => eye[axis] - eyeTile[axis] * TILE_VOXELS) };
}

/** The indices of the voxels whose centres the section plane leaves. */
function clipOf({ origin, voxelSize }: Lattice, section: Section | null): Box {
  const [min, max] = [INT_MIN, INT_MAX].map((end) => [end, end, end] as [number, number, number]);
  if (section) {
    const { axis, position, flip } = section;
    const index = clamp((position - origin[axis]) / voxelSize[axis], INT_MIN, INT_MAX);
    if (flip) min[axis] = Math.ceil(index);
    else max[axis] = Math.floor(index);
  }
  return { min, max };
}

/** `Placement` of shaders/viewer/placement.wgsl. */
export function placementUniform(lattice: Lattice, lens: Lens, section: Section | null, layer: number) {
  const { min, max } = clipOf(lattice, section);
  const voxelsPerUnit = vec3((axis) => lens.camera.distance / lattice.voxelSize[axis]);
  return { ...eyeOn(lattice, lens), voxelsPerUnit, clipMin: min, clipMax: max, layer };
}

/** `Comparison` of shaders/viewer/surface.wgsl. */
export function comparisonUniform(own: Lattice, other: Lattice, lens: Lens, glass: readonly number[]) {
  const offset = offsetBetween(own, other);
  const scale = vec3((axis) => own.voxelSize[axis] / other.voxelSize[axis]);
  return { ...eyeOn(other, lens), offset: offset ?? ZERO, coincides: offset !== null, scale, glass };
}

/** `Ground` of shaders/viewer/ground.wgsl, under these bounds. */
export function groundUniform(lens: Lens, bounds: Box | null) {
  if (!bounds) return { centre: ZERO, radius: 0, crossing: ZERO, spacing: 1 };
  const { distance, target } = lens.camera;
  const diagonal = Math.hypot(...sizeOf(bounds));
  // A little lower, so that points on the floor of the box are not level with it.
  const level = bounds.min[lens.upAxis] - distance * 1e-4;
  const onGround = (position: Vec3) => lens.toView(vec3((axis) => (axis === lens.upAxis ? level : position[axis])));
  const reach = Math.max(distance, lens.orthographic ? 0 : lens.eye[lens.upAxis] - level);
  const spacing = 10 ** Math.floor(Math.log10(reach * lens.pixelSize * 40));
  const widest = spacing * 100;
  return {
    centre: onGround(centreOf(bounds)),
    radius: (diagonal * 1.25) / distance,
    crossing: onGround(vec3((axis) => Math.round(target[axis] / widest) * widest)),
    spacing: spacing / distance,
  };
}

/** `Params` of shaders/viewer/light.wgsl. */
export function lightUniform(lens: Lens, { theme, crop, dimsCropped }: ViewOptions, taps: number) {
  const { skyCentre, skyEdge, line, lineOpacity, shadow } = THEMES[theme];
  return {
    taps,
    skyCentre: rgbOf(skyCentre),
    skyEdge: rgbOf(skyEdge),
    lineColor: [...rgbOf(line), lineOpacity],
    groundShadow: shadow,
    cropMin: crop && dimsCropped ? lens.toView(crop.min) : [-1e30, -1e30, -1e30],
    cropMax: crop && dimsCropped ? lens.toView(crop.max) : [1e30, 1e30, 1e30],
  };
}
