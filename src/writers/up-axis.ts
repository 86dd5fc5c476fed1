import { vec3, type Vec3 } from '../base/vec3';
import type { Affine } from '../nvdb/transform';

export type UpAxis = 'y' | 'z';

export interface UpConversion {
  readonly from: UpAxis;
  readonly to: UpAxis;
}

/** Follows a transform with the quarter turn about x that carries one up axis to the other. */
export function turnedUp({ matrix, translation }: Affine, conversion?: UpConversion): Affine {
  if (!conversion || conversion.from === conversion.to) return { matrix, translation };
  const turn = ([x, y, z]: Vec3): Vec3 => (conversion.to === 'y' ? [x, z, 0 - y] : [x, 0 - z, y]);
  return {
    matrix: matrix.map((_, at) => turn(vec3((row) => matrix[3 * row + (at % 3)]))[Math.floor(at / 3)]),
    translation: turn(translation),
  };
}
