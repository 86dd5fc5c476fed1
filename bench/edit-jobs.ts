import { vec3, type Vec3 } from '../src/base/vec3';
import type { Gpu } from '../src/gpu/gpu';
import { dilate } from '../src/ops/dilate/dilate';
import { dual } from '../src/ops/dual/dual';
import { applyEdits } from '../src/ops/edit/apply';
import type { Edit } from '../src/ops/edit/types';
import { withPointChannels } from '../src/ops/point-channels/from-points';
import type { PointCloud } from '../src/ops/points/cloud';
import { maxWords } from '../src/tree/channels/channel';
import { downloadVoxels } from '../src/tree/download';
import type { Grid } from '../src/tree/grid';
import { asIndexGrid, exactly, type Jobs } from './jobs';

const STROKES = 1000;

/** Brush strokes, and operations that have a channel to carry. `xyz` tells where the voxels are. */
export async function* editJobs(gpu: Gpu, bare: Grid, cloud: PointCloud, xyz: ArrayLike<number>): Jobs {
  using grid = await withPointChannels(gpu, bare, cloud, ['count']);
  const [size] = grid.lattice.voxelSize;
  const own = grid.voxelCount;
  const inputBytes = grid.topology.leafCount * 64 + own * 4;
  const strokes = Array.from({ length: STROKES }, (_, index): Edit => {
    const start: Vec3 = vec3((axis) => xyz[Math.floor((cloud.records * index) / STROKES) * 3 + axis]);
    return { kind: 'erase', shape: 'sphere', radius: 4 * size, path: [start, vec3((axis) => start[axis] + 5 * size)] };
  });
  for (const edits of [strokes.slice(0, 1), strokes]) {
    const run = asIndexGrid(gpu, () => applyEdits(gpu, grid, edits));
    yield [`erase:${edits.length}`, { inputBytes, voxels: [own - edits.length * 1000, own - 1], run }];
  }
  const readAll = async () => {
    const ijk = await downloadVoxels(gpu, grid.topology);
    return { voxels: ijk.length / 3, leaves: grid.topology.leafCount, bytes: ijk.byteLength };
  };
  yield ['readVoxels', { inputBytes, voxels: exactly(own), run: readAll }];
  using wide = await dilate(gpu, bare, { min: -8, max: 8 });
  if (wide.voxelCount <= maxWords(gpu)) {
    using four = grid.with({ channels: [...'abcd'].map((name) => ({ ...grid.channels[0], name, semantic: 'plain' })) });
    const run = asIndexGrid(gpu, () => dilate(gpu, four, { min: -8, max: 8 }));
    yield ['carry4:pad:-8,8', { inputBytes, voxels: exactly(wide.voxelCount), run }];
  }
  using padded = await dual(gpu, bare);
  yield [
    'carry:dual',
    { inputBytes, voxels: exactly(padded.voxelCount), run: asIndexGrid(gpu, () => dual(gpu, grid)) },
  ];
}
