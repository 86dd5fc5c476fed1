import outline, { LEAF_LEVEL, LOWER_LEVEL, UPPER_LEVEL } from '../../shaders/viewer/outline.wgsl';
import type { Coloring } from './coloring';
import { fogPasses } from './fog';
import type { Frame } from './frame';
import { styleOf } from './looks';
import { LAYER_COLORS, rgbOf } from './palette';
import { glassPasses, marchPass, paintPass, solidsOf, tintPasses } from './solids';
import type { SceneGrid } from './types';
import type { Pass, Walks } from './walks';

const LEVELS = { leaf: LEAF_LEVEL, lower: LOWER_LEVEL, upper: UPPER_LEVEL };

function outlinePasses(walks: Walks, { id, grid }: SceneGrid): Pass[] {
  const { layers, highlight: anywhere } = walks.shot.options;
  const highlight = (anywhere?.grid ?? id) === id ? anywhere : null;
  const shown = { leaf: layers.leaves, lower: layers.lowers, upper: layers.uppers };
  const finest = (['leaf', 'lower', 'upper'] as const).find((level) => shown[level] || highlight?.level === level);
  if (!finest || grid.topology.voxelCount === 0) return [];
  const params = {
    colors: (['leaves', 'lowers', 'uppers'] as const).map((layer) => [
      ...rgbOf(LAYER_COLORS[layer]),
      layers[layer] ? 0.85 : 0,
    ]),
    finest: LEVELS[finest],
    fill: layers.voxels || layers.points ? 0.015 : 0.75,
    highlightColor: rgbOf(LAYER_COLORS.highlight),
    highlightLevel: highlight ? LEVELS[highlight.level] : 0,
    highlightFirst: highlight?.first ?? 0,
    highlightCount: highlight?.count ?? 2 ** 31,
  };
  return [{ shader: outline, entry: 'outlineNodes', resources: { ...walks.bind(grid, grid.layers[0]), params } }];
}

/** The passes that draw the grids of a frame, in the order that they must run. */
export function gridPasses(walks: Walks, frame: Frame, coloring: Coloring): Pass[] {
  const { scene, options, quality } = frame;
  const shown = options.layers.voxels ? scene.grids : [];
  const opaque = shown.filter((entry) => styleOf(entry, options) !== 'fog');
  const fogs = shown
    .filter((entry) => !opaque.includes(entry))
    .map((entry) => fogPasses(walks, frame, entry, coloring));
  const solids = solidsOf(opaque, frame);
  const marches = solids.map((solid) => marchPass(walks, solid));
  const shadows = [
    ...marches.map((pass) => ({ ...pass, entry: 'castShadows' })),
    ...fogs.flatMap(({ shades }) => shades),
  ];
  return [
    ...marches,
    ...solids.map((solid) => paintPass(walks, solid, coloring)),
    ...opaque.flatMap((entry) => tintPasses(entry, solids)),
    ...(quality.shadows && options.shadows ? shadows : []),
    ...fogs.flatMap(({ gathers }) => gathers),
    ...opaque.flatMap((entry) => glassPasses(walks, entry)),
    ...scene.grids.flatMap((entry) => outlinePasses(walks, entry)),
  ];
}
