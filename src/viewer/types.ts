import type { Axis, Box, Vec3 } from '../base/vec3';
import type { Affine } from '../model/placement';
import type { PointCloud } from '../ops/points/cloud';
import type { Grid } from '../tree/grid';
import type { ColorMap } from './palette';

export interface SceneGrid {
  /** Comes back in picks, and names the grid in a highlight. */
  readonly id: string;
  readonly grid: Grid;
  /** What `grid` was made from, on any lattice. The `changes` layer shows how the two differ. */
  readonly reference?: Grid;
  /** Voxels to tint, on a lattice that coincides with the grid's. */
  readonly selection?: Grid;
}

/** Points that have been moved with their grid. */
export interface PlacedCloud {
  readonly cloud: PointCloud;
  readonly placement?: Affine;
}

export interface Scene {
  readonly grids?: readonly SceneGrid[];
  readonly clouds?: readonly (PointCloud | PlacedCloud)[];
}

export interface Layers {
  readonly points: boolean;
  readonly voxels: boolean;
  readonly leaves: boolean;
  readonly lowers: boolean;
  readonly uppers: boolean;
  /** For grids with a reference: what both hold is solid, and added and removed voxels are tinted glass. */
  readonly changes: boolean;
}

/** `auto` is the data's colour, or else its own values, or else height. So is a channel that the data lacks. */
export type ColorBy = 'auto' | 'solid' | 'height' | 'leaf' | `channel:${string}`;

export function channelOf(colorBy: ColorBy): string | undefined {
  return colorBy.startsWith('channel:') ? colorBy.slice('channel:'.length) : undefined;
}

/** Hides what lies above `position` on an axis, in world units, or below it when flipped. */
export interface Section {
  readonly axis: Axis;
  readonly position: number;
  readonly flip?: boolean;
}

export type NodeLevel = 'leaf' | 'lower' | 'upper';

/** Nodes of one level, numbered in file order: all of them unless `first` and `count` are given. */
export interface NodeHighlight {
  /** Every grid if left out. */
  readonly grid?: string;
  readonly level: NodeLevel;
  readonly first?: number;
  readonly count?: number;
}

export interface VoxelHighlight {
  readonly grid: string;
  readonly ijk: Vec3;
}

export interface BrushPreview {
  readonly shape: 'sphere' | 'cube';
  readonly centre: Vec3;
  /** Half the width, in world units. */
  readonly radius: number | Vec3;
  /** Turns, shears and scales the shape about its centre, as a grid's placement does its voxels. */
  readonly turn?: Affine;
  /** A CSS colour. */
  readonly color?: string;
  /** For each axis, the world coordinate of its mirror plane, or null. */
  readonly mirror?: readonly [number | null, number | null, number | null];
}

export interface ViewOptions {
  readonly theme: 'dark' | 'light';
  readonly up: 'y' | 'z';
  readonly orthographic: boolean;
  readonly layers: Layers;
  readonly colorBy: ColorBy;
  /** Draws one component of the channel, such as a vector's axis or a tensor's column, instead of their length. */
  readonly component: number | null;
  /** The values at the ends of the colour map. With none, they follow the data. */
  readonly range: readonly [min: number, max: number] | null;
  readonly colorMap: ColorMap | null;
  /** `auto` draws a level set as a smooth surface, a fog as a volume, and any other grid as voxels. */
  readonly style: 'auto' | 'voxels' | 'volume';
  /** Multiplies the fog's density. */
  readonly density: number;
  /** In CSS pixels. */
  readonly pointSize: number;
  /** Without it, the picture is clear wherever it shows nothing, and has no ground. */
  readonly sky: boolean;
  readonly ground: boolean;
  readonly shadows: boolean;
  readonly section: Section | null;
  readonly highlight: NodeHighlight | null;
  /** A box in world units with draggable handles. */
  readonly crop: Box | null;
  /** Whether what lies outside `crop` is dimmed. */
  readonly dimsCropped: boolean;
  readonly markedVoxel: VoxelHighlight | null;
  readonly brush: BrushPreview | null;
  /** World positions joined by a line. */
  readonly measure: readonly Vec3[] | null;
}

