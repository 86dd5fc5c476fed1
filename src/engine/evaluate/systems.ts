import '../../base/disposable';
import { requireOneSystem, type SystemOwner } from '../../model/coordinate-system';
import type { GridRecipe, Recipe } from '../recipe';
import type { InputContext } from './inputs';
import type { StepPlans } from './step-plan';

/** The grid's own sources, and those of the grids that its steps use, however indirectly. */
function sourceIdsOf(recipe: Recipe, grid: GridRecipe, plans: StepPlans): Set<string> {
  const grids = new Set([grid]);
  for (const each of grids) {
    const { operands } = plans.of(each);
    if (operands.length > 0) for (const other of recipe.grids) if (operands.includes(other.id)) grids.add(other);
  }
  return new Set([...grids].flatMap(({ inputs }) => inputs.map(({ source }) => source)));
}

/** Loads a grid's inputs, unless they mix coordinate systems. Points tell theirs before they are loaded, and volumes after. */
export async function inOneSystem<Inputs extends Disposable>(
  { store, sources, files, plans }: InputContext & { readonly plans: StepPlans },
  recipe: Recipe,
  grid: GridRecipe,
  load: () => Promise<Inputs>,
): Promise<Inputs> {
  const used = grid.joinSystems === false ? [...sourceIdsOf(recipe, grid, plans)] : [];
  if (used.length < 2) return load();
  async function check(): Promise<void> {
    const owners: SystemOwner[] = [];
    for (const source of used.flatMap((id) => sources.get(id) ?? [])) {
      const known = (await store.opened(store.bind(source, files)))?.points?.info ?? store.summary(source);
      owners.push({ name: source.name, crs: known?.crs });
    }
    requireOneSystem(owners, grid);
  }
  await check();
  using owned = new DisposableStack();
  const inputs = owned.use(await load());
  await check();
  owned.move();
  return inputs;
}
