import { dequal } from 'dequal/lite';
import { dispose } from '../base/disposable';
import { type Box, unionOfBoxes } from '../base/vec3';
import { IDENTITY, worldBox } from '../model/placement';
import type { PointCloud } from '../ops/points/cloud';
import type { Grid } from '../tree/grid';
import type { Channel, Layer } from '../tree/layer';
import type { PlacedCloud, Scene, SceneGrid } from './types';

/** The leaf voxels and the active tiles, where there are any. */
export function filledLayers(grid: Grid): Layer[] {
  return grid.layers.filter(({ topology }) => topology.voxelCount > 0);
}

const placedCloud = (given: PointCloud | PlacedCloud): PlacedCloud => ('cloud' in given ? given : { cloud: given });

function sameChannel(a: Channel, b: Channel): boolean {
  return a.name === b.name && a.semantic === b.semantic && a.values.allocation === b.values.allocation;
}

/** Whether they are the very same voxels in the same place, whatever their values. */
export function sameVoxels(a: Grid, b: Grid): boolean {
  const sameTree = (x: Layer, y: Layer) => x.topology.leaves.allocation === y.topology.leaves.allocation;
  return dequal([a.lattice, a.placement], [b.lattice, b.placement]) && samePairs(a.layers, b.layers, sameTree);
}

function sameGrid(a: Grid | undefined, b: Grid | undefined): boolean {
  if (!a || !b) return a === b;
  return sameVoxels(a, b) && samePairs(a.layers, b.layers, (x, y) => samePairs(x.channels, y.channels, sameChannel));
}

function samePairs<T>(a: readonly T[], b: readonly T[], same: (a: T, b: T) => boolean): boolean {
  return a.length === b.length && a.every((item, index) => same(item, b[index]));
}

/** A scene with handles of its own, so that it outlives whatever the caller does with theirs. */
export class HeldScene implements Scene, Disposable {
  readonly grids: readonly SceneGrid[];
  readonly clouds: readonly PlacedCloud[];
  readonly bounds: Box | null;

  constructor({ grids = [], clouds = [] }: Scene) {
    this.grids = grids.map(({ id, grid, reference, selection }) => ({
      id,
      grid: grid.share(),
      reference: reference?.share(),
      selection: selection?.share(),
    }));
    this.clouds = clouds.map(placedCloud).map(({ cloud, placement }) => ({ cloud: cloud.share(), placement }));
    const ofGrids = grids.flatMap(({ grid, reference }) => [grid.worldBounds, reference?.worldBounds ?? null]);
    // Points that were cleaned away, far from the rest, should not decide the framing or the ground.
    this.bounds =
      unionOfBoxes(ofGrids) ??
      unionOfBoxes(
        this.clouds.map(({ cloud: { bounds }, placement }) => bounds && worldBox(placement ?? IDENTITY, bounds)),
      );
  }

  /** Whether `scene` has the same data, through whichever handles. */
  shows({ grids = [], clouds = [] }: Scene): boolean {
    const parts = ['grid', 'reference', 'selection'] as const;
    const [held, given] = [this.clouds, clouds.map(placedCloud)].map((list) =>
      list.flatMap(({ cloud, placement }) => cloud.chunks.map((chunk) => ({ ...chunk, placement }))),
    );
    return (
      samePairs(this.grids, grids, (a, b) => a.id === b.id && parts.every((part) => sameGrid(a[part], b[part]))) &&
      samePairs(
        held,
        given,
        (a, b) =>
          a.positions.allocation === b.positions.allocation && a.records === b.records && a.placement === b.placement,
      )
    );
  }

  [Symbol.dispose](): void {
    for (const { grid, reference, selection } of this.grids) [grid, reference, selection].forEach(dispose);
    for (const { cloud } of this.clouds) dispose(cloud);
  }
}
