import { changeGrid } from '../../engine/changes';
import type { Step } from '../../engine/steps/step';
import { changeActiveGrid } from '../state/grid-changes';

/** A row of the stack: one step, or a run of edits however long. */
export type Block = readonly Step[];

export function blocksOf(steps: readonly Step[]): Block[] {
  const blocks: Step[][] = [];
  for (const step of steps) {
    const last = blocks.at(-1);
    if (step.op === 'edit' && last?.[0].op === 'edit') last.push(step);
    else blocks.push([step]);
  }
  return blocks;
}

function changeSteps(update: (steps: readonly Step[]) => readonly Step[], label: string): void {
  changeActiveGrid((recipe, { id, steps }) => changeGrid(recipe, id, { steps: update(steps) }), label);
}

export function switchBlock(block: Block, enabled: boolean): void {
  const members = new Set(block);
  const label = enabled ? 'Switch step on' : 'Switch step off';
  changeSteps((steps) => steps.map((step) => (members.has(step) ? { ...step, enabled } : step)), label);
}

export function removeBlock(block: Block): void {
  const members = new Set(block);
  changeSteps((steps) => steps.filter((step) => !members.has(step)), 'Delete step');
}

export function moveBlock(from: number, to: number): void {
  if (from === to) return;
  changeSteps((steps) => {
    const blocks = blocksOf(steps);
    return blocks.toSpliced(from, 1).toSpliced(to, 0, blocks[from]).flat();
  }, 'Move step');
}
