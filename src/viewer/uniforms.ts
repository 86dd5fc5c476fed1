import { dequal } from 'dequal/lite';
import { AXES, type Box, vec3, type Vec3, ZERO } from '../base/vec3';
import { offsetBetween } from '../model/lattice';
import { type Affine, composed, indicesToWorld, inverted, turnedBy } from '../model/placement';
import type { Grid } from '../tree/grid';
import type { Lens } from './lens';
import { rgbOf, THEMES } from './palette';
import type { Section, ViewOptions } from './types';
import { along, centreOf, clamp, minus, sizeOf, unit } from './vectors';

const TILE_VOXELS = 4096;

/** A well spread sequence in the square from -0.5 to 0.5 that starts at its middle. */
function jitter(sample: number): [number, number] {
  return [((0.5 + sample * 0.7548776662) % 1) - 0.5, ((0.5 + sample * 0.569840291) % 1) - 0.5];
}

/** `View` of shaders/viewer/view.wgsl. Samples after the first shift the pixels, and the sun to soften its shadows. */
export function viewUniform(lens: Lens, width: number, height: number, sample: number) {
  const [x, y] = jitter(sample);
  const [across, up] = jitter(sample * 7);
  const [shiftX, shiftY] = lens.optics?.shift ?? [0, 0];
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
    centre: [(width * (1 + shiftX)) / 2 + x, (height * (1 - shiftY)) / 2 + y],
    size: [width, height],
    rows: [0, height],
  };
}

type Placed = Pick<Grid, 'lattice' | 'placement'>;

/** A matrix as WGSL takes it. */
export function columnsOf(affine: Affine, factor = 1): Vec3[] {
  return AXES.map((axis) => turnedBy(affine, unit(axis, factor)));
}

/** The world length of each edge of a voxel. */
export function voxelWidths(grid: Placed): Vec3 {
  const columns = columnsOf(indicesToWorld(grid));
  return vec3((axis) => Math.hypot(...columns[axis]));
}

/** The eye, in voxels from the low corner of voxel 0, 0, 0. */
function eyeIn(toWorld: Affine, { camera, forward }: Lens): Vec3 {
  const arm = along(minus(camera.target, toWorld.translation), forward, -camera.distance);
  return along(turnedBy(inverted(toWorld), arm), [1, 1, 1], 0.5);
}

function splitEye(eye: Vec3): { eyeTile: Vec3; eyeInTile: Vec3 } {
  const eyeTile = vec3((axis) => clamp(Math.floor(eye[axis] / TILE_VOXELS), -(2 ** 30), 2 ** 30));
  return { eyeTile, eyeInTile: vec3((axis) => eye[axis] - eyeTile[axis] * TILE_VOXELS) };
}

/** A section in view space: what has `dot(position, xyz)` above `w` is hidden. */
export function sectionPlane(section: Section | null, lens: Lens): number[] {
  if (!section) return [0, 0, 0, 1];
  const side = section.flip ? -1 : 1;
  return [...unit(section.axis, side), side * lens.toView(unit(section.axis, section.position))[section.axis]];
}

/** Where the section runs along the voxels' faces, it moves to those of the last voxels whose centres it leaves. */
function betweenVoxels(section: Section, toWorld: Affine, lens: Lens): Section {
  const { axis, position, flip } = section;
  const row = toWorld.matrix.slice(3 * axis, 3 * axis + 3).map(Math.abs);
  const [step, origin] = [Math.max(...row), toWorld.translation[axis]];
  if (row.filter((part) => part > step * 1e-12).length > 1) return section;
  // Short of the faces by more than float32 can err, so that no hidden voxel is entered.
  const face = 0.5 - Math.min(1e-3 + (1e-6 * (lens.camera.distance + Math.abs(position - lens.eye[axis]))) / step, 0.5);
  const index = (position - origin) / step;
  return { ...section, position: origin + (flip ? Math.ceil(index) - face : Math.floor(index) + face) * step };
}

/** `Placement` of shaders/viewer/placement.wgsl, short of what differs between the layers of a grid. */
export function placementUniform(grid: Placed, lens: Lens, section: Section | null) {
  const toWorld = indicesToWorld(grid);
  const { distance } = lens.camera;
  return {
    ...splitEye(eyeIn(toWorld, lens)),
    toVoxels: columnsOf(inverted(toWorld), distance),
    toView: columnsOf(toWorld, 1 / distance),
    widths: voxelWidths(grid).map((width) => width / distance),
    section: sectionPlane(section && betweenVoxels(section, toWorld, lens), lens),
  };
}

/** What to add to an index of one grid to get the same voxel's index in the other, if their voxels coincide. */
export function coincidingOffset(from: Placed, to: Placed): Vec3 | null {
  return dequal(from.placement, to.placement) ? offsetBetween(from.lattice, to.lattice) : null;
}

/** `Comparison` of shaders/viewer/surface.wgsl. */
export function comparisonUniform(own: Placed, other: Placed, lens: Lens, glass: readonly number[]) {
  const offset = coincidingOffset(own, other);
  const toOther = columnsOf(composed(inverted(indicesToWorld(other)), indicesToWorld(own)));
  const eye = splitEye(eyeIn(indicesToWorld(other), lens));
  return { ...eye, offset: offset ?? ZERO, coincides: offset !== null, toOther, glass };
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
export function lightUniform(lens: Lens, { theme, crop, dimsCropped, sky }: ViewOptions, taps: number) {
  const { skyCentre, skyEdge, line, lineOpacity, shadow } = THEMES[theme];
  return {
    taps,
    skyCentre: rgbOf(skyCentre),
    skyEdge: rgbOf(skyEdge),
    lineColor: [...rgbOf(line), lineOpacity],
    groundShadow: shadow,
    skyOpacity: Number(sky),
    cropMin: crop && dimsCropped ? lens.toView(crop.min) : [-1e30, -1e30, -1e30],
    cropMax: crop && dimsCropped ? lens.toView(crop.max) : [1e30, 1e30, 1e30],
  };
}
