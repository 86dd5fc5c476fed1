import levelSet from '../../shaders/viewer/level-set.wgsl';
import paint from '../../shaders/viewer/paint.wgsl';
import surface, { ALL, FIRST_GRID, SHARED, UNSHARED } from '../../shaders/viewer/surface.wgsl';
import tint from '../../shaders/viewer/tint.wgsl';
import type { KernelName } from '../gpu/kernel';
import { offsetBetween } from '../model/lattice';
import type { Grid } from '../tree/grid';
import type { Layer } from '../tree/layer';
import type { Coloring } from './coloring';
import { referenceOf } from './comparison';
import type { Shot } from './frame';
import { styleOf } from './looks';
import { LAYER_COLORS, rgbOf } from './palette';
import { filledLayers } from './scene';
import { pointCount } from './splats';
import type { SceneGrid } from './types';
import { coincidingOffset, comparisonUniform, voxelWidths } from './uniforms';
import type { Pass, Walks } from './walks';

const KEEP = {
  all: { KEEP: ALL, BLURS: 1 },
  shared: { KEEP: SHARED, BLURS: 0 },
  unshared: { KEEP: UNSHARED, BLURS: 0 },
};
/** Under added and removed voxels, and under points, which would otherwise have much the same colours. */
const DIMMING = 0.85;

/** What a first picture of voxels needs. */
export const SOLID_KERNELS: readonly KernelName[] = [
  [surface, 'march', KEEP.all],
  [surface, 'castShadows', KEEP.all],
  [paint, 'paint', {}],
];

/** A layer of a grid, drawn opaque. */
export interface Solid {
  readonly entry: SceneGrid;
  readonly layer: Layer;
  /** In the tags of its pixels. */
  readonly number: number;
  readonly isSmooth: boolean;
  /** Only the voxels that this grid has too are drawn. */
  readonly other?: Grid;
}

/** Of these grids, in which fog counts as voxels. Those of one grid have consecutive numbers. */
export function solidsOf(entries: readonly SceneGrid[], shot: Shot): Solid[] {
  const layersOf = (entry: SceneGrid, other?: Grid) => {
    const isSmooth = styleOf(entry, shot.options) === 'surface';
    // The active tiles of a level set lie away from its surface.
    const layers = filledLayers(entry.grid).filter(({ span }) => !isSmooth || span === 1);
    return layers.map((layer) => ({ entry, layer, isSmooth, other }));
  };
  const solids = entries.flatMap((entry) => {
    const other = referenceOf(entry, shot);
    if (other?.voxelCount === 0) return [];
    // Where lattices differ, what both grids hold is bounded by faces of each.
    const hasOwnFaces = other && !coincidingOffset(entry.grid, other);
    return [...layersOf(entry, other), ...(hasOwnFaces ? layersOf({ id: entry.id, grid: other }, entry.grid) : [])];
  });
  return solids.map((solid, index) => ({ ...solid, number: FIRST_GRID + index }));
}

function comparing({ shot }: Walks, grid: Grid, other: Grid, glass: readonly number[] = [0, 0, 0, 0]) {
  return { ...other.topology.bind('other'), comparison: comparisonUniform(grid, other, shot.lens, glass) };
}

/** Finds the pixels that show a solid. Its entry `castShadows` takes the same resources. */
export function marchPass(walks: Walks, { entry: { grid }, layer, number, isSmooth, other }: Solid): Pass {
  const walk = walks.bind(grid, layer, number);
  if (isSmooth && grid.own) {
    const diagonal = Math.hypot(...voxelWidths(grid));
    // The band's own width also covers distances that are not in world units.
    const reach = Math.min(Math.max(0.75 * diagonal, Math.abs(grid.own.background[0]) / 2 || 0), 1e4 * diagonal);
    return { shader: levelSet, entry: 'march', resources: { ...walk, distances: grid.own.values, params: { reach } } };
  }
  const resources = { ...walk, ...comparing(walks, grid, other ?? grid) };
  return { shader: surface, entry: 'march', resources, constants: other ? KEEP.shared : KEEP.all };
}

export function paintPass(walks: Walks, { entry, layer, number, other }: Solid, coloring: Coloring): Pass {
  const params = { cutColor: rgbOf(LAYER_COLORS.cut), dimming: other || pointCount(walks.shot) > 0 ? DIMMING : 0 };
  const resources = { ...walks.bind(entry.grid, layer, number), ...coloring.bindLayer(entry, layer), params };
  return { shader: paint, entry: 'paint', resources };
}

export function tintPasses(entry: SceneGrid, solids: readonly Solid[]): Pass[] {
  const { grid, selection } = entry;
  const own = solids.filter((solid) => solid.entry === entry);
  const offset = selection && offsetBetween(grid.lattice, selection.lattice);
  if (!offset || own.length === 0) return [];
  const common = { offset, color: rgbOf(LAYER_COLORS.selection), firstLayer: own[0].number, layers: own.length };
  return filledLayers(selection).map(({ topology, span }) => ({
    shader: tint,
    entry: 'tint',
    resources: { ...topology.bind('selected'), params: { ...common, spanBits: Math.log2(span) } },
  }));
}

/** The voxels that a grid has gained and lost. */
export function glassPasses(walks: Walks, entry: SceneGrid): Pass[] {
  const reference = referenceOf(entry, walks.shot);
  if (!reference) return [];
  const sides = [
    [reference, entry.grid, LAYER_COLORS.removed],
    [entry.grid, reference, LAYER_COLORS.added],
  ] as const;
  return sides.flatMap(([grid, other, color]) =>
    filledLayers(grid).map((layer) => ({
      shader: surface,
      entry: 'glaze',
      resources: { ...walks.bind(grid, layer), ...comparing(walks, grid, other, [...rgbOf(color), 0.42]) },
      constants: KEEP.unshared,
    })),
  );
}
