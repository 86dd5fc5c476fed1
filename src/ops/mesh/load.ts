import { dispose } from '../../base/disposable';
import { InputError } from '../../base/errors';
import { AXES, type Box } from '../../base/vec3';
import type { OwnedBuffer } from '../../gpu/buffer';
import type { Gpu } from '../../gpu/gpu';
import { roundSizeUp } from '../../model/lattice';
import { joinMeshes, type Mesh, vertexColorsOf } from '../../model/mesh';
import { pointsFromArray } from '../../model/point-array';
import type { Cancellable } from '../../tree/source';
import type { PointCloud } from '../points/cloud';
import { loadPoints } from '../points/load';
import type { Closure } from './closure/close';
import { areaOf, Extent, type Geometry, squaredDistance } from './geometry';

const DEFAULT_VOXELS_ACROSS = 400;
/** Areas and volumes of larger meshes would overflow. */
const MAX_COORDINATE = 1e60;

interface MeshFacts {
  readonly name: string;
  readonly triangleCount: number;
  /** Of the vertices that triangles use, in world units. */
  readonly bounds: Box | null;
  readonly area: number;
  /** The sum of the lengths of each triangle's longest edge. */
  readonly edgeLength: number;
  readonly meanColor: number;
  /** Worked out when first asked for, as only a signed distance or a solid needs it. */
  readonly closure: () => Promise<Closure>;
}

/** Triangles on the GPU, which can be put on any lattice. It never changes. */
export class GpuMesh implements Disposable {
  readonly vertices: PointCloud;
  readonly triangles: OwnedBuffer;
  readonly colors: OwnedBuffer | undefined;
  /** Those of shaders/ops/mesh/texture.wgsl, if it has textures. */
  readonly places: OwnedBuffer | undefined;
  readonly texels: OwnedBuffer | undefined;

  /** Takes handles of its own. */
  constructor(
    readonly facts: MeshFacts,
    {
      vertices,
      triangles,
      colors,
      places,
      texels,
    }: Pick<GpuMesh, 'vertices' | 'triangles' | 'colors' | 'places' | 'texels'>,
  ) {
    this.vertices = vertices.share();
    this.triangles = triangles.share();
    this.colors = colors?.share();
    this.places = places?.share();
    this.texels = texels?.share();
  }

  get name(): string {
    return this.facts.name;
  }

  get triangleCount(): number {
    return this.facts.triangleCount;
  }

  get bounds(): Box | null {
    return this.facts.bounds;
  }

  get hasColor(): boolean {
    return this.colors !== undefined;
  }

  get gpuBytes(): number {
    const buffers = [
      this.triangles,
      this.colors,
      this.places,
      this.texels,
      ...this.vertices.chunks.map((chunk) => chunk.positions),
    ];
    return buffers.reduce((total, buffer) => total + (buffer?.size ?? 0), 0);
  }

  share(): GpuMesh {
    return new GpuMesh(this.facts, this);
  }

  [Symbol.dispose](): void {
    [this.vertices, this.triangles, this.colors, this.places, this.texels].forEach(dispose);
  }
}

function sidesOf({ min, max }: Box): number[] {
  return AXES.map((axis) => max[axis] - min[axis]);
}

function measure({ positions, triangles }: Geometry) {
  const extent = new Extent();
  let [area, edgeLength] = [0, 0];
  for (let at = 0; at < triangles.length; at += 3) {
    const a = triangles[at];
    const b = triangles[at + 1];
    const c = triangles[at + 2];
    for (let corner = at; corner < at + 3; corner++) extent.include(positions, triangles[corner]);
    area += areaOf(positions, a, b, c);
    edgeLength += Math.sqrt(
      Math.max(squaredDistance(positions, a, b), squaredDistance(positions, b, c), squaredDistance(positions, c, a)),
    );
  }
  const bounds: Box | null = triangles.length > 0 ? { min: extent.min, max: extent.max } : null;
  return { bounds, area, edgeLength, triangleCount: triangles.length / 3 };
}

function meanOf(colors: Uint32Array): number {
  const sums = [0, 0, 0, 0];
  for (const color of colors) for (let byte = 0; byte < 4; byte++) sums[byte] += (color >>> (byte * 8)) & 255;
  return sums.reduce((mean, sum, byte) => mean + Math.round(sum / colors.length) * 256 ** byte, 0);
}

export async function uploadWords(gpu: Gpu, words: Uint32Array | Int32Array): Promise<OwnedBuffer> {
  using buffer = gpu.allocate(words.byteLength);
  await gpu.upload(buffer, 0, words);
  return buffer.share();
}

/** Puts meshes on the GPU as one. Their arrays must not change afterwards. */
export async function loadMesh(gpu: Gpu, meshes: readonly Mesh[], options: Cancellable = {}): Promise<GpuMesh> {
  const name = meshes.map((mesh) => mesh.name).join(', ');
  const mesh = joinMeshes(meshes);
  const measures = measure(mesh);
  const { bounds } = measures;
  if (bounds && [...bounds.min, ...bounds.max].some((value) => Math.abs(value) > MAX_COORDINATE)) {
    throw new InputError(`${name}: has a coordinate beyond ${MAX_COORDINATE}`);
  }
  const diagonal = bounds ? Math.sqrt(sidesOf(bounds).reduce((sum, side) => sum + side * side, 0)) : 0;
  let closed: Closure | undefined;
  const closure = async () => (closed ??= (await import('./closure/close')).closeMesh(mesh, diagonal));

  using triangles = await uploadWords(gpu, mesh.triangles);
  using colors = mesh.colors && (await uploadWords(gpu, mesh.colors));
  const { texturing } = mesh;
  using places = texturing && (await uploadWords(gpu, texturing.places));
  using texels = texturing && (await uploadWords(gpu, (await import('./textures')).packedTextures(texturing.textures)));
  using vertices = await loadPoints(gpu, pointsFromArray(mesh.positions, name), options);
  const looks = vertexColorsOf(mesh);
  const meanColor = looks ? meanOf(looks) : 0;
  return new GpuMesh({ name, ...measures, meanColor, closure }, { vertices, triangles, colors, places, texels });
}

/** A round size that gives 160 to 400 voxels along the longest side. */
export function defaultMeshVoxelSize(bounds: Box | null): number {
  const longest = bounds ? Math.max(...sidesOf(bounds)) : 0;
  return longest > 0 ? roundSizeUp(longest / DEFAULT_VOXELS_ACROSS) : 1;
}
