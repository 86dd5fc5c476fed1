import '../../base/disposable';
import { InputError } from '../../base/errors';
import { lazy } from '../../base/lazy';
import { areEqual, type Vec3 } from '../../base/vec3';
import type { Gpu } from '../../gpu/gpu';
import { createLattice, type Lattice } from '../../model/lattice';
import type { ReadOptions } from '../../model/points';
import type { GpuMesh } from '../../ops/mesh/load';
import type { PointContext } from '../../ops/mode';
import { linesUp } from '../../ops/operand';
import { type PointChannel, pointChannelsOf } from '../../ops/point-channels/from-points';
import { Grid } from '../../tree/grid';
import { Topology } from '../../tree/topology';
import type { GridRecipe } from '../recipe';
import { modeOf } from '../registry/modes';
import type { Stage, StageResult } from './chain';
import type { FieldInputs } from './fields';
import { addPointChannels, buildPoints } from './point-stages';

export interface BaseBuild extends Pick<PointContext, 'batched'> {
  readonly gpu: Gpu;
  readonly recipe: GridRecipe;
  readonly inputs: FieldInputs;
  readonly reading: ReadOptions;
}

/** A solid of the usual size is then 40 voxels wide. */
const EMPTY_VOXEL_SIZE = 0.05;

/** Whether a grid from a file has whatever size and origin the recipe asks for. */
function suits({ resolution, origin }: GridRecipe, lattice: Lattice): boolean {
  const hasSize =
    resolution.kind === 'size' ? areEqual(resolution.voxelSize, lattice.voxelSize) : resolution.kind === 'auto';
  return hasSize && (origin === null || areEqual(origin, lattice.origin));
}

/** An origin that was given must not shift, although a file's own may. */
function latticeKept({ origin }: GridRecipe, { lattice }: Grid): Lattice {
  return origin ? { ...lattice, pinned: true } : lattice;
}

function latticeAskedFor({ resolution, origin }: GridRecipe, automaticSize: number | Vec3): Lattice {
  if (resolution.kind === 'density')
    throw new InputError('Only points have a density to search for. Give a voxel size.');
  return createLattice(resolution.kind === 'size' ? resolution.voxelSize : automaticSize, origin ?? undefined);
}

const defaultMeshVoxelSize = lazy(async () => (await import('../../ops/mesh/load')).defaultMeshVoxelSize);

async function buildMesh(build: BaseBuild, mesh: GpuMesh, given?: Lattice): Promise<Grid> {
  const { gpu, recipe, reading } = build;
  const { fromMesh, label } = modeOf(recipe);
  if (!fromMesh) throw new InputError(`A mesh cannot be built as ${label.toLowerCase()}.`);
  return fromMesh(
    { gpu, settings: recipe, reading },
    mesh,
    given ?? latticeAskedFor(recipe, await defaultMeshVoxelSize(mesh.bounds)),
  );
}

function latticeOfFiles({ recipe, inputs }: BaseBuild): Lattice | undefined {
  const grid = inputs.grids.find(({ lattice }) => suits(recipe, lattice));
  return grid && latticeKept(recipe, grid);
}

/** Where the mode makes distances, an empty level set, so that brushes sculpt a surface. */
async function emptyGrid({ gpu, recipe }: BaseBuild): Promise<Grid> {
  const lattice = latticeAskedFor(recipe, EMPTY_VOXEL_SIZE);
  if (modeOf(recipe).uses?.includes('band'))
    return (await import('../../ops/level-set/band')).emptyLevelSet(gpu, { lattice }, recipe.band);
  using topology = Topology.empty(gpu);
  return new Grid({ topology, lattice });
}

/** Adds the meshes and the grids from files to the grid of the points, if there is one. */
async function joinOthers(build: BaseBuild, ofPoints: Grid | undefined): Promise<StageResult> {
  const { gpu, recipe, inputs, reading } = build;
  using stack = new DisposableStack();
  const parts = ofPoints ? [ofPoints] : [];
  const lattice = () => parts.at(0)?.lattice ?? latticeOfFiles(build);
  const notices = new Set<string>();
  if (inputs.mesh) parts.push(stack.use(await buildMesh(build, inputs.mesh, lattice())));
  for (const grid of inputs.grids) {
    const { voxelSize, origin } = grid.lattice;
    const isAsAsked = suits(recipe, grid.lattice);
    if (isAsAsked) parts.push(stack.use(grid.with({ lattice: latticeKept(recipe, grid) })));
    else {
      const { resample } = await import('../../ops/resample/resample');
      parts.push(stack.use(await resample(gpu, grid, lattice() ?? latticeAskedFor(recipe, voxelSize), reading)));
    }
    // A union resamples what does not line up with its first grid.
    if (!isAsAsked || !linesUp(grid, parts[0]))
      notices.add(`A grid with voxel size ${voxelSize.join(',')} and origin ${origin.join(',')} was resampled.`);
  }
  if (parts.length === 0) return { grid: await emptyGrid(build) };
  if (parts.length === 1) return { grid: parts[0].share(), notices: [...notices] };
  const { joinVolumes } = await import('../../formats/volume/join');
  return { grid: await joinVolumes(gpu, parts, reading), notices: [...notices] };
}

export function availableChannels({ points }: FieldInputs): PointChannel[] {
  return points ? pointChannelsOf(points.sources.map(({ info }) => info)) : [];
}

/** What makes a grid before its steps. Channels are a stage of their own, so that they can be added later. */
export function baseStages(build: BaseBuild, channels: readonly PointChannel[]): Stage<Grid | undefined>[] {
  const { points, mesh, grids, version } = build.inputs;
  const { resolution, origin, mode, band, radius, gap } = build.recipe;
  const key = JSON.stringify([version, resolution, origin, mode, band, radius, gap]);
  const others: Stage<Grid | undefined> = { key, run: (ofPoints) => joinOthers(build, ofPoints) };
  if (!points) return [others];
  const ofPoints = () => buildPoints({ ...build, points }, latticeOfFiles(build));
  const withChannels = async (grid: Grid | undefined) => {
    using voxels = grid?.share() ?? (await ofPoints()).grid;
    return { grid: await addPointChannels({ ...build, points }, voxels, channels) };
  };
  return [
    { key, run: ofPoints },
    ...(channels.length > 0 ? [{ key: channels.join(), run: withChannels }] : []),
    ...(mesh || grids.length > 0 ? [others] : []),
  ];
}
