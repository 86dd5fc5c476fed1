import lighting, { CELL_SAMPLES } from '../../shaders/viewer/fog-light.wgsl';
import fog from '../../shaders/viewer/fog.wgsl';
import { type Box, product, vec3 } from '../base/vec3';
import { isLevelSet } from '../model/channel';
import { type Coloring, fieldOf, lineThrough } from './coloring';
import { bindValues } from './fields';
import type { Frame } from './frame';
import { chooseDensity, type Source, titleOf } from './looks';
import { filledLayers } from './scene';
import type { SceneGrid } from './types';
import { viewUniform, voxelWidths } from './uniforms';
import type { Pass, Walks } from './walks';

/** The optical depth of a typical ray through any grid, so that every fog opens neither faint nor solid. */
const TYPICAL_DEPTH = 2.4;
const CELLS_PER_PIXEL = 1 / 3;
const MAX_CELLS_ACROSS = 512;

/** The slope and offset from values to densities, whose mean is 1. A range that the user set empties what is below it. */
function densityLine(source: Source | undefined, coloring: Coloring, range: readonly number[] | null) {
  const survey = source && coloring.surveyOf(source);
  if (!survey) return [0, 1];
  // A distance field is dense where it is low.
  const isDistance = isLevelSet(source.schema) || source.schema.semantic === 'unsignedDistance';
  if (range) return lineThrough(range[Number(isDistance)], (range[0] + range[1]) / 2) ?? [0, 1];
  return lineThrough(isDistance ? survey.high : Math.min(survey.low, 0), survey.mean) ?? [0, 1];
}

/** `Medium` of shaders/viewer/medium.wgsl, short of the density. */
function mediumOf({ grid }: SceneGrid, { min, max }: Box, { options, lens, quality }: Frame) {
  const sides = vec3((axis) => max[axis] - min[axis] + 1);
  const fitting = Math.cbrt(product(sides) / (quality.width * quality.height * CELLS_PER_PIXEL));
  const cellWidth = Math.max(fitting, 1, Math.max(...sides) / MAX_CELLS_ACROSS);
  const thickness = Math.max(grid.voxelCount / (product(sides) / Math.min(...sides)), 2);
  const voxelsPerUnit = lens.camera.distance / Math.cbrt(product(voxelWidths(grid)));
  return {
    corner: min,
    cellWidth,
    cells: vec3((axis) => Math.ceil(sides[axis] / cellWidth)),
    extinction: (TYPICAL_DEPTH * options.density * voxelsPerUnit) / thickness,
    hasTiles: grid.tiles.length > 0,
  };
}

/** Records the lighting of a grid's fog, and gives the passes that draw it and its shadow. */
export function fogPasses(walks: Walks, frame: Frame, entry: SceneGrid, coloring: Coloring) {
  const { gpu, owned } = walks;
  const { grid } = entry;
  const { lens, options, quality } = frame;
  if (!grid.bounds) return { shades: [], gathers: [] };
  const look = coloring.lookOf(entry);
  const source = chooseDensity(grid.channels, look);
  const isRanged = source && look.source && titleOf(source) === titleOf(look.source);
  const density = densityLine(source, coloring, isRanged ? options.range : null);
  const medium = { ...mediumOf(entry, grid.bounds, frame), density };
  const cells = product(medium.cells);
  const matterCells = owned.use(gpu.zeroed(cells * 8));
  const shadowCells = owned.use(gpu.allocate(cells * 8));

  // The coarsest tiles are the most even, which is how each layer takes those before it.
  const layers = filledLayers(grid)
    .toSorted((a, b) => b.span - a.span)
    .map((layer) => ({
      ...walks.bind(grid, layer),
      ...bindValues('density', fieldOf(layer, source), layer.topology.leaves),
      ...coloring.bindLayer(entry, layer),
      medium,
    }));
  for (const resources of layers)
    gpu.forEach(
      lighting,
      'gatherMatter',
      { count: cells, steps: CELL_SAMPLES },
      { ...resources, results: matterCells },
    );
  const view = viewUniform(lens, quality.width, quality.height, quality.sample);
  const lit = { ...layers[0], matterCells };
  gpu.forEach(lighting, 'lightCells', { count: cells, steps: 32 }, { ...lit, view, results: shadowCells });

  const shades: Pass[] = [{ shader: lighting, entry: 'castShade', resources: lit }];
  const gathers = layers.map((each): Pass => ({
    shader: fog,
    entry: 'gatherFog',
    resources: { ...each, shadowCells },
  }));
  return { shades, gathers };
}