export type OptionChanges = Partial<Omit<ViewOptions, 'layers'>> & { readonly layers?: Partial<Layers> };

export const DEFAULT_OPTIONS: ViewOptions = {
  theme: 'dark',
  up: 'z',
  orthographic: false,
  layers: { points: false, voxels: true, leaves: false, lowers: false, uppers: false, changes: true },
  colorBy: 'auto',
  component: null,
  range: null,
  colorMap: null,
  style: 'auto',
  density: 1,
  pointSize: 2,
  sky: true,
  ground: true,
  shadows: true,
  section: null,
  highlight: null,
  crop: null,
  dimsCropped: true,
  markedVoxel: null,
  brush: null,
  measure: null,
};

/** An orbit about `target`. Angles are in radians; at zero the camera looks at the front. */
export interface CameraState {
  readonly target: Vec3;
  readonly distance: number;
  readonly yaw: number;
  readonly pitch: number;
}

export type AxisView = 'front' | 'back' | 'left' | 'right' | 'top' | 'bottom' | 'home';

/** CSS pixels from the canvas's top left corner. */
export interface ScreenPoint {
  readonly x: number;
  readonly y: number;
}

export interface Ray {
  readonly origin: Vec3;
  /** Of unit length. */
  readonly direction: Vec3;
}

export interface Pick {
  readonly grid: string;
  readonly ijk: Vec3;
  /** From `ijk` to the voxel in front of the face that was hit: one component is 1 or -1. */
  readonly normal: Vec3;
  /** Where the ray met the face or the level set's surface, in world units. */
  readonly position: Vec3;
  /** The centre of the voxel, in world units. */
  readonly centre: Vec3;
}

/** Colours are CSS colours. */
export type Legend =
  | {
      readonly kind: 'ramp';
      readonly title: string;
      /** The values at the ends of the ramp. Outliers lie beyond them. */
      readonly min: number;
      readonly max: number;
      readonly logarithmic: boolean;
      /** Evenly spaced. */
      readonly colors: readonly string[];
    }
  | {
      readonly kind: 'swatches';
      readonly title: string;
      readonly entries: readonly { readonly label: string; readonly color: string }[];
    };

/** What a scale bar, an axis gizmo and labels need. */
export interface ViewInfo {
  readonly camera: CameraState;
  /** World units for each CSS pixel, at the target. */
  readonly unitsPerPixel: number;
  /** A round length in world units, and its width in CSS pixels, from 60 to 150. */
  readonly scaleBar: { readonly length: number; readonly pixels: number };
  /** The world's x, y and z axes as (right, up, towards the viewer). */
  readonly axes: readonly [Vec3, Vec3, Vec3];
}

export interface ToolPointer extends ScreenPoint {
  readonly event: PointerEvent | KeyboardEvent;
}

/** Takes the left button and one finger from the camera, which keeps the other buttons, Alt and two fingers. */
export interface PointerTool {
  /** Return false to leave this drag to the camera. */
  down?(pointer: ToolPointer): boolean | undefined;
  drag?(pointer: ToolPointer): void;
  up?(pointer: ToolPointer): void;
  /** A second finger or the system took the drag away. */
  cancel?(): void;
  /** Null when the pointer leaves. */
  hover?(pointer: ToolPointer | null): void;
}

export interface FrameStats {
  readonly milliseconds: number;
  readonly width: number;
  readonly height: number;
  /** 0 for the first picture of a state, then counting its refinements. */
  readonly pass: number;
}

export interface ViewportEvents {
  /** The camera or the canvas's size changed. */
  view: ViewInfo;
  legend: readonly Legend[];
  /** A press and release that no tool took and that did not move the camera. */
  click: ToolPointer;
  /** A crop handle was dragged. The viewport already shows the new box. */
  crop: { readonly box: Box; readonly done: boolean };
  frame: FrameStats;
  error: unknown;
}
