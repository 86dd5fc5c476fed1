import { vec3 } from '../src/base/vec3';
import { indexImage } from '../src/formats/nvdb/image/index-image';
import type { Gpu } from '../src/gpu/gpu';
import { ownSchema } from '../src/model/channel';
import { clip } from '../src/ops/clip/clip';
import { close } from '../src/ops/close/close';
import { coarsen } from '../src/ops/coarsen/coarsen';
import { difference } from '../src/ops/difference/difference';
import { dilate } from '../src/ops/dilate/dilate';
import { dual } from '../src/ops/dual/dual';
import { erode } from '../src/ops/erode/erode';
import { hollow } from '../src/ops/hollow/hollow';
import { intersection, prune } from '../src/ops/intersection/intersection';
import { removeIslands } from '../src/ops/islands/islands';
import { open } from '../src/ops/open/open';
import { refine } from '../src/ops/refine/refine';
import { union } from '../src/ops/union/union';
import { Grid } from '../src/tree/grid';
import { asFloatGrid, asIndexGrid, exactly, type Jobs, name } from './jobs';
import type { Job } from './measure';

async function countOf(built: Promise<Grid>): Promise<number> {
  using grid = await built;
  return grid.voxelCount;
}

/** The operations on a finished grid. Each expected count follows from another operation's, by an identity. */
export async function* gridJobs(gpu: Gpu, grid: Grid): Jobs {
  using dilated = await dilate(gpu, grid, { neighbours: 26 });
  using padded = await dilate(gpu, grid, { min: -1, max: 0 });
  const own = grid.voxelCount;
  const twice = await countOf(dilate(gpu, dilated, { neighbours: 26 }));
  const closed = dilated.voxelCount - (await countOf(hollow(gpu, dilated)));
  const { min, max } = grid.topology.bounds ?? { min: vec3(() => 0), max: vec3(() => 0) };
  const middle = (min[0] + max[0]) >> 1;
  const above = await countOf(clip(gpu, grid, { min: [middle + 1, min[1], min[2]], max, space: 'index' }));
  const keep = new Uint8Array(own).map((_, rank) => rank & 1);

  const operations: Record<string, [() => Promise<Grid>, Job['voxels']]> = {
    dual: [() => dual(gpu, grid), exactly(padded.voxelCount)],
    'pad:-2,2': [() => dilate(gpu, grid, { min: -2, max: 2 }), exactly(twice)],
    'dilate:6': [() => dilate(gpu, grid, { neighbours: 6 }), [own, own * 7]],
    'dilate:18': [() => dilate(gpu, grid, { neighbours: 18 }), [own, dilated.voxelCount]],
    'dilate:26': [() => dilate(gpu, grid, { neighbours: 26 }), [closed, twice]],
    'erode:-1,1': [() => erode(gpu, dilated, { min: -1, max: 1 }), exactly(closed)],
    'erode:6': [() => erode(gpu, dilated, { neighbours: 6 }), [closed, dilated.voxelCount]],
    open: [() => open(gpu, dilated, { neighbours: 26 }), exactly(dilated.voxelCount)],
    close: [() => close(gpu, grid, { neighbours: 26 }), exactly(closed)],
    hollow: [() => hollow(gpu, dilated), exactly(dilated.voxelCount - closed)],
    'coarsen:2': [() => coarsen(gpu, grid, { factor: 2 }), [own / 8, own]],
    'refine:2': [() => refine(gpu, grid, { factor: 2 }), exactly(own * 8)],
    union: [() => union(gpu, [grid, padded]), exactly(padded.voxelCount)],
    intersection: [() => intersection(gpu, padded, grid), exactly(own)],
    difference: [() => difference(gpu, padded, grid), exactly(padded.voxelCount - own)],
    clip: [() => clip(gpu, grid, { min, max: [middle, max[1], max[2]], space: 'index' }), exactly(own - above)],
    prune: [() => prune(gpu, grid, { keep }), exactly(Math.floor(own / 2))],
    islands: [() => removeIslands(gpu, dilated, { minVoxels: 27 }), exactly(dilated.voxelCount)],
  };
  const inputBytes = grid.topology.leafCount * 64;
  for (const [op, [build, voxels]] of Object.entries(operations)) {
    yield [op, { inputBytes, voxels, run: asIndexGrid(gpu, build) }];
  }

  using values = gpu.allocate(own * 4);
  await gpu.upload(
    values,
    0,
    new Float32Array(own).map((_, rank) => rank % 1009),
  );
  using valued = new Grid({ ...grid, channels: [{ ...ownSchema({}), values }] });
  const toFloat = () => asFloatGrid(gpu, valued);
  yield ['index-to-float', { inputBytes: inputBytes + values.size, voxels: exactly(own), run: toFloat }];

  using image = indexImage(gpu, grid, { name });
  const run = async () => {
    await image.tailChecksum(image.size);
    return { voxels: own, leaves: grid.topology.leafCount, bytes: image.size };
  };
  yield ['checksum', { inputBytes, voxels: exactly(own), run }];
}
