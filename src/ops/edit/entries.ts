import type { Layer } from '../../tree/layer';
import { filterTopology, type VoxelFilter } from '../../tree/sets/filter';
import { kept, type LayerWork } from '../../tree/tiles/work';
import type { Topology } from '../../tree/topology';

/** The voxels or tiles that a shader keeps which includes shaders/ops/edit/entries.wgsl. */
export function filterEntries(work: LayerWork, { span, topology }: Layer, filter: VoxelFilter): Promise<Topology> {
  const resources = { ...filter.resources, entries: { spanBits: Math.log2(span) } };
  return kept(work, filterTopology(work.gpu, topology, { ...filter, resources }, work));
}
