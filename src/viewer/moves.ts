import { type Box, vec3, ZERO } from '../base/vec3';
import { HALF_HEIGHT, type Lens } from './lens';
import type { AxisView, CameraState } from './types';
import { along, centreOf, clamp, dot, minus, sizeOf } from './vectors';

const QUARTER = Math.PI / 2;

export const AXIS_VIEWS: Record<AxisView, Pick<CameraState, 'yaw' | 'pitch'>> = {
  home: { yaw: 0.6, pitch: 0.5 },
  front: { yaw: 0, pitch: 0 },
  back: { yaw: Math.PI, pitch: 0 },
  left: { yaw: -QUARTER, pitch: 0 },
  right: { yaw: QUARTER, pitch: 0 },
  top: { yaw: 0, pitch: QUARTER },
  bottom: { yaw: 0, pitch: -QUARTER },
};

export const HOME: CameraState = { target: ZERO, distance: 10, ...AXIS_VIEWS.home };

/** Turns about `pivot`, which keeps its place on screen. */
export function orbit(lens: Lens, yaw: number, pitch: number, pivot = lens.camera.target): CameraState {
  const { camera } = lens;
  const turned = lens.with({ yaw: camera.yaw + yaw, pitch: clamp(camera.pitch + pitch, -QUARTER, QUARTER) });
  const arm = turned.fromCamera(lens.toCamera(minus(camera.target, pivot)));
  return { ...turned.camera, target: along(pivot, arm, 1) };
}

/** Drags what lies as deep as `pivot` by CSS pixels. */
export function pan(lens: Lens, x: number, y: number, pivot = lens.camera.target): CameraState {
  const depth = lens.orthographic ? 1 : dot(lens.toView(pivot), lens.forward);
  const size = lens.pixelSize * depth * lens.camera.distance;
  return { ...lens.camera, target: along(lens.camera.target, lens.fromCamera([-x, y, 0]), size) };
}

/** Multiplies the distance to `pivot`, which keeps its place on screen. The target moves to its depth. */
export function zoom(lens: Lens, wanted: number, scene: Box | null, pivot = lens.camera.target): CameraState {
  const { camera, forward } = lens;
  const beyond = dot(minus(pivot, camera.target), forward);
  const distance = camera.distance + (lens.orthographic ? 0 : beyond);
  const extent = (scene && Math.hypot(...sizeOf(scene))) || 1;
  // As near as float64 can place the eye, and no further than the scene can be seen.
  const nearest = Math.max(extent * 1e-10, Math.hypot(...pivot) * 1e-12);
  const factor = clamp(wanted, Math.min(nearest / distance, 1), Math.max((extent * 200) / distance, 1));
  const target = along(pivot, minus(along(camera.target, forward, beyond), pivot), factor);
  return { ...camera, target, distance: distance * factor };
}

/** Of the canvas. The rest is for the toolbars along its edges. */
const FRAMED_SHARE = 0.84;

/** The nearest camera at the same angle that sees all of `box`, with equal margins on opposite sides. */
export function framing(lens: Lens, box: Box): CameraState {
  const size = sizeOf(box);
  const corners = Array.from({ length: 8 }, (_, corner) =>
    lens.toCamera(vec3((axis) => size[axis] * (((corner >> axis) & 1) - 0.5))),
  );
  const [across, up] = [lens.width / lens.height, 1].map((aspect, side) => {
    const slope = HALF_HEIGHT * aspect * FRAMED_SHARE;
    const [high, low] = [1, -1].map((sign) =>
      Math.max(...corners.map((corner) => (sign * corner[side]) / slope - (lens.orthographic ? 0 : corner[2]))),
    );
    return { distance: (high + low) / 2, shift: (slope * (high - low)) / 2 };
  });
  const distance = Math.max(across.distance, up.distance, Math.hypot(...size) * 0.6) || HOME.distance;
  return { ...lens.camera, target: along(centreOf(box), lens.fromCamera([across.shift, up.shift, 0]), 1), distance };
}
