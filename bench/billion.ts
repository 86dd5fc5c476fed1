import { indexImage } from '../src/formats/nvdb/image/index-image';
import type { Gpu } from '../src/gpu/gpu';
import { createLattice } from '../src/model/lattice';
import { batchOf } from '../src/model/point-batch';
import type { PointSource } from '../src/model/points';
import { voxelizeStream } from '../src/ops/points/stream';

const POINTS_PER_VOXEL = 16;
const BATCH_RECORDS = 2 ** 20;
const UNITS_PER_VOXEL = 256;
const VOXEL_SIZE = 0.25;

/** Hills in scan-line order, stored as a survey is. Each column has one voxel, so the right count is known. */
function hills(records: number): PointSource {
  const side = Math.ceil(Math.sqrt(records / POINTS_PER_VOXEL));
  const unit = VOXEL_SIZE / UNITS_PER_VOXEL;
  const storage = { format: 'i32', scale: [unit, unit, unit], offset: [500_000, 4_900_000, 0] } as const;
  const attributes = { hasColor: false, hasIntensity: false, hasClassification: false };
  return {
    info: { name: 'hills', format: 'Generated', records, ...attributes, notices: [] },
    async *batches() {
      for (let first = 0; first < records; first += BATCH_RECORDS) {
        const xyz = new Int32Array(Math.min(BATCH_RECORDS, records - first) * 3);
        for (let at = 0, column = first / POINTS_PER_VOXEL; at < xyz.length; column++) {
          const [i, j] = [Math.floor(column / side), column % side];
          const k = Math.round(200 * Math.sin(i / 700) * Math.cos(j / 900));
          for (const end = Math.min(at + 3 * POINTS_PER_VOXEL, xyz.length); at < end; at += 3) {
            const jitter = Math.imul(first + at, 0x9e3779b1);
            xyz[at] = i * UNITS_PER_VOXEL + (jitter >> 24);
            xyz[at + 1] = j * UNITS_PER_VOXEL + ((jitter << 8) >> 24);
            xyz[at + 2] = k * UNITS_PER_VOXEL + ((jitter << 16) >> 24);
          }
        }
        yield batchOf({ ...storage, xyz });
      }
    },
  };
}

/** Streams generated points into an index grid. The memory is the process's peak, so run this before anything else. */
export async function buildBillion(gpu: Gpu, records = 1e9) {
  const start = performance.now();
  using built = await voxelizeStream(gpu, [hills(records)], createLattice(VOXEL_SIZE));
  using image = indexImage(gpu, built.grid, { name: 'hills' });
  using bytes = await image.toBuffers();
  const { voxels, leaves } = image.description;
  const expected = Math.ceil(records / POINTS_PER_VOXEL);
  if (voxels !== expected) throw new Error(`The stream gave ${voxels} voxels, and should give ${expected}`);
  return {
    seconds: (performance.now() - start) / 1000,
    points: built.points,
    voxels,
    leaves,
    gridBytes: image.size,
    peakHostBytes: process.resourceUsage().maxRSS * 1024,
  };
}
