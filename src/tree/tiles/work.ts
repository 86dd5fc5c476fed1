import { toVec3, ZERO } from '../../base/vec3';
import type { Gpu } from '../../gpu/gpu';
import type { Span } from '../layer';
import { intersectTopologies, type Placed, subtractTopology, uniteTopologies } from '../sets/boolean';
import { coarsenTopology, refineTopology } from '../sets/rescale';
import type { Cancellable } from '../source';
import type { Topology } from '../topology';

/** What the functions on layers share. Everything that they make stays in `owned`, so their results need no disposing. */
export interface LayerWork extends Cancellable {
  readonly gpu: Gpu;
  readonly owned: DisposableStack;
}

export async function kept<Made extends Disposable>({ owned }: LayerWork, made: Promise<Made>): Promise<Made> {
  return owned.use(await made);
}

export const inPlace = (topology: Topology): Placed => ({ topology, offset: ZERO });

export function without(work: LayerWork, topology: Topology, other: Topology): Promise<Topology> {
  return kept(work, subtractTopology(work.gpu, topology, inPlace(other), work));
}

export function common(work: LayerWork, topology: Topology, other: Topology): Promise<Topology> {
  return kept(work, intersectTopologies(work.gpu, topology, inPlace(other), work));
}

export async function together(work: LayerWork, topologies: readonly Topology[]): Promise<Topology> {
  const members = topologies.filter(({ voxelCount }) => voxelCount > 0);
  return members.length === 1 ? members[0] : kept(work, uniteTopologies(work.gpu, members.map(inPlace), work));
}

/** The cubes of width `to` that hold, or make up, cubes of width `from`. */
export async function atSpan(work: LayerWork, topology: Topology, from: Span, to: Span): Promise<Topology> {
  if (from === to) return topology;
  if (from > to) return kept(work, refineTopology(work.gpu, topology, toVec3(from / to), work));
  return kept(work, coarsenTopology(work.gpu, topology, toVec3(to / from), ZERO, work));
}
