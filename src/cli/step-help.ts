import { definitionOf, STEP_NAMES } from '../engine/steps/step';
import { stepUsage } from '../engine/steps/text';

const COLUMN = 36;

export function stepHelp(): string {
  const lines = STEP_NAMES.map((op) => {
    const usage = `  ${stepUsage(op)}  `;
    return (
      (usage.length > COLUMN ? `${usage.trimEnd()}\n${' '.repeat(COLUMN)}` : usage.padEnd(COLUMN)) +
      definitionOf(op).help
    );
  });
  return `
Steps:
${lines.join('\n')}
  MIN, MAX and FACTOR may each be three numbers, one for each axis.

Examples:
  voxleaf build scan.laz --voxel-size 0.05 --op pad:-1,1 --op dual -o corners.nvdb
  voxleaf build scan.laz --op drop-classes:7,18 --op remove-islands:50 -o scan.vdb
  voxleaf build part.stl --type sdf -o part.nvdb`;
}
