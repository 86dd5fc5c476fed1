import '../../base/disposable';
import { lazyModule } from '../../base/lazy';
import type { Gpu } from '../../gpu/gpu';
import { isLevelSet } from '../../model/channel';
import { Grid } from '../../tree/grid';
import type * as operations from './operations';

export type Operation<Given extends unknown[]> = (gpu: Gpu, ...given: Given) => Promise<Grid>;

/** What an operation does where a level set is among its grids. It is handed what it does to any other grids. */
export type ForLevelSets<Given extends unknown[]> = (ofVoxels: Operation<Given>) => Operation<Given>;

const loadOperations = lazyModule(() => import('./operations'));

function hasLevelSet(given: unknown): boolean {
  return given instanceof Grid ? isLevelSet(given.own) : Array.isArray(given) && given.some(hasLevelSet);
}

/**
 * An operation on voxels that treats a level set as the solid that it stands for, and so keeps it one.
 * @param choose Picks that side of it from code that is fetched with the first level set.
 */
export function orLevelSet<Given extends unknown[]>(
  choose: (all: typeof operations) => NoInfer<ForLevelSets<Given>>,
  ofVoxels: Operation<Given>,
): Operation<Given> {
  return async (gpu, ...given) => {
    if (!given.some(hasLevelSet)) return await ofVoxels(gpu, ...given);
    using stack = new DisposableStack();
    const held = (each: unknown): unknown =>
      each instanceof Grid ? stack.use(each.share()) : Array.isArray(each) ? each.map(held) : each;
    const shared = given.map(held) as Given;
    return await choose(await loadOperations())(ofVoxels)(gpu, ...shared);
  };
}
