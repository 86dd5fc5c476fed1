import { chunksOf, streamOf, type StreamOptions } from '../../base/streams';
import type { Export, ExportedGrid } from '../../formats/exported';
import type { Gpu } from '../../gpu/gpu';
import { Grid } from '../../tree/grid';
import { exportGrids } from '../export/formats';
import { DEFAULT_EXPORT, type ExportSettings } from '../export/settings';
import { GRID_DEFAULTS } from '../recipe';

/** A grid, or a grid with its name and cloud. The cloud gives `up` and `crs` where they are left out. */
export type GridToWrite = Grid | (Omit<ExportedGrid, 'name' | 'points' | 'trails'> & { readonly name?: string });

export interface WriteOptions extends Partial<Omit<ExportSettings, 'format'>>, StreamOptions {}

/** Like the `write` methods, but first tells the file's size, its shift of origin and any notices. */
export function prepareFile(
  gpu: Gpu,
  grids: GridToWrite | readonly GridToWrite[],
  options: Partial<ExportSettings> & Pick<StreamOptions, 'signal'> = {},
): Promise<Export> {
  const named = [grids].flat().map((item) => {
    const parts: Exclude<GridToWrite, Grid> = item instanceof Grid ? { grid: item } : item;
    const sources = parts.cloud?.sources ?? [];
    const {
      name = GRID_DEFAULTS.name,
      up = sources.find(({ up }) => up)?.up,
      crs = sources.find(({ crs }) => crs)?.crs,
      isFromFile = parts.grid.metadata !== undefined,
    } = parts;
    return { ...parts, name, up, crs, isFromFile };
  });
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  return exportGrids(gpu, named, { ...DEFAULT_EXPORT, ...Object.fromEntries(given) });
}

/** The grids must stay alive until the stream ends. */
export function writerOf(gpu: Gpu, format: ExportSettings['format']) {
  async function* chunks(grids: GridToWrite | readonly GridToWrite[], { onProgress, ...options }: WriteOptions) {
    using file = await prepareFile(gpu, grids, { ...options, format });
    yield* chunksOf(file.stream({ signal: options.signal, onProgress }));
  }
  return (grids: GridToWrite | readonly GridToWrite[], options: WriteOptions = {}): ReadableStream<Uint8Array> =>
    streamOf(chunks(grids, options));
}
