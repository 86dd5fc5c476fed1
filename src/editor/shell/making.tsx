import { Box, Circle, Cylinder, File, Torus } from 'lucide-react';
import { extentOf, toVec3, vec3, type Vec3, ZERO } from '../../base/vec3';
import { createGrid, EMPTY_RECIPE, type GridRecipe } from '../../engine/recipe';
import { createStep, definitionOf, type Step } from '../../engine/steps/step';
import { roundSizeUp } from '../../model/lattice';
import { MenuGroup, MenuItem } from '../controls/menu';
import { useConnection } from '../state/connection';
import { replaceProject } from '../session/opening';
import { change } from '../state/changes';
import { activeSummaryOf, chooseGrid, useEditor } from '../state/store';

const VOXEL_SIZE = 0.05;
/** The radius of a new solid lies between so many voxels. */
const [LEAST_RADIUS, MOST_RADIUS] = [20, 100];

const SOLIDS = [
  { op: 'sphere', icon: Circle, step: (radius, centre) => createStep('sphere', { radius, centre }) },
  { op: 'box', icon: Box, step: (radius, centre) => createStep('box', { size: toVec3(2 * radius), centre }) },
  {
    op: 'cylinder',
    icon: Cylinder,
    step: (radius, centre) => createStep('cylinder', { radius, height: 2 * radius, centre }),
  },
  { op: 'torus', icon: Torus, step: (radius, centre) => createStep('torus', { radius, tube: 0.4 * radius, centre }) },
] as const satisfies readonly { op: string; icon: unknown; step(radius: number, centre: Vec3): Step }[];

function emptyGrid(size: number, parts: Partial<GridRecipe> = {}): GridRecipe {
  return createGrid({ inputs: [], resolution: { kind: 'size', voxelSize: toVec3(size) }, ...parts });
}

function startEmpty(): void {
  const grid = emptyGrid(VOXEL_SIZE);
  replaceProject({ ...EMPTY_RECIPE, grids: [grid] }, 'New');
  chooseGrid(grid.id);
  const reach = 1.5 * LEAST_RADIUS * VOXEL_SIZE;
  useConnection.getState().viewport?.frame({ min: toVec3(-reach), max: toVec3(reach) });
}

/** As a grid of its own, in the middle of the current one and with its voxels. It replaces grids that are still blank. */
function addSolid({ op, step }: (typeof SOLIDS)[number]): void {
  const { lattice, worldBounds: bounds } = activeSummaryOf(useEditor.getState())?.result ?? {};
  const size = lattice ? Math.min(...lattice.voxelSize) : VOXEL_SIZE;
  const radius = Math.min(
    Math.max(roundSizeUp(bounds ? extentOf(bounds) / 8 : size), LEAST_RADIUS * size),
    MOST_RADIUS * size,
  );
  const centre = bounds ? vec3((axis) => Number(((bounds.min[axis] + bounds.max[axis]) / 2).toPrecision(12))) : ZERO;
  const grid = emptyGrid(size, { name: op, steps: [step(radius, centre)] });
  const isUsed = ({ inputs, steps }: GridRecipe) => inputs.length + steps.length > 0;
  change((recipe) => ({ ...recipe, grids: [...recipe.grids.filter(isUsed), grid] }), definitionOf(op).label);
  chooseGrid(grid.id);
}

export function NewProject() {
  return <MenuItem icon={File} label="New" onSelect={startEmpty} />;
}

export function Solids() {
  return (
    <MenuGroup label="Add a solid">
      {SOLIDS.map((solid) => (
        <MenuItem
          key={solid.op}
          icon={solid.icon}
          label={definitionOf(solid.op).label}
          onSelect={() => addSolid(solid)}
        />
      ))}
    </MenuGroup>
  );
}
