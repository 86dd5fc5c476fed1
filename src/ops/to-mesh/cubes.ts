import vertexShader from '../../../shaders/ops/to-mesh/vertices.wgsl';
import { gathered } from '../../base/gathered';
import { pause } from '../../base/pause';
import type { Gpu } from '../../gpu/gpu';
import { withFaceColors } from '../../model/split-vertices';
import type { Affine } from '../../model/placement';
import type { Cancellable } from '../../tree/source';
import type { SurfaceMesh } from './arrays';
import { cubeTriangles } from './cube-triangles';
import { checkPrecision } from './frame';
import { madeManifold } from './manifold';
import { rectanglesOf } from './rectangles';
import { checkCount, type Surface } from './surface';

/** The host's largest array then stays under 1 GiB. */
const MAX_FACES = 44_000_000;
const FACES_PER_READ = 2 ** 22;

export function checkCubes({ frame, vertexCount }: Surface): void {
  checkPrecision(frame);
  checkCount(vertexCount, MAX_FACES, 'voxel faces');
}

async function readFaces(gpu: Gpu, surface: Surface): Promise<Int32Array> {
  const all = new Int32Array(4 * surface.vertexCount);
  for (let first = 0; first < surface.vertexCount; first += FACES_PER_READ) {
    const { work, resources } = surface.vertices(first, Math.min(FACES_PER_READ, surface.vertexCount - first));
    using faces = gpu.allocate(work.count * 16);
    gpu.forEach(vertexShader, 'writeFaces', work, { ...resources, faces });
    all.set(new Int32Array(await gpu.read(faces)), 4 * first);
  }
  return all;
}

function placed(corners: Int32Array, { matrix, translation }: Affine): Float32Array {
  const positions = new Float32Array((3 * corners.length) / 4);
  for (let at = 0, to = 0; at < corners.length; at += 4) {
    const x = corners[at] / 8 - 0.5;
    const y = corners[at + 1] - 0.5;
    const z = corners[at + 2] - 0.5;
    for (let row = 0; row < 3; row++)
      positions[to++] = matrix[3 * row] * x + matrix[3 * row + 1] * y + matrix[3 * row + 2] * z + translation[row];
  }
  return positions;
}

/** The outer faces of the voxels, merged where they are coplanar and of one colour. */
export async function cubeMesh(gpu: Gpu, surface: Surface, { signal }: Cancellable): Promise<SurfaceMesh> {
  checkCubes(surface);
  const { affine, step, uniform } = surface.frame;
  const faces = await readFaces(gpu, surface);
  const rectangles = rectanglesOf(faces);
  await pause(signal);
  const cut = cubeTriangles(faces, rectangles, uniform.isMirrored);
  await pause(signal);
  const { positions, triangles, kept } = madeManifold(placed(cut.corners, affine), cut.triangles, step);
  if (!surface.hasColors) return { positions, triangles };
  const { sources, colors } = withFaceColors(triangles, positions.length / 3, gathered(cut.colors, kept, 1));
  return { positions: gathered(positions, sources, 3), triangles, colors };
}
