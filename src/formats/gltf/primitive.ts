import { type Accessor, type mat4, Primitive } from '@gltf-transform/core';
import { InputError } from '../../base/errors';
import { type MeshArrays, packColor } from '../../model/mesh';
import { type Textures, texturingOf } from './textures';

/** The matrices that place a vertex, with their weights. */
export type Placement = (vertex: number, visit: (matrix: mat4, weight: number) => void) => void;

export function cornerCount(primitive: Primitive): number {
  return (primitive.getIndices() ?? primitive.getAttribute('POSITION'))?.getCount() ?? 0;
}

/** Points and lines give none. */
function trianglesOf(primitive: Primitive, vertices: number): Uint32Array {
  const { TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN } = Primitive.Mode;
  const indices = primitive.getIndices()?.getArray();
  const corners = indices ? new Uint32Array(indices) : new Uint32Array(vertices).map((_, vertex) => vertex);
  const missing = corners.find((vertex) => vertex >= vertices);
  if (missing !== undefined) throw new InputError(`a face uses vertex ${missing}, but there are ${vertices} vertices`);
  const mode = primitive.getMode();
  if (mode === TRIANGLES) return corners.subarray(0, corners.length - (corners.length % 3));
  if (mode !== TRIANGLE_STRIP && mode !== TRIANGLE_FAN) return new Uint32Array();
  return new Uint32Array(Math.max(corners.length - 2, 0) * 3).map((_, at) => {
    const [triangle, corner] = [Math.floor(at / 3), at % 3];
    if (corner === 0) return corners[mode === TRIANGLE_FAN ? 0 : triangle];
    return corners[triangle + (mode === TRIANGLE_STRIP && triangle % 2 === 1 ? 3 - corner : corner)];
  });
}

function toSrgb(linear: number): number {
  return linear <= 0.0031308 ? linear * 12.92 : 1.055 * linear ** (1 / 2.4) - 0.055;
}

function colorsOf(primitive: Primitive, vertices: number, isTextured: boolean): Uint32Array | undefined {
  const material = primitive.getMaterial();
  // The tint of a texture that is left out says nothing by itself.
  const hasTint = material && (isTextured || !material.getBaseColorTexture());
  const [red, green, blue] = hasTint ? material.getBaseColorFactor() : [1, 1, 1];
  const tinted = (rgb: number[]) => packColor(toSrgb(rgb[0] * red), toSrgb(rgb[1] * green), toSrgb(rgb[2] * blue));
  const own = primitive.getAttribute('COLOR_0');
  const rgb: number[] = [];
  if (own) return new Uint32Array(vertices).map((_, vertex) => tinted(own.getElement(vertex, rgb)));
  return !isTextured && red === 1 && green === 1 && blue === 1
    ? undefined
    : new Uint32Array(vertices).fill(tinted([1, 1, 1]));
}

function placed(stored: Accessor, place: Placement): Float64Array {
  const positions = new Float64Array(stored.getCount() * 3);
  const xyz: number[] = [];
  let vertex = 0;
  const add = (matrix: mat4, weight: number) => {
    for (let axis = 0; axis < 3; axis++) {
      const turned = matrix[axis] * xyz[0] + matrix[4 + axis] * xyz[1] + matrix[8 + axis] * xyz[2];
      positions[vertex * 3 + axis] += (turned + matrix[12 + axis]) * weight;
    }
  };
  for (; vertex < positions.length / 3; vertex++) {
    stored.getElement(vertex, xyz);
    place(vertex, add);
  }
  return positions;
}

/** A mirror turns faces inside out, which glTF undoes by winding them the other way. */
export function readPrimitive(
  primitive: Primitive,
  place: Placement,
  isMirrored: boolean,
  textures: Textures,
): MeshArrays {
  const stored = primitive.getAttribute('POSITION');
  if (!stored) return { positions: new Float64Array(), triangles: new Uint32Array() };
  const triangles = trianglesOf(primitive, stored.getCount());
  const texturing = texturingOf(primitive, stored.getCount(), textures);
  return {
    texturing,
    positions: placed(stored, place),
    triangles: isMirrored ? triangles.reverse() : triangles,
    colors: colorsOf(primitive, stored.getCount(), texturing !== undefined),
  };
}
