import type { Vec3 } from '../../base/vec3';
import { addStep, changeGrid, changeStep, removeStep } from '../../engine/changes';
import type { GridRecipe, Recipe } from '../../engine/recipe';
import { createStep, type Step, type StepName, type StepValues } from '../../engine/steps/step';
import { change } from './changes';
import { activeGridOf } from './store';

export function changeActiveGrid(
  update: (recipe: Recipe, grid: GridRecipe) => Recipe,
  label: string,
  gesture?: string,
) {
  const grid = activeGridOf();
  if (grid) change((recipe) => update(recipe, grid), label, gesture);
}

export function setOnActiveGrid(settings: Partial<GridRecipe>, label: string, gesture?: string): void {
  changeActiveGrid((recipe, { id }) => changeGrid(recipe, id, settings), label, gesture);
}

export const SIZE_GESTURE = 'voxel size';

export function setVoxelSize(voxelSize: Vec3, gesture?: string): void {
  setOnActiveGrid({ resolution: { kind: 'size', voxelSize } }, 'Voxel size', gesture);
}

/** The step that a quick control, such as the padding sliders, stands for. */
export function quickStep(grid: GridRecipe | undefined, op: StepName): Step | undefined {
  return grid?.steps.findLast((step) => step.op === op && step.enabled);
}

export function valuesOf<Name extends StepName>(grid: GridRecipe | undefined, op: Name): StepValues<Name> | undefined {
  return quickStep(grid, op)?.params as StepValues<Name> | undefined;
}

export function setPadding(side: 'min' | 'max', width: number): void {
  changeActiveGrid(
    (recipe, grid) => {
      const step = quickStep(grid, 'pad');
      const params = { min: 0, max: 0, ...valuesOf(grid, 'pad'), [side]: width };
      if (!step) return addStep(recipe, grid.id, createStep('pad', params));
      // Elsewhere in the stack, the step stays to keep its place.
      const isSpent = params.min === 0 && params.max === 0 && step === grid.steps.at(-1);
      return isSpent ? removeStep(recipe, grid.id, step.id) : changeStep(recipe, grid.id, step.id, { params });
    },
    'Padding',
    `pad ${side}`,
  );
}

export function setDual(params: Partial<StepValues<'dual'>> | undefined): void {
  changeActiveGrid((recipe, grid) => {
    const step = quickStep(grid, 'dual');
    if (!step) return params ? addStep(recipe, grid.id, createStep('dual', params)) : recipe;
    return params ? changeStep(recipe, grid.id, step.id, { params }) : removeStep(recipe, grid.id, step.id);
  }, 'Dual');
}
