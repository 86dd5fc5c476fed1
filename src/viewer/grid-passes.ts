import fog from '../../shaders/viewer/fog.wgsl';
import outline from '../../shaders/viewer/outline.wgsl';
import paint from '../../shaders/viewer/paint.wgsl';
import surface from '../../shaders/viewer/surface.wgsl';
import { dispose } from '../base/disposable';
import { type Vec3, ZERO } from '../base/vec3';
import type { OwnedBuffer } from '../gpu/buffer';
import type { Gpu } from '../gpu/gpu';
import type { Constants, KernelName } from '../gpu/kernel';
import type { Resources, Shader } from '../gpu/shader';
import { offsetBetween } from '../model/lattice';
import type { Grid } from '../tree/grid';
import type { Coloring } from './coloring';
import { isWorthComparing } from './comparison';
import type { Shot } from './frame';
import { LAYER_COLORS, rgbOf } from './palette';
import { tileIndex } from './tile-index';
import type { SceneGrid } from './types';
import { comparisonUniform, placementUniform } from './uniforms';

/** The constants of shaders/viewer/view.wgsl, surface.wgsl and walk.wgsl. */
export const FIRST_GRID = 3;
const KEEP = { all: { KEEP: 0, BLURS: 1 }, shared: { KEEP: 1, BLURS: 0 }, unshared: { KEEP: 2, BLURS: 0 } };
const LEVELS = { leaf: 3, lower: 7, upper: 12 };

/** The slowest to compile of those that a first picture needs. */
export const MARCHING_KERNELS = ['march', 'castShadows'].map((entry): KernelName => [surface, entry, KEEP.all]);

/** A kernel that runs on every pixel, and what it needs besides the view and the pixels. */
export interface Pass {
  readonly shader: Shader;
  readonly entry: string;
  readonly resources: Resources;
  readonly constants?: Constants;
}

/** A tree's origins are shared by all its handles, so they key what was made from them. */
const tileIndices = new WeakMap<readonly Vec3[], Int32Array>();

/** Works out the passes that draw the grids of a shot, and holds the buffers that they need. */
export class GridPasses implements Disposable {
  private readonly tiles = new Map<Grid, OwnedBuffer>();

  constructor(
    private readonly gpu: Gpu,
    private readonly shot: Shot,
  ) {}

  /** In the order that they must run. */
  all(coloring: Coloring, shadows: boolean): Pass[] {
    const { layers, style } = this.shot.options;
    const { grids } = this.shot.scene;
    const filled = grids.filter(({ grid }) => grid.voxelCount > 0);
    const outlines = filled.flatMap((entry) => this.outline(entry));
    if (!layers.voxels) return outlines;
    if (style === 'volume') return [...filled.map(({ grid }) => this.fog(grid, coloring)), ...outlines];

    const solids = grids.flatMap((entry) => this.solidsOf(entry));
    const marches = solids.map(({ grid, other }, index) => this.march(grid, FIRST_GRID + index, other));
    return [
      ...marches,
      ...solids.map(({ grid, selection }, index) => this.paint(grid, FIRST_GRID + index, coloring, selection)),
      ...(shadows ? marches.map((pass) => ({ ...pass, entry: 'castShadows' })) : []),
      ...grids.flatMap((entry) => this.glass(entry)),
      ...outlines,
    ];
  }

  /** Finds the voxels of `grid`, or only those that `other` has too. */
  march(grid: Grid, layer: number, other?: Grid): Pass {
    const resources = { ...this.walk(grid, layer), ...this.compare(grid, other ?? grid, [0, 0, 0, 0]) };
    return { shader: surface, entry: 'march', resources, constants: other ? KEEP.shared : KEEP.all };
  }

  [Symbol.dispose](): void {
    this.tiles.forEach(dispose);
  }

  private referenceOf({ grid, reference }: SceneGrid): Grid | undefined {
    const isSame = reference?.topology.leaves.allocation === grid.topology.leaves.allocation;
    const { options, lens } = this.shot;
    if (!reference || isSame || !options.layers.changes) return undefined;
    return isWorthComparing([grid.lattice, reference.lattice], lens.info.unitsPerPixel) ? reference : undefined;
  }

  private solidsOf(entry: SceneGrid): { grid: Grid; other?: Grid; selection?: Grid }[] {
    const { grid, selection } = entry;
    const other = this.referenceOf(entry);
    if (grid.voxelCount === 0 || other?.voxelCount === 0) return [];
    const own = { grid, other, selection };
    // Where lattices differ, what both grids hold is bounded by faces of each.
    return other && !offsetBetween(grid.lattice, other.lattice) ? [own, { grid: other, other: grid }] : [own];
  }

  private glass(entry: SceneGrid): Pass[] {
    const reference = this.referenceOf(entry);
    if (!reference) return [];
    const sides = [
      [reference, entry.grid, LAYER_COLORS.removed],
      [entry.grid, reference, LAYER_COLORS.added],
    ] as const;
    return sides
      .filter(([grid]) => grid.voxelCount > 0)
      .map(([grid, other, color]) => ({
        shader: surface,
        entry: 'glaze',
        resources: { ...this.walk(grid), ...this.compare(grid, other, [...rgbOf(color), 0.34]) },
        constants: KEEP.unshared,
      }));
  }

  private paint(grid: Grid, layer: number, coloring: Coloring, selection: Grid | undefined): Pass {
    const offset = selection ? offsetBetween(grid.lattice, selection.lattice) : null;
    const params = {
      hasSelection: offset !== null,
      selectionOffset: offset ?? ZERO,
      selectionColor: rgbOf(LAYER_COLORS.selection),
      cutColor: rgbOf(LAYER_COLORS.cut),
    };
    const colors = coloring.bind(grid, grid.topology.leaves);
    const selected = (selection ?? grid).topology.bind('selected');
    return { shader: paint, entry: 'paint', resources: { ...this.walk(grid, layer), ...colors, ...selected, params } };
  }

  private fog(grid: Grid, coloring: Coloring): Pass {
    const resources = { ...this.walk(grid), ...coloring.bind(grid, grid.topology.leaves), ...coloring.bindFog(grid) };
    return { shader: fog, entry: 'gatherFog', resources };
  }

  private outline({ id, grid }: SceneGrid): Pass[] {
    const { layers, highlight: anywhere } = this.shot.options;
    const highlight = (anywhere?.grid ?? id) === id ? anywhere : null;
    const shown = { leaf: layers.leaves, lower: layers.lowers, upper: layers.uppers };
    const finest = (['leaf', 'lower', 'upper'] as const).find((level) => shown[level] || highlight?.level === level);
    if (!finest) return [];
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
    return [{ shader: outline, entry: 'outlineNodes', resources: { ...this.walk(grid), params } }];
  }

  private compare(grid: Grid, other: Grid, glass: readonly number[]): Resources {
    const comparison = comparisonUniform(grid.lattice, other.lattice, this.shot.lens, glass);
    return { ...other.topology.bind('other'), comparison };
  }

  /** What shaders/viewer/walk.wgsl needs. */
  private walk(grid: Grid, layer = 0): Resources {
    const { topology, lattice } = grid;
    const index = tileIndices.get(topology.upperOrigins) ?? tileIndex(topology.upperOrigins);
    tileIndices.set(topology.upperOrigins, index);
    const tiles = this.tiles.get(grid) ?? this.gpu.holding(index);
    this.tiles.set(grid, tiles);
    const placement = placementUniform(lattice, this.shot.lens, this.shot.options.section, layer);
    return { ...topology.bind('tree'), tiles, grid: placement };
  }
}
