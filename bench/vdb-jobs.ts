import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { writeFiles } from '../src/cli/output';
import { exportGrids } from '../src/engine/export/formats';
import { DEFAULT_EXPORT, type ExportSettings } from '../src/engine/export/settings';
import { loadGrids } from '../src/engine/library/loading';
import type { Gpu } from '../src/gpu/gpu';
import { COLOR } from '../src/model/channel';
import { createLattice } from '../src/model/lattice';
import { loadMesh } from '../src/ops/mesh/load';
import { voxelizeMesh } from '../src/ops/mesh/voxelize';
import { withPointChannels } from '../src/ops/point-channels/from-points';
import { loadPoints } from '../src/ops/points/load';
import { voxelize } from '../src/ops/points/voxelize';
import { allocateChannel } from '../src/tree/channels/channel';
import type { Grid } from '../src/tree/grid';
import { cloudNamed } from './clouds';
import { temporaryFolder } from './folder';
import { exactly, type Jobs, name } from './jobs';
import { torusMesh } from './mesh-jobs';

/** As cpu-peers.tsv names them. */
export const VDB_WORKLOADS = ['torus-1m@0.002', 'terrain-30m@0.25', 'terrain-30m@0.25+color'];

/** From a grid on the GPU to a closed file in `TMPDIR`, and back. The peer's was on a memory disk. */
async function* filing(gpu: Gpu, grid: Grid, codecs: readonly ExportSettings['codec'][]): Jobs {
  using folder = temporaryFolder();
  const common = { inputBytes: 0, voxels: exactly(grid.voxelCount) };
  for (const codec of codecs) {
    const path = join(folder.path, `${codec}.vdb`);
    const write = async () => {
      using file = await exportGrids(gpu, [{ name, grid }], { ...DEFAULT_EXPORT, format: 'vdb', codec });
      const [bytes] = await writeFiles([{ path, stream: () => file.stream() }]);
      return { voxels: grid.voxelCount, leaves: grid.topology.leafCount, bytes };
    };
    const read = async () => {
      if (!existsSync(path)) await write();
      using grids = await loadGrids(gpu, path);
      await gpu.idle();
      const voxels = Math.min(...grids.map((each) => each.grid.voxelCount));
      return { voxels, leaves: grids[0].grid.topology.leafCount, bytes: 0 };
    };
    yield [`write-vdb:${codec}`, { ...common, prepare: async () => rmSync(path, { force: true }), run: write }];
    yield [`read-vdb:${codec}`, { ...common, run: read }];
  }
}

export async function* vdbJobs(gpu: Gpu, workload: string, seed: number): Jobs {
  const [input, size] = workload.split('@');
  const lattice = createLattice(parseFloat(size));
  if (input === 'torus-1m') {
    using mesh = await loadMesh(gpu, [torusMesh()]);
    using grid = await voxelizeMesh(gpu, mesh, lattice, { mode: 'sdf' });
    return yield* filing(gpu, grid, ['none', 'blosc']);
  }
  using cloud = await loadPoints(gpu, (await cloudNamed(input, seed)).source);
  using shape = await voxelize(gpu, cloud, lattice);
  using counted = await withPointChannels(gpu, shape, cloud, ['count']);
  // The cloud has no colours. Noise packs least well, as the peer's colours hardly do.
  using colors = allocateChannel(gpu, COLOR, shape.voxelCount);
  const noise = new Uint32Array(shape.voxelCount).map((_, rank) => Math.imul(rank ^ (rank >>> 7), 0x9e3779b1) >>> 8);
  await gpu.upload(colors.values, 0, noise);
  using grid = counted.with({ channels: [...counted.channels, ...(size.endsWith('+color') ? [colors] : [])] });
  yield* filing(gpu, grid, ['none', 'zip', 'blosc']);
}
