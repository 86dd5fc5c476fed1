import { InputError } from '../base/errors';
import { formatCount } from '../base/format';
import { withFileName } from '../base/naming';
import { pointsFromArray } from './point-array';
import { ATTRIBUTE_WORDS, type PointSource } from './points';
import { type Texture, texturedColors, type Texturing } from './texture';

/** What a file gives, before it is checked. */
export interface MeshData {
  /** For people, such as `Binary STL`. */
  readonly format: string;
  /** Interleaved x, y, z in world units. */
  readonly positions: Float64Array;
  /** Three vertex numbers a triangle. */
  readonly triangles: Uint32Array;
  /** sRGB and alpha for each vertex, red in the lowest byte. */
  readonly colors?: Uint32Array;
  /** Only with `colors`. */
  readonly texturing?: Texturing;
  /** How many of the vertices the file has, where those after them are copies with another look. */
  readonly fileVertices?: number;
  /** The format's convention, where it has one. */
  readonly up?: 'y' | 'z';
  readonly notices?: readonly string[];
}

/** Every corner of its triangles exists and is finite. */
export interface Mesh extends MeshData {
  readonly name: string;
  readonly notices: readonly string[];
}

export const WHITE = 0xffffffff;
/** Vertices and triangles each. Their arrays then stay within what a browser allocates. */
const MAX_MESH_ITEMS = 2 ** 26;

/** An opaque colour from components that span 0 to 1. */
export function packColor(red: number, green: number, blue: number): number {
  const byte = (value: number) => (value > 0 ? Math.round(Math.min(value, 1) * 255) : 0);
  return (byte(red) | (byte(green) << 8) | (byte(blue) << 16) | 0xff000000) >>> 0;
}

export function checkedMesh(name: string, data: MeshData): Mesh {
  const { positions, triangles, notices = [] } = data;
  const vertices = positions.length / 3;
  const isFinite = (vertex: number) => {
    if (vertex < vertices) {
      return Number.isFinite(positions[vertex * 3] + positions[vertex * 3 + 1] + positions[vertex * 3 + 2]);
    }
    throw withFileName(name, new InputError(`a face uses vertex ${vertex}, but there are ${vertices} vertices`));
  };
  let length = 0;
  for (let at = 0; at < triangles.length; at += 3) {
    if (!isFinite(triangles[at]) || !isFinite(triangles[at + 1]) || !isFinite(triangles[at + 2])) continue;
    if (length < at) triangles.copyWithin(length, at, at + 3);
    length += 3;
  }
  const dropped = (triangles.length - length) / 3;
  const notice = `Triangles left out because a corner is not finite: ${formatCount(dropped)}.`;
  return { ...data, name, triangles: triangles.subarray(0, length), notices: dropped ? [...notices, notice] : notices };
}

/** A mesh of copies of interleaved x, y, z and three vertex numbers a triangle. */
export function meshFromArrays(positions: ArrayLike<number>, triangles: ArrayLike<number>, name = 'mesh'): Mesh {
  if (positions.length % 3 !== 0 || triangles.length % 3 !== 0) {
    throw new InputError(`${name}: positions and triangles must each hold whole triples`);
  }
  const numbers = Uint32Array.from(triangles);
  const bad = numbers.findIndex((vertex, index) => vertex !== triangles[index]);
  if (bad >= 0) throw new InputError(`${name}: ${triangles[bad]} is not a vertex number`);
  return checkedMesh(name, { format: 'Array', positions: Float64Array.from(positions), triangles: numbers });
}

function attributesOf(colors: Uint32Array): Uint32Array {
  const words = new Uint32Array(colors.length * ATTRIBUTE_WORDS);
  colors.forEach((color, index) => {
    words[index * ATTRIBUTE_WORDS] = ((color & 0xff) | ((color & 0xff00) << 8)) * 257;
    words[index * ATTRIBUTE_WORDS + 1] = ((color >> 16) & 0xff) * 257;
  });
  return words;
}

/** As they look, with their textures. */
export function vertexColorsOf({ colors, texturing }: MeshArrays): Uint32Array | undefined {
  return colors && texturing ? texturedColors(colors, texturing) : colors;
}

/** The vertices as points, in the file's order, whether or not a face uses them. */
export function meshVertices(mesh: Mesh): PointSource {
  const { name, format, positions, up, fileVertices = Infinity } = mesh;
  const colors = vertexColorsOf(mesh);
  const points = pointsFromArray(positions.subarray(0, fileVertices * 3), name);
  return {
    info: { ...points.info, format, up, hasColor: colors !== undefined },
    async *batches(options) {
      let first = 0;
      for await (const batch of points.batches(options)) {
        yield { ...batch, attributes: colors && attributesOf(colors.subarray(first, first + batch.records)) };
        first += batch.records;
      }
    },
  };
}

export type MeshArrays = Pick<MeshData, 'positions' | 'triangles' | 'colors' | 'texturing'>;

export function checkMeshSize(count: number, what: 'vertices' | 'triangles'): void {
  if (count <= MAX_MESH_ITEMS) return;
  throw new InputError(`has ${formatCount(count)} ${what} or more, and a mesh may have ${formatCount(MAX_MESH_ITEMS)}`);
}

function joinedTexturing(parts: readonly MeshArrays[], vertexCount: number): Texturing | undefined {
  const textures = [...new Set(parts.flatMap(({ texturing }) => texturing?.textures ?? []))];
  if (textures.length === 0) return undefined;
  const numbers = new Map<Texture, number>(textures.map((texture, index) => [texture, index + 1]));
  const places = new Int32Array(3 * vertexCount);
  let first = 0;
  for (const { positions, texturing } of parts) {
    if (texturing) {
      const renumbered = [0, ...texturing.textures.map((texture) => numbers.get(texture) ?? 0)];
      places.set(texturing.places, first);
      for (let at = first; at < first + positions.length; at += 3) places[at] = renumbered[places[at]];
    }
    first += positions.length;
  }
  return { textures, places };
}

/** One mesh of several. If any has colours, the others are white. */
export function joinMeshes(parts: readonly MeshArrays[]): MeshArrays {
  if (parts.length === 1) return parts[0];
  const positions = new Float64Array(parts.reduce((total, part) => total + part.positions.length, 0));
  const triangles = new Uint32Array(parts.reduce((total, part) => total + part.triangles.length, 0));
  const colors = parts.some((part) => part.colors) ? new Uint32Array(positions.length / 3).fill(WHITE) : undefined;
  let [vertex, corner] = [0, 0];
  for (const part of parts) {
    positions.set(part.positions, vertex * 3);
    if (part.colors) colors?.set(part.colors, vertex);
    for (const index of part.triangles) triangles[corner++] = vertex + index;
    vertex += part.positions.length / 3;
  }
  return { positions, triangles, colors, texturing: joinedTexturing(parts, vertex) };
}
