import type { Box, Vec3 } from '../../base/vec3';

// Edits are plain JSON in world units.

export type Vec2 = readonly [number, number];

/** Red, green and blue, from 0 to 255. */
export type Rgb = readonly [number, number, number];

/**
 * The voxels that the user saw while editing. An edit picks whole voxels of this frame, and then acts on the same
 * space in a grid of any voxel size. Without one, it picks the voxels of the grid that it is applied to.
 */
export interface Frame {
  readonly voxelSize: Vec3;
  /** The centre of any one voxel. */
  readonly origin: Vec3;
}

/** Planes across the axes, by their world coordinate. Each snaps to the nearest voxel centre or face. */
export interface Mirror {
  readonly x?: number;
  readonly y?: number;
  readonly z?: number;
}

export interface Sweep {
  readonly shape: 'sphere' | 'cube';
  /** Half the brush's width. A brush is a whole number of voxels wide on each axis, and at least one. */
  readonly radius: number;
  /** The brush's centre moves along this polyline. One point is a dab. */
  readonly path: readonly Vec3[];
  /** The points of the path that the brush jumps to, by number, such as past the edge of a roof. */
  readonly jumps?: readonly number[];
  readonly mirror?: Mirror;
  /** The side that the section plane left in view. The brush stops at the plane if that lies across one of the grid's axes. */
  readonly within?: HalfSpace;
  readonly frame?: Frame;
}

interface Blending {
  /** On a level set, how wide the fillet is where the brush meets the surface. */
  readonly blend?: number;
}

export type Stroke = Sweep &
  (
    | ({ readonly kind: 'erase' } & Blending)
    | ({ readonly kind: 'add'; readonly color: Rgb } & Blending)
    | { readonly kind: 'paint'; readonly color: Rgb }
  );

/** Only a level set can be smoothed. */
export interface Smoothing extends Sweep {
  readonly kind: 'smooth';
}

/** The positions where `dot(normal, position - point) >= 0`. */
export interface HalfSpace {
  readonly point: Vec3;
  readonly normal: Vec3;
}

export const MAX_POLYGON_POINTS = 4096;

/** What lies behind a rectangle or lasso, right through the model. */
export interface PolygonRegion {
  readonly shape: 'polygon';
  /** A perspective or orthographic camera: column-major 4 x 4, from world to clip space. Its depth row is not used. */
  readonly viewProjection: readonly number[];
  /** In normalised device coordinates: -1 to 1, with y up. */
  readonly points: readonly Vec2[];
  /** The side that the section plane left in view. */
  readonly within?: HalfSpace;
}

/** The voxels whose centres lie in the box. */
export interface BoxRegion extends Box {
  readonly shape: 'box';
}

/** The voxels that touch the seed's voxel, at a face, edge or corner, and so on. */
export interface ConnectedRegion {
  readonly shape: 'connected';
  readonly seed: Vec3;
  /** How far the region reached when it was picked, so that it cannot spread when coarser voxels close a gap. */
  readonly bounds?: Box;
}

export type Region = PolygonRegion | BoxRegion | ConnectedRegion;

export type SelectionStep =
  { readonly mode: 'add' | 'subtract'; readonly region: Region; readonly frame?: Frame } | { readonly mode: 'invert' };

/** Steps that apply in order, starting from nothing. */
export type Selection = readonly SelectionStep[];

export type SelectionEdit = { readonly selection: Selection } & (
  | { readonly kind: 'delete' | 'keep' }
  | { readonly kind: 'fill'; readonly color: Rgb }
  | { readonly kind: 'move'; readonly offset: Vec3 }
);

export interface Crop extends Box {
  readonly kind: 'crop';
  readonly frame?: Frame;
}

export type Edit = Stroke | Smoothing | SelectionEdit | Crop;

export function isStroke(edit: Edit): edit is Stroke {
  return edit.kind === 'add' || edit.kind === 'erase' || edit.kind === 'paint';
}

/** Point grids allow only these. */
export function onlyRemovesVoxels({ kind }: Edit): boolean {
  return kind === 'erase' || kind === 'delete' || kind === 'keep' || kind === 'crop';
}
