import { MeshoptSimplifier } from 'meshoptimizer/simplifier';
import { InputError } from '../../base/errors';
import { formatCount } from '../../base/format';
import { gathered } from '../../base/gathered';
import type { SurfaceMesh } from './arrays';
import { madeManifold } from './manifold';

/** The simplifier's error is a share of the mesh's extent, so this sets no bound. */
const ANY_ERROR = 1e3;
/** What a change from none of a primary colour to all of it costs, beside a move by the mesh's extent. */
const COLOR_WEIGHTS = [0.5, 0.5, 0.5];

function collapsed({ positions, triangles, colors }: SurfaceMesh, budget: number): Uint32Array {
  if (!colors) return MeshoptSimplifier.simplify(triangles, positions, 3, 3 * budget, ANY_ERROR)[0];
  const rgb = new Float32Array(3 * colors.length);
  for (let at = 0; at < rgb.length; at++) rgb[at] = ((colors[Math.floor(at / 3)] >> (8 * (at % 3))) & 255) / 255;
  const { simplifyWithAttributes } = MeshoptSimplifier;
  return simplifyWithAttributes(triangles, positions, 3, rgb, 3, COLOR_WEIGHTS, null, 3 * budget, ANY_ERROR)[0];
}

/**
 * At most `budget` triangles. The simplifier keeps a surface closed, but pinches thin parts together, so those are
 * parted again.
 */
export async function simplified(mesh: SurfaceMesh, budget: number, step: number): Promise<SurfaceMesh> {
  await MeshoptSimplifier.ready;
  while (mesh.triangles.length > 3 * budget) {
    const { positions, triangles, sources } = madeManifold(mesh.positions, collapsed(mesh, budget), step);
    if (triangles.length === mesh.triangles.length || triangles.length === 0) {
      const cause = `This surface cannot stay closed with ${formatCount(budget)} triangles.`;
      throw new InputError(`${cause} Allow more, or use larger voxels.`);
    }
    const normals = mesh.normals && gathered(mesh.normals, sources, 3);
    mesh = { positions, triangles, normals, colors: mesh.colors && gathered(mesh.colors, sources, 1) };
  }
  return mesh;
}
