import { dispose } from '../base/disposable';
import { type Box, vec3 } from '../base/vec3';
import type { OwnedBuffer } from '../gpu/buffer';
import type { ChannelSchema } from '../model/channel';
import type { Topology } from './topology';

/** Values by rank: the place of each voxel among those of its topology. */
export interface Channel extends ChannelSchema {
  readonly values: OwnedBuffer;
}

/** The widths, in voxels, of the tiles of a lower node, an upper node and the root. */
export const TILE_SPANS = [8, 128, 4096] as const;
export type Span = 1 | (typeof TILE_SPANS)[number];

/**
 * Voxels, or tiles of one size, with a value for each. Entry `ijk` of the topology stands for the cube of `span` voxels
 * a side that begins at voxel `ijk * span`, so whatever works on voxels works on tiles too.
 */
export interface Layer {
  readonly span: Span;
  readonly topology: Topology;
  readonly channels: readonly Channel[];
}

/** A layer without channels. A list of them is a region: a set of voxels, with tiles where it is solid. */
export const bare = (span: Span, topology: Topology): Layer => ({ span, topology, channels: [] });

export function shareChannels(channels: readonly Channel[]): Channel[] {
  return channels.map((channel) => ({ ...channel, values: channel.values.share() }));
}

/** New handles to the layers that hold anything. */
export function shareLayers(layers: readonly Layer[]): Layer[] {
  return layers
    .filter(({ topology }) => topology.voxelCount > 0)
    .map(({ span, topology, channels }) => ({ span, topology: topology.share(), channels: shareChannels(channels) }));
}

export function disposeLayer({ topology, channels }: Omit<Layer, 'span'>): void {
  dispose(topology);
  for (const { values } of channels) dispose(values);
}

export function voxelCountOf({ span, topology }: Layer): number {
  return topology.voxelCount * span ** 3;
}

/** The indices of the voxels that the layer covers. */
export function boundsOf({ span, topology: { bounds } }: Layer): Box | null {
  return (
    bounds && { min: vec3((axis) => bounds.min[axis] * span), max: vec3((axis) => (bounds.max[axis] + 1) * span - 1) }
  );
}
