import { InputError } from '../../base/errors';
import { Grid } from '../../grid/grid';
import { downloadGrid } from '../../grid/import/download';
import { countFaces } from '../../grid/probe/faces';
import { localOrigin } from '../../grid/values/local-origin';
import { colorChannel } from '../../grid/values/volumes';
import { streamOf, type StreamOptions } from '../../nvdb/streams';
import { turned } from '../../nvdb/up-axis';
import { crsMetadata } from '../../readers/crs-metadata';
import { estimateGlbSize, writeGlb } from '../../writers/glb';
import type { Exporter } from './exported';

export const surfaceFile: Exporter = async (gpu, grids, _, owned) => {
  if (grids.length > 1)
    throw new InputError(`A .glb file takes one grid, not ${grids.length}. Join them, or hide the others.`);
  const [{ name, grid, up = 'z', crs }] = grids;
  const color = colorChannel(grid);
  const shown = owned.use(new Grid({ ...grid, channels: color ? [color] : [] }));
  const origin = localOrigin([grid]);
  async function* chunks(options?: StreamOptions) {
    yield* writeGlb(await downloadGrid(gpu, shown, name), { up, origin, metadata: crsMetadata(crs), ...options });
  }
  return {
    estimatedSize: estimateGlbSize(await countFaces(gpu, grid.topology), color !== undefined),
    originShift: turned(origin, { from: up, to: 'y' }),
    stream: (options) => streamOf(chunks(options)),
  };
};
