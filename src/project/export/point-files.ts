import type { Gpu } from '../../gpu/gpu';
import { joinedInfo, survivingPoints, survivingStream } from '../../grid/points/surviving';
import { voxelPoints } from '../../grid/points/voxel-points';
import type { PointSource } from '../../readers/points';
import type { ExportedGrid } from './exported';
import type { ExportSettings } from './settings';

/** The points that lie in the grid's voxels or, on request and where it has no points, the voxels' centres. */
export function pointsOf(gpu: Gpu, exported: ExportedGrid, which: ExportSettings['points']): PointSource & Disposable {
  const { name, grid, cloud, points, up, crs } = exported;
  if (which === 'surviving' && cloud) return survivingPoints(gpu, grid, cloud);
  if (which === 'surviving' && points) return survivingStream(gpu, grid, points.sources, points.sharding);
  return voxelPoints(gpu, grid, { name, up, crs });
}

export function oneAfterAnother(sources: readonly PointSource[]): PointSource {
  return {
    info: joinedInfo(sources.map(({ info }) => info)),
    async *batches({ signal, onProgress } = {}) {
      for (const [index, source] of sources.entries()) {
        yield* source.batches({ signal, onProgress: (share) => onProgress?.((index + share) / sources.length) });
      }
    },
  };
}
