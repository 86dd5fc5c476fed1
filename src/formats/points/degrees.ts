import type { Box } from '../../base/vec3';

export const DEGREES_NOTICE =
  'x and y appear to be degrees while z is a length, so voxels will not be cubes on the ground. ' +
  'Reproject the cloud, or give each axis its own voxel size.';

/** A needle far from the origin, within the range of longitude and latitude: what a survey in degrees looks like. */
export function looksLikeDegrees({ min, max }: Box): boolean {
  const reach = [0, 1].map((axis) => Math.max(-min[axis], max[axis]));
  const width = Math.max(max[0] - min[0], max[1] - min[1]);
  const inRange = Math.max(...reach) <= 360 && Math.min(...reach) <= 90;
  return inRange && width > 0 && width < 1 && Math.max(...reach) > 20 * width && max[2] - min[2] > 50 * width;
}
