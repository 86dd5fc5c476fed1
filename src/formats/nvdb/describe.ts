import type { OutputSettings } from '../settings';
import { containerSize } from './container-size';
import type { GridLayout } from './layout';
import type { GridType } from './types';

interface Described {
  readonly name: string;
  readonly type: GridType;
  readonly size: number;
  readonly layout: GridLayout;
}

/** What an export says of a file of these grids, and how to write its container. */
export function describeFile(grids: readonly Described[], { magic, checksum, codec, preset, type }: OutputSettings) {
  // Renderers have old releases of NanoVDB, which know neither the current magic nor these types.
  const isForRenderers = magic === 'compatible' && grids.some((grid) => !['OnIndex', 'Point'].includes(grid.type));
  const size = containerSize(grids, { magic });
  return {
    container: { magic, checksum, codec, countsDown: isForRenderers && !(preset === 'none' && type === 'mask') },
    gridTypes: grids.map(({ name, type, size }) => ({ name, type, size })),
    layouts: grids.map(({ layout }) => layout),
    ...(codec === 'none' ? { size } : { estimateSize: async () => size }),
  };
}
