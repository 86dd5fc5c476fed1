import { vec3, type Vec3 } from '../../base/vec3';
import type { Affine } from '../../model/placement';

export type UpAxis = 'y' | 'z';

export interface UpConversion {
  readonly from: UpAxis;
  readonly to: UpAxis;
}

/** A vector after the quarter turn about x that carries one up axis to the other. */
export function turned([x, y, z]: Vec3, conversion?: UpConversion): Vec3 {
  if (!conversion || conversion.from === conversion.to) return [x, y, z];
  return conversion.to === 'y' ? [x, z, 0 - y] : [x, 0 - z, y];
}

/** Follows a transform with that turn. */
export function turnedUp(transform: Affine, conversion?: UpConversion): Affine {
  if (!conversion) return transform;
  const { matrix, translation } = transform;
  const column = (at: number) => vec3((row) => matrix[3 * row + (at % 3)]);
  return {
    matrix: matrix.map((_, at) => turned(column(at), conversion)[Math.floor(at / 3)]),
    translation: turned(translation, conversion),
  };
}
