import type { ByteSource } from '../../base/bytes';
import { withFileName } from '../../base/naming';
import type { StreamOptions } from '../../base/streams';
import type { LeafChannel, LeafGrid, VolumeClass } from '../../model/leaf-grid';
import { channelOf, LeafCollector, readNumbers } from '../volume/leaf-collector';
import { restored } from '../volume/recorded-frame';
import { affineOf, orientationOf, reoriented } from '../volume/transform';
import { GET_SCALAR } from './binary';
import { dataBlocks, findMetadata, findTables, leftOut, readChannel, readTable } from './blind-channels';
import type { GridBytes } from './container';
import { type GridHeader, readGridHeader } from './header';
import { isPointGrid, leafReader } from './leaf-values';
import { LEAF, LEAF_VOXELS } from './structs';
import { splitTensor } from './tensor-columns';
import { type TreeVisitor, walkTree } from './tree';
import { isIndexType, TYPE_INFO, type ValueFormat } from './types';

const NO_VALUES: ValueFormat = { scalar: 'u8', components: 0 };
const COUNTS: ValueFormat = { scalar: 'u32', components: 1 };

/** The active voxels with the values that the tree itself holds, if `format` has components. */
export async function decodeTree(
  grid: ByteSource,
  header: GridHeader,
  format: ValueFormat,
  options: StreamOptions = {},
) {
  const collector = new LeafCollector(format);
  const { scalar } = TYPE_INFO[header.type];
  const readLeaf = leafReader(header);
  let background = 0;
  const visitor: TreeVisitor = {
    root: ({ background: { view, at } }) => (background = GET_SCALAR[scalar](view, at)),
    activeTile({ origin, span, view, at }) {
      const value: number[] = [];
      readNumbers(view, at, scalar, format.components, value, 0);
      collector.addTile(origin, span, value);
    },
    leaf(leaf) {
      if (leaf.index === 0) {
        const { leaves, voxels } = collector.tiled;
        collector.reserve(leaves + header.leaves, Math.min(header.voxels, voxels + header.leaves * LEAF_VOXELS));
      }
      const start = collector.addLeaf(leaf.origin, leaf.view, leaf.at + LEAF.valueMask);
      if (format.components) readLeaf(leaf, collector.numbers, start);
    },
  };
  await walkTree(grid, header, visitor, options);
  return { ...collector.finish(), background };
}

/** An index grid has a class of its own, and leaves that of its values to the channel. */
function volumeClassOf({ gridClass, blind }: GridHeader): VolumeClass {
  const kind = gridClass === 'IndexGrid' ? blind.at(0)?.semantic : gridClass;
  return kind === 'LevelSet' ? 'levelSet' : kind === 'FogVolume' ? 'fog' : 'unknown';
}

async function decodeIndexed(grid: ByteSource, header: GridHeader, notices: string[], options: StreamOptions) {
  const tables = await findTables(grid, header, notices);
  const { numbers, ...tree } = await decodeTree(grid, header, tables.length ? COUNTS : NO_VALUES, options);
  const channels: LeafChannel[] = [];
  for (const table of tables) channels.push(await readChannel(grid, table, numbers, notices, options.signal));
  const first = tables.at(0);
  const hasBackground = first?.firstIndex === 0 && first.rows > 0;
  const background = hasBackground ? (await readTable(grid, { ...first, rows: 1 }))[0] : 0;
  return { ...tree, channels, background };
}

async function decodeValues(grid: ByteSource, header: GridHeader, notices: string[], options: StreamOptions) {
  const hasPoints = isPointGrid(header);
  const format = hasPoints ? COUNTS : header.type === 'Mask' ? NO_VALUES : TYPE_INFO[header.type];
  const { numbers, ...tree } = await decodeTree(grid, header, format, options);
  if (hasPoints) notices.push('This is a point grid. Its voxels were opened, each with the number of its points.');
  else notices.push(...dataBlocks(header).map(leftOut));
  return {
    ...tree,
    channels: format.components ? [channelOf(hasPoints ? 'count' : 'value', format, numbers, notices)] : [],
  };
}

/** A grid of any type as leaves in host memory, with its values and its transform. */
export async function decodeGrid(grid: GridBytes, options: StreamOptions = {}): Promise<LeafGrid> {
  try {
    const header = await readGridHeader(grid);
    const metadata = await findMetadata(grid, header);
    const orientation = orientationOf(restored(affineOf(header), metadata));
    const notices: string[] = [];
    const content = await (isIndexType(header.type) ? decodeIndexed : decodeValues)(grid, header, notices, options);
    const channels = content.channels.flatMap((channel) => splitTensor(channel, metadata));
    const { voxelSize, origin } = orientation;
    return reoriented(
      {
        name: header.name,
        voxelSize,
        origin,
        volumeClass: volumeClassOf(header),
        metadata,
        notices,
        ...content,
        channels,
      },
      orientation,
    );
  } catch (error) {
    throw grid.fileName === undefined ? error : withFileName(grid.fileName, error);
  }
}
