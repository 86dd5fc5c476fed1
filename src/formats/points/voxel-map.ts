import shader from '../../../shaders/ops/point-channels/locate-points.wgsl';
import type { Gpu } from '../../gpu/gpu';
import type { ReadOptions } from '../../model/points';
import { bindPoints } from '../../ops/points/quantiser';
import { shardsOf } from '../../ops/points/shards';
import type { ExportedGrid } from '../exported';

/** For each record of the grid's sources, in their order and in pieces: the row of its voxel, or -1. */
export async function* pointVoxelMap(
  gpu: Gpu,
  { grid, cloud, points }: Pick<ExportedGrid, 'grid' | 'cloud' | 'points'>,
  options: ReadOptions = {},
): AsyncGenerator<Int32Array> {
  const shards = cloud ? [cloud] : shardsOf(gpu, points?.sources ?? [], { ...options, ...points?.sharding });
  for await (const { chunks } of shards) {
    for (const chunk of chunks) {
      options.signal?.throwIfAborted();
      const bound = bindPoints(chunk, grid.lattice);
      if (!bound) {
        yield new Int32Array(chunk.records).fill(-1);
        continue;
      }
      using ranks = gpu.allocate(chunk.records * 4);
      const resources = { ...bound.resources, ...grid.topology.bind('grid'), ranks };
      gpu.forEach(shader, 'locatePoints', chunk.records, resources, bound.constants);
      yield new Int32Array(await gpu.read(ranks));
    }
  }
}
