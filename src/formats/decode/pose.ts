import type { Vec3 } from '../../base/vec3';
import type { Strip } from '../../model/point-batch';

/** Where a scan's own axes and origin lie in the file's frame. */
export interface Pose {
  readonly axes: readonly [Vec3, Vec3, Vec3];
  readonly origin: Vec3;
}

export function applyPose(
  { x, y, z }: Pick<Strip, 'x' | 'y' | 'z'>,
  count: number,
  { axes: [u, v, w], origin }: Pose,
): void {
  for (let i = 0; i < count; i++) {
    const a = x[i];
    const b = y[i];
    const c = z[i];
    x[i] = a * u[0] + b * v[0] + c * w[0] + origin[0];
    y[i] = a * u[1] + b * v[1] + c * w[1] + origin[1];
    z[i] = a * u[2] + b * v[2] + c * w[2] + origin[2];
  }
}
