import type { StreamOptions } from '../../base/streams';
import type { Gpu } from '../../gpu/gpu';
import type { PointInfo, PointSource } from '../../model/points';
import { countSurvivors, joinedInfo, survivingPoints, survivingStream } from '../../ops/points/surviving';
import { voxelPoints } from '../../ops/points/voxel-points';
import type { ExportedGrid, Exporter } from '../exported';
import type { OutputSettings } from '../settings';

interface Points {
  readonly source: PointSource & Disposable;
  readonly isFloat32: boolean;
  /** For points that are read again as they are written, how many the sources claim. */
  count(): Promise<number> | number;
}

/** The points that lie in the grid's voxels or, on request and where it has no points, the voxels' centres. */
function pointsOf(gpu: Gpu, exported: ExportedGrid, which: OutputSettings['points']): Points {
  const { name, grid, cloud, points, sieves = [], up, crs } = exported;
  const grids = [grid, ...sieves];
  if (which === 'surviving' && cloud) {
    const isFloat32 = cloud.chunks.every(({ format }) => format === 'f32');
    return { source: survivingPoints(gpu, grids, cloud), isFloat32, count: () => countSurvivors(gpu, grids, cloud) };
  }
  if (which === 'surviving' && points) {
    const count = () => points.sources.reduce((sum, { info }) => sum + (info.records ?? grid.voxelCount), 0);
    return { source: survivingStream(gpu, grids, points.sources, points.sharding), isFloat32: false, count };
  }
  return { source: voxelPoints(gpu, grid, { name, up, crs }), isFloat32: false, count: () => grid.voxelCount };
}

function oneAfterAnother(sources: readonly PointSource[]): PointSource {
  return {
    info: joinedInfo(sources.map(({ info }) => info)),
    async *batches({ signal, onProgress } = {}) {
      for (const [index, source] of sources.entries()) {
        yield* source.batches({ signal, onProgress: (share) => onProgress?.((index + share) / sources.length) });
      }
    },
  };
}

export interface PointWriter {
  estimateSize(info: PointInfo, count: number, isFloat32: boolean): number;
  write(source: PointSource, options?: StreamOptions): ReadableStream<Uint8Array>;
}

export const pointFile =
  (writer: PointWriter): Exporter =>
  async (gpu, grids, settings, owned) => {
    const parts = grids.map((grid) => pointsOf(gpu, grid, settings.points));
    const source = oneAfterAnother(parts.map((part) => owned.use(part.source)));
    const isFloat32 = parts.every((part) => part.isFloat32);

    return {
      async estimateSize() {
        let count = 0;
        for (const part of parts) count += await part.count();
        return writer.estimateSize(source.info, count, isFloat32);
      },
      notices: grids
        .filter(({ cloud, points }) => settings.points === 'surviving' && !cloud && !points)
        .map(({ name }) => `${name}: It was not built from points, so the file has the centres of its voxels.`),
      stream: (options) => writer.write(source, options),
    };
  };
