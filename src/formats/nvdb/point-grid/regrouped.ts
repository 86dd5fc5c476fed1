import shader from '../../../../shaders/formats/nvdb/point-grid/regroup.wgsl';
import { GROUP } from '../../../../shaders/gpu/dispatch.wgsl';
import { dispose } from '../../../base/disposable';
import type { OwnedBuffer } from '../../../gpu/buffer';
import type { Gpu } from '../../../gpu/gpu';
import { exclusiveScan } from '../../../gpu/scan';
import type { Lattice } from '../../../model/lattice';
import { binningOf } from '../../../ops/points/binned';
import type { PointChunk, PointCloud } from '../../../ops/points/cloud';
import { eachChunk } from '../../../ops/points/each-chunk';

/** The constant of the same name in shaders/formats/nvdb/point-grid/regroup.wgsl. */
const POINTS_PER_GROUP = 12 * GROUP;

/**
 * A cloud as the kernels of a point grid read it: chunks in random order are copied with neighbours together. The
 * caller keeps the cloud alive for as long as it uses this.
 */
export class RegroupedCloud implements Disposable {
  private readonly copies = new Map<PointChunk, OwnedBuffer>();

  constructor(readonly cloud: PointCloud) {}

  async regroup(gpu: Gpu, minRecords: number): Promise<void> {
    const bytesOf = ({ records, format }: PointChunk) => records * (format === 'f64' ? 32 : 16);
    const chunks = this.cloud.chunks.filter(
      (chunk) => chunk.records >= minRecords && bytesOf(chunk) <= gpu.maxBufferBytes,
    );
    const binnings = await Promise.all(chunks.map((chunk) => binningOf(gpu, chunk)));
    for (const [index, chunk] of chunks.entries()) {
      const binning = binnings[index];
      if (!binning) continue;
      using regions = gpu.zeroed(GROUP * 4);
      const regrouped = gpu.allocate(bytesOf(chunk));
      this.copies.set(chunk, regrouped);
      const resources = { ...binning.resources, regions, regrouped };
      const groups = { count: Math.ceil(chunk.records / POINTS_PER_GROUP), steps: GROUP * 3 };
      gpu.run(shader, 'countRegions', groups, resources, binning.constants);
      dispose(exclusiveScan(gpu, regions, GROUP));
      gpu.run(shader, 'dealPoints', groups, resources, binning.constants);
    }
  }

  /** For kernels that include shaders/formats/nvdb/point-grid/numbered.wgsl. */
  eachChunk(lattice: Lattice, record: Parameters<typeof eachChunk>[2]): void {
    eachChunk(this.cloud, lattice, (chunk, resources, constants) => {
      const copy = this.copies.get(chunk);
      record(
        chunk,
        { ...resources, positions: copy ?? chunk.positions },
        { ...constants, REGROUPED: Number(Boolean(copy)) },
      );
    });
  }

  [Symbol.dispose](): void {
    this.copies.forEach(dispose);
  }
}
