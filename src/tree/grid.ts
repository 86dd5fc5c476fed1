import { dispose } from '../base/disposable';
import type { VolumeClass } from '../model/leaf-grid';
import { AXES, type Box, type Vec3, vec3 } from '../base/vec3';
import type { OwnedBuffer } from '../gpu/buffer';
import type { Gpu } from '../gpu/gpu';
import { type Lattice, shiftFor, withPlacement, worldBounds } from '../model/lattice';
import { buildTopology } from './build';
import { leafListSource } from './leaf-list';
import type { Cancellable } from './source';
import type { Topology } from './topology';

/** Values of the active voxels, indexed by rank. */
export interface Channel {
  readonly name: string;
  /** Each is 4 bytes. `rgba8` has red in its lowest byte. */
  readonly type: 'f32' | 'u32' | 'i32' | 'rgba8';
  readonly components: number;
  readonly values: OwnedBuffer;
}

export interface GridParts {
  readonly topology: Topology;
  readonly lattice: Lattice;
  readonly channels?: readonly Channel[];
  /** What the channel named `value` means, and its value outside the active voxels. */
  readonly volume?: { readonly volumeClass: VolumeClass; readonly background: number };
}

/** Voxels on the GPU, placed in the world. It never changes: operations return new grids. */
export class Grid implements GridParts, Disposable {
  readonly topology: Topology;
  readonly lattice: Lattice;
  readonly channels: readonly Channel[];
  readonly volume: GridParts['volume'];

  /** Takes handles of its own, so the caller still disposes the parts that it made. */
  constructor({ topology, lattice, channels = [], volume }: GridParts) {
    this.topology = topology.share();
    this.lattice = lattice;
    this.channels = channels.map((channel) => ({ ...channel, values: channel.values.share() }));
    this.volume = volume;
  }

  /** Like the constructor, for a new topology: shifts the indices to the data where the lattice asks for that. */
  static place(gpu: Gpu, parts: GridParts, options: Cancellable = {}): Promise<Grid> {
    return Grid.shifted(gpu, parts, shiftFor(parts.lattice, parts.topology.bounds), options);
  }

  /** The same voxels in the world, with indices by another `Lattice.shift`. */
  static async shifted(gpu: Gpu, parts: GridParts, shift: Vec3, options: Cancellable = {}): Promise<Grid> {
    const { topology, lattice } = parts;
    if (AXES.every((axis) => shift[axis] === lattice.shift[axis])) return new Grid(parts);
    const offset = vec3((axis) => lattice.shift[axis] - shift[axis]);
    // Moving by whole root tiles keeps the order of the voxels, so the channels still apply.
    using moved = await buildTopology(gpu, leafListSource(gpu, [{ ...topology, offset }]), options);
    return new Grid({ ...parts, topology: moved, lattice: withPlacement(lattice, { shift }) });
  }

  get voxelCount(): number {
    return this.topology.voxelCount;
  }

  get worldBounds(): Box | null {
    return this.topology.bounds && worldBounds(this.lattice, this.topology.bounds);
  }

  channel(name: string): Channel | undefined {
    return this.channels.find((channel) => channel.name === name);
  }

  share(): Grid {
    return new Grid(this);
  }

  [Symbol.dispose](): void {
    dispose(this.topology);
    for (const channel of this.channels) dispose(channel.values);
  }
}
