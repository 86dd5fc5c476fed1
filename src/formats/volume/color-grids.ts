import { dequal } from 'dequal';
import { asBytes } from '../../base/binary';
import { COLOR } from '../../model/channel';
import { type LeafChannel, type LeafGrid, mapRows } from '../../model/leaf-grid';
import { NOTES, ownEntries } from '../../model/metadata';
import type { ReadOptions } from '../../model/points';
import type { FileGrid } from '../definition';
import { byteColors } from './byte-colors';
import { OWN } from './file-grid';
import { namesColors } from './names';
import { SCHEMA_KEY } from './recorded-schema';

const layoutOf = ({ origins, masks, tiles, metadata }: LeafGrid) => [
  origins,
  masks,
  tiles,
  metadata?.[NOTES.transform],
];

/** The second grid as a channel of the first, if it says nothing but the 8-bit colour of each of the first's voxels. */
function colorsOf(shape: LeafGrid, grid: LeafGrid): LeafChannel | undefined {
  const [[values], [colors]] = [shape.channels, grid.channels];
  const isPlain =
    shape.channels.length === 1 &&
    values.name === OWN &&
    colors?.name === OWN &&
    !grid.inactive?.length &&
    !colors.rest.subarray(0, colors.components).some(Boolean);
  const addsNothing = Object.entries(ownEntries(grid.metadata)).every(
    ([key, value]) => key === SCHEMA_KEY || dequal(value, key === 'class' ? 'unknown' : shape.metadata?.[key]),
  );
  const rows = isPlain && addsNothing && dequal(layoutOf(shape), layoutOf(grid)) && byteColors(colors, 'linear');
  if (!rows) return undefined;
  const bytes = mapRows(rows, (packed) => new Uint32Array(asBytes(packed)));
  return { name: COLOR.name, components: 4, stored: 'uint8', ...bytes };
}

/**
 * Reads all of a file's grids, or one. A volume that Voxleaf wrote with a grid of its colours becomes one coloured grid
 * again. Asked for by itself, that grid gives colours that join the volume.
 */
export async function* readGrids(
  stored: readonly FileGrid[],
  options?: ReadOptions,
  only?: number,
): AsyncGenerator<LeafGrid> {
  if (only !== undefined) {
    const grid = await stored[only].read(options);
    const colors = only > 0 && namesColors(stored[only]) && colorsOf(await stored[only - 1].read(options), grid);
    yield colors ? { ...grid, channels: [colors] } : grid;
    return;
  }
  for (let index = 0; index < stored.length; index++) {
    const grid = await stored[index].read(options);
    const next = namesColors(stored.at(index + 1)) ? await stored[++index].read(options) : undefined;
    const colors = next && colorsOf(grid, next);
    const form = grid.form && { ...grid.form, grids: [...grid.form.grids, ...(next?.form?.grids ?? [])] };
    yield colors ? { ...grid, channels: [...grid.channels, colors], form } : grid;
    if (next && !colors) yield next;
  }
}
