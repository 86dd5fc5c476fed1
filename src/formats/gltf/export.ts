import { InputError } from '../../base/errors';
import { chunksOf, streamOf, type StreamOptions } from '../../base/streams';
import { Grid } from '../../tree/grid';
import { countFaces } from '../../tree/probe/faces';
import type { Exporter } from '../exported';
import { DIRECTIONS } from '../mesh/cube-faces';
import { crsMetadata } from '../volume/crs-metadata';
import { downloadGrid } from '../volume/download';
import { localOrigin } from '../volume/local-origin';
import { turned } from '../volume/up-axis';
import { estimateGlbSize, maxGlbFaces, writeGlb } from './write';

export const surfaceFile: Exporter = async (gpu, grids, _, owned) => {
  if (grids.length > 1)
    throw new InputError(`A .glb file takes one grid, not ${grids.length}. Join them, or hide the others.`);
  const [{ name, grid, up = 'z', crs }] = grids;
  const color = grid.colors;
  const shown = owned.use(new Grid({ ...grid, channels: color ? [color] : [] }));
  const origin = localOrigin([grid]);
  const estimateSize = async () => estimateGlbSize(await countFaces(gpu, grid.topology), color !== undefined);
  // Counting refuses a surface that is too large, before its voxels are downloaded.
  if (DIRECTIONS * grid.voxelCount > maxGlbFaces(color !== undefined)) await estimateSize();
  async function* chunks(options?: StreamOptions) {
    yield* chunksOf(
      writeGlb(await downloadGrid(gpu, shown, name), { up, origin, metadata: crsMetadata(crs), ...options }),
    );
  }
  return {
    estimateSize,
    originShift: turned(origin, { from: up, to: 'y' }),
    stream: (options) => streamOf(chunks(options)),
  };
};
