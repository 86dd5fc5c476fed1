import '../../base/disposable';
import { InputError } from '../../base/errors';
import type { Gpu } from '../../gpu/gpu';
import { isLevelSet } from '../../model/channel';
import type { Grid } from '../../tree/grid';
import type { SurfaceMesh } from './arrays';
import { checkCubes, cubeMesh } from './cubes';
import type { SurfaceOptions } from './levels';
import { checkSmooth, smoothMesh } from './smooth';
import { checkCount, findSurface, type ViewOptions } from './surface';

/** What the simplifier's 32-bit memory holds. */
const MAX_SIMPLIFIED = 12_000_000;

export interface MeshingOptions extends SurfaceOptions {
  /** `auto` is smooth for a level set or a budget of triangles, and otherwise cubes. */
  readonly mesh?: 'auto' | 'smooth' | 'cubes';
  /** The most triangles that a smooth mesh may have. One with more is simplified. */
  readonly triangles?: number | null;
}

/** A mesh that is known to be within the limits, and is not yet built. */
export interface MeshPlan {
  /** Of cubes, before their faces are merged. */
  readonly triangleCount: number;
  readonly vertexCount: number;
  readonly hasNormals: boolean;
  readonly hasColors: boolean;
  /** How many triangles are made on the way. */
  readonly work: number;
  build(): Promise<SurfaceMesh>;
}

export function checkMeshing({ mesh = 'auto', triangles }: MeshingOptions): void {
  if (!['auto', 'smooth', 'cubes'].includes(mesh)) throw new InputError(`A mesh is smooth or cubes, not ${mesh}.`);
  if (triangles === undefined || triangles === null) return;
  if (!(Number.isInteger(triangles) && triangles >= 4))
    throw new InputError(`A closed mesh has a whole number of triangles, 4 or more, not ${triangles}.`);
  if (mesh === 'cubes') throw new InputError('Only a smooth mesh can be simplified, not cubes.');
}

/** One for each grid. They share the budget in proportion to their triangles. What they need goes to `owned`. */
export async function planMeshes(
  gpu: Gpu,
  grids: readonly Grid[],
  options: MeshingOptions & ViewOptions,
  owned: DisposableStack,
): Promise<MeshPlan[]> {
  const { mesh = 'auto' } = options;
  const budget = options.triangles ?? Infinity;
  checkMeshing(options);
  const surfaces = [];
  for (const grid of grids) surfaces.push(owned.use(await findSurface(gpu, grid, options)));
  const total = surfaces.reduce((sum, { triangleCount }) => sum + triangleCount, 0);

  return surfaces.map((surface, index): MeshPlan => {
    const { vertexCount, triangleCount, hasColors, frame } = surface;
    if (mesh === 'cubes' || (mesh === 'auto' && budget === Infinity && !isLevelSet(grids[index].own))) {
      checkCubes(gpu, surface);
      return {
        triangleCount: 2 * vertexCount,
        // Where colours differ, each face has its own corners.
        vertexCount: (hasColors ? 4 : 1) * vertexCount,
        hasNormals: false,
        hasColors,
        work: triangleCount,
        build: () => cubeMesh(gpu, surface, options),
      };
    }
    checkSmooth(gpu, surface);
    const share = Math.min(1, budget / total);
    const kept = total <= budget ? triangleCount : Math.floor((triangleCount * budget) / total);
    if (kept < triangleCount) checkCount(triangleCount, MAX_SIMPLIFIED, 'triangles to simplify');
    return {
      triangleCount: kept,
      vertexCount: Math.ceil(vertexCount * share),
      hasNormals: true,
      hasColors,
      work: triangleCount,
      async build() {
        const whole = await smoothMesh(gpu, surface);
        return kept < triangleCount ? (await import('./simplify')).simplified(whole, kept, frame.step) : whole;
      },
    };
  });
}
