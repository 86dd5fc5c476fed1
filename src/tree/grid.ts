import '../base/disposable';
import { areEqual, type Box, unionOfBoxes, vec3, type Vec3 } from '../base/vec3';
import type { Gpu } from '../gpu/gpu';
import { isColor } from '../model/channel';
import { changedLattice, type Lattice, shiftFor, worldBounds } from '../model/lattice';
import type { Metadata } from '../model/metadata';
import { type Affine, worldBox } from '../model/placement';
import { boundsOf, type Channel, disposeLayer, type Layer, shareChannels, shareLayers, voxelCountOf } from './layer';
import type { Cancellable } from './source';
import { movedLayer } from './tiles/layers';
import type { Topology } from './topology';

export type { Channel };

/** No two of a grid's layers cover the same voxel. A voxel that none covers has each channel's background. */
export interface GridParts {
  /** The active voxels that lie in leaves. */
  readonly topology: Topology;
  readonly lattice: Lattice;
  /** Of those voxels. */
  readonly channels?: readonly Channel[];
  /** The active tiles: at most one layer of each span, with every one of the grid's channels. */
  readonly tiles?: readonly Layer[];
  /**
   * The inactive voxels and tiles that hold the negated background, in layers without channels. Where a level set does
   * not list them, they are all that its band encloses.
   */
  readonly inside?: readonly Layer[];
  /** The inactive voxels and tiles that hold any other value, in layers with the grid's own channel. */
  readonly inactive?: readonly Layer[];
  /** From the lattice's positions to the world's, where the two differ. */
  readonly placement?: Affine;
  /** What a file said about the grid. */
  readonly metadata?: Metadata;
}

/** The parts of a grid whose active voxels and tiles these are. The voxels come first. */
export function partsOf([{ topology, channels }, ...tiles]: readonly Layer[]): Required<
  Pick<GridParts, 'topology' | 'channels' | 'tiles'>
> {
  return { topology, channels, tiles };
}

const NONE = [] as const;

/** Other layers follow a grid's list of channels, so that leaving one out or changing its schema is said once. */
function sharedWith(schemas: readonly Channel[], layers: readonly Layer[] = NONE): readonly Layer[] {
  if (layers.length === 0) return NONE;
  const withSchemas = (layer: Layer) => ({
    ...layer,
    channels: schemas.flatMap((schema) =>
      layer.channels.filter(({ name }) => name === schema.name).map(({ values }) => ({ ...schema, values })),
    ),
  });
  return shareLayers(layers.map(withSchemas));
}

/** A typed field on the GPU, placed in the world. It never changes: operations return new grids. */
export class Grid implements GridParts, Disposable {
  readonly topology: Topology;
  readonly lattice: Lattice;
  readonly channels: readonly Channel[];
  readonly tiles: readonly Layer[];
  readonly inside: readonly Layer[] | undefined;
  readonly inactive: readonly Layer[];
  readonly placement: Affine | undefined;
  readonly metadata: Metadata | undefined;

  /** Takes handles of its own, so the caller still disposes the parts that it made. */
  constructor({ topology, lattice, channels = NONE, tiles, inside, inactive, placement, metadata }: GridParts) {
    const hasValues = channels.some(({ isOwn }) => isOwn);
    this.topology = topology.share();
    this.lattice = lattice;
    this.channels = shareChannels(channels);
    this.tiles = sharedWith(channels, tiles);
    this.inside = hasValues ? inside && shareLayers(inside) : undefined;
    this.inactive = hasValues ? sharedWith(channels, inactive) : NONE;
    this.placement = placement;
    this.metadata = metadata;
  }

  /** Like the constructor, for a new topology: shifts the indices to the data where the lattice asks for that. */
  static async place(gpu: Gpu, parts: GridParts, options: Cancellable = {}): Promise<Grid> {
    const grid = new Grid(parts);
    const shift = shiftFor(grid.lattice, grid.bounds);
    if (areEqual(shift, grid.lattice.shift)) return grid;
    using unshifted = grid;
    return await Grid.shifted(gpu, unshifted, shift, options);
  }

  /** The same voxels in the world, with indices by another `Lattice.shift`. */
  static async shifted(gpu: Gpu, grid: Grid, shift: Vec3, options: Cancellable = {}): Promise<Grid> {
    const { lattice } = grid;
    if (areEqual(shift, lattice.shift)) return grid.share();
    const offset = vec3((axis) => lattice.shift[axis] - shift[axis]);
    using owned = new DisposableStack();
    const work = { gpu, owned, signal: options.signal };
    const held = owned.use(grid.share());
    const moved = async (layers: readonly Layer[]) => {
      const result: Layer[] = [];
      for (const layer of layers) result.push(await movedLayer(work, layer, offset));
      return result;
    };
    return held.with({
      ...partsOf(await moved(held.layers)),
      inside: held.inside && (await moved(held.inside)),
      inactive: await moved(held.inactive),
      lattice: changedLattice(lattice, { shift }),
    });
  }

  /** The active voxels in leaves, then the active tiles. */
  get layers(): Layer[] {
    return [{ span: 1, topology: this.topology, channels: this.channels }, ...this.tiles];
  }

  /** With those in tiles. A channel has a row for each of `topology.voxelCount`. */
  get voxelCount(): number {
    return this.tiles.reduce((total, layer) => total + voxelCountOf(layer), this.topology.voxelCount);
  }

  /** The indices of the active voxels, or null if there are none. */
  get bounds(): Box | null {
    return unionOfBoxes([this.topology.bounds, ...this.tiles.map(boundsOf)]);
  }

  get worldBounds(): Box | null {
    const { bounds, placement } = this;
    const box = bounds && worldBounds(this.lattice, bounds);
    return box && placement ? worldBox(placement, box) : box;
  }

  /** The grid's own values, as a file's grid or a distance field has them. */
  get own(): Channel | undefined {
    return this.channels.find(({ isOwn }) => isOwn);
  }

  /** The colours that brushes paint and that meshes and renderers take. */
  get colors(): Channel | undefined {
    return this.channels.find((channel) => isColor(channel) && channel.type === 'rgba8');
  }

  channel(name: string): Channel | undefined {
    return this.channels.find((channel) => channel.name === name);
  }

  /** Whether all that it holds is active voxels in leaves. */
  get isLeavesOnly(): boolean {
    return this.tiles.length + this.inactive.length + (this.inside?.length ?? 0) === 0;
  }

  /** A new grid with these parts in place of its own. */
  with(change: Partial<GridParts>): Grid {
    return new Grid({ ...this, ...change });
  }

  share(): Grid {
    return new Grid(this);
  }

  [Symbol.dispose](): void {
    disposeLayer(this);
    this.tiles.forEach(disposeLayer);
    this.inside?.forEach(disposeLayer);
    this.inactive.forEach(disposeLayer);
  }
}
