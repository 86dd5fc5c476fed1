/** A grid of a type that OpenVDB lacks is written in pieces, which open as one grid again. */
import { dequal } from 'dequal';
import { asBytes } from '../../base/binary';
import { type LeafChannel, type LeafGrid, mapRows } from '../../model/leaf-grid';
import { NOTES } from '../../model/metadata';
import type { ReadOptions } from '../../model/points';
import type { FileGrid } from '../definition';
import { byteColors } from '../volume/byte-colors';
import { joinedComponents } from '../volume/components';
import { entryCount } from '../volume/file-grid';
import { SCHEMA_KEY } from '../volume/recorded-schema';
import { mergedInactive } from './inactive-pieces';

/** The first piece has what `SCHEMA_KEY` would say of the whole. */
export const WHOLE_KEY = 'voxleaf_whole';
export const ALPHA_SUFFIX = '.alpha';

function joinedColors([colors, alpha]: readonly LeafChannel[]): LeafChannel | undefined {
  const packed = alpha.components === 1 && byteColors(colors, 'linear');
  if (!packed) return undefined;
  const bytes = mapRows(packed, (words) => new Uint32Array(asBytes(words)));
  for (const key of ['values', 'rest'] as const)
    alpha[key].forEach((value, at) => (bytes[key][4 * at + 3] = Math.min(Math.max(Math.round(255 * value), 0), 255)));
  return { name: colors.name, components: 4, stored: 'uint8', ...bytes };
}

/** Undefined if another program has changed the pieces so that they no longer fit together. */
async function readWhole(
  name: string,
  pieces: readonly FileGrid[],
  options?: ReadOptions,
): Promise<LeafGrid | undefined> {
  const grids = [await pieces[0].read(options)];
  const { [WHOLE_KEY]: schema, ...metadata } = grids[0].metadata ?? {};
  if (typeof schema !== 'string') return undefined;
  for (const piece of pieces.slice(1)) grids.push(await piece.read(options));
  const shapeOf = (grid: LeafGrid) => [
    grid.origins,
    grid.masks,
    grid.tiles,
    grid.channels.length,
    grid.metadata?.[NOTES.transform],
  ];
  if (grids[0].channels.length !== 1 || !grids.every((grid) => dequal(shapeOf(grid), shapeOf(grids[0]))))
    return undefined;
  const leading = (grids[0].tiles ?? []).reduce((rows, layer) => rows + entryCount(layer), 1);
  const { inactive, channels } = mergedInactive(grids, leading);
  const channel = (pieces[1].name.endsWith(ALPHA_SUFFIX) ? joinedColors : joinedComponents)(channels);
  return (
    channel && {
      ...grids[0],
      name,
      inside: [],
      inactive,
      channels: [channel],
      metadata: { ...metadata, [SCHEMA_KEY]: schema },
    }
  );
}

/** A file's grids, with the whole in place of each set of pieces. Only grids that are named like pieces are read for it. */
export async function withPiecesJoined(grids: readonly FileGrid[], options?: ReadOptions): Promise<FileGrid[]> {
  const named = new Map(grids.map((grid) => [grid.name, grid]));
  const replaced = new Map<FileGrid, FileGrid[]>();
  for (const first of named.values()) {
    const alpha = named.get(first.name + ALPHA_SUFFIX);
    const name = alpha ? first.name : first.name.replace(/\.0$/, '');
    const pieces = alpha ? [first, alpha] : [];
    for (let next; name !== first.name && (next = named.get(`${name}.${pieces.length}`));) pieces.push(next);
    const whole = pieces.length > 1 && (await readWhole(name, pieces, options));
    if (!whole) continue;
    for (const piece of pieces) replaced.set(piece, piece === first ? [{ name, read: async () => whole }] : []);
  }
  return grids.flatMap((grid) => replaced.get(grid) ?? grid);
}
