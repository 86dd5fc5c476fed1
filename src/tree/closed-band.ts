import type { OwnedBuffer } from '../gpu/buffer';
import type { Channel } from './layer';
import type { BoundTree, Topology } from './topology';

export type BoundBand<Name extends string> = BoundTree<Name> &
  Record<`${Name}Values`, OwnedBuffer> &
  Record<`${Name}Band`, { background: number; upperCount: number }>;

/** The resources of `#include "tree/closed-band.wgsl" as name`. */
export function bindBand<Name extends string>(name: Name, topology: Topology, distances: Channel): BoundBand<Name> {
  return {
    ...topology.bind(name),
    [`${name}Values`]: distances.values,
    [`${name}Band`]: { background: Math.abs(distances.background[0]), upperCount: topology.upperCount },
  } as BoundBand<Name>;
}
