import { type Axis, vec3, type Vec3 } from '../base/vec3';
import { roundSizeUp } from '../model/lattice';
import type { CameraState, Ray, ScreenPoint, ViewInfo, ViewOptions } from './types';
import { along, dot, minus, scaled } from './vectors';

/** Half the picture's height at depth 1: a 35 degree field of view. */
export const HALF_HEIGHT = Math.tan((17.5 * Math.PI) / 180);
/** The depths, in units of the camera's distance, that the projection tells apart. */
export const NEAR = 0.002;
export const FAR = 4000;

/** What another program's camera has and an orbit does not. Only the drawing of grids heeds it all. */
export interface Optics extends Pick<Lens, 'right' | 'up' | 'forward'> {
  readonly halfHeight: number;
  /** Where the point straight ahead lies in clip space. */
  readonly shift: readonly [number, number];
}

/**
 * A camera on a canvas, in float64. "View space" has the world's axes, the eye at zero and the camera's distance as its
 * unit; only that ever reaches the GPU.
 */
export class Lens {
  readonly right: Vec3;
  readonly up: Vec3;
  readonly forward: Vec3;
  readonly eye: Vec3;
  readonly upAxis: Axis;
  readonly orthographic: boolean;

  constructor(
    readonly camera: CameraState,
    readonly options: Pick<ViewOptions, 'up' | 'orthographic'>,
    /** In CSS pixels. */
    readonly width: number,
    readonly height: number,
    readonly optics?: Optics,
  ) {
    const { yaw, pitch, target, distance } = camera;
    this.upAxis = options.up === 'y' ? 1 : 2;
    this.orthographic = options.orthographic;
    this.right = optics?.right ?? this.direction(yaw + Math.PI / 2, 0);
    this.up = optics?.up ?? this.direction(yaw, pitch + Math.PI / 2);
    this.forward = optics?.forward ?? scaled(this.direction(yaw, pitch), -1);
    this.eye = along(target, this.forward, -distance);
  }

  /** Towards a camera with this yaw and pitch. */
  direction(yaw: number, pitch: number): Vec3 {
    const [east, south, up] = [Math.sin(yaw) * Math.cos(pitch), Math.cos(yaw) * Math.cos(pitch), Math.sin(pitch)];
    return this.upAxis === 1 ? [east, up, south] : [east, -south, up];
  }

  with(change: Partial<CameraState>): Lens {
    return new Lens({ ...this.camera, ...change }, this.options, this.width, this.height);
  }

  /** The width of a CSS pixel at depth 1, in view space. */
  get pixelSize(): number {
    return (2 * (this.optics?.halfHeight ?? HALF_HEIGHT)) / this.height;
  }

  toView(world: Vec3): Vec3 {
    return along(this.forward, minus(world, this.camera.target), 1 / this.camera.distance);
  }

  /** A world vector as (right, up, forward). */
  toCamera(vector: Vec3): Vec3 {
    return [dot(vector, this.right), dot(vector, this.up), dot(vector, this.forward)];
  }

  fromCamera([right, up, forward]: Vec3): Vec3 {
    return along(along(scaled(this.right, right), this.up, up), this.forward, forward);
  }

  /** The world position at a depth in view space: 1 is as far as the target. */
  unproject({ x, y }: ScreenPoint, depth: number): Vec3 {
    const size = this.pixelSize * (this.orthographic ? 1 : depth);
    const offset = this.fromCamera([(x - this.width / 2) * size, (this.height / 2 - y) * size, depth - 1]);
    return along(this.camera.target, offset, this.camera.distance);
  }

  /** Null behind the camera. */
  project(world: Vec3): ScreenPoint | null {
    const [right, up, depth] = this.toCamera(this.toView(world));
    const size = this.pixelSize * (this.orthographic ? 1 : depth);
    return size > 0 ? { x: this.width / 2 + right / size, y: this.height / 2 - up / size } : null;
  }

  ray(point: ScreenPoint): Ray {
    const [right, up] = [point.x - this.width / 2, this.height / 2 - point.y].map((value) => value * this.pixelSize);
    const direction = this.orthographic ? this.forward : this.fromCamera([right, up, 1]);
    return { origin: this.unproject(point, 0), direction: scaled(direction, 1 / Math.hypot(...direction)) };
  }

  /** Clip z is `depth * slope + offset`. */
  private get depthMap(): { slope: number; offset: number } {
    if (this.orthographic) return { slope: 0.5 / FAR, offset: 0.5 };
    return { slope: FAR / (FAR - NEAR), offset: (-FAR * NEAR) / (FAR - NEAR) };
  }

  /** Column-major, from the world to WebGPU's clip space. */
  viewProjection(): number[] {
    const row = (direction: Vec3, factor: number, offset = 0) => {
      const perUnit = scaled(direction, factor / this.camera.distance);
      return [...perUnit, offset - dot(perUnit, this.eye)];
    };
    const rows = [
      row(this.right, this.height / this.width / HALF_HEIGHT),
      row(this.up, 1 / HALF_HEIGHT),
      row(this.forward, this.depthMap.slope, this.depthMap.offset),
      this.orthographic ? [0, 0, 0, 1] : row(this.forward, 1),
    ];
    return [0, 1, 2, 3].flatMap((column) => rows.map((values) => values[column]));
  }

  get info(): ViewInfo {
    const unitsPerPixel = this.pixelSize * this.camera.distance;
    const length = roundSizeUp(60 * unitsPerPixel);
    const onScreen = (axis: Axis) => vec3((part) => [this.right[axis], this.up[axis], -this.forward[axis]][part]);
    return {
      camera: this.camera,
      unitsPerPixel,
      scaleBar: { length, pixels: length / unitsPerPixel },
      axes: [onScreen(0), onScreen(1), onScreen(2)],
    };
  }
}
