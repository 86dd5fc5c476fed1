import { isCompanion, isLevelSet } from '../../model/channel';
import { NOTES, ownEntries } from '../../model/metadata';
import type { PointChannel } from '../../ops/point-channels/from-points';
import type { Channel } from '../../tree/grid';
import { broughtChannels, type Content, hasPaint } from '../contents';
import type { ExportedGrid } from '../exported';
import type { OutputSettings } from '../settings';
import { volumeName, type VolumeType } from './names';

/** One grid of a `.nvdb` or `.vdb` file. A colour without a name takes the first that is free. */
export type Choice = { readonly name?: string } & (
  | { readonly holds: 'index' | 'points' | 'mask' | VolumeType }
  /** A channel as the grid's own values, in its own type. */
  | { readonly holds: 'values'; readonly channel: Channel }
  | { readonly holds: 'channels' | 'tensor'; readonly channels: readonly Channel[] }
);

export function volumeChannels(
  { format, preset, type }: OutputSettings,
  { isPainted }: { isPainted: boolean },
): 'all' | PointChannel[] {
  if (preset === 'fvdb' || preset === 'channels') return 'all';
  if (preset === 'renderer' || (format === 'vdb' && (type === 'auto' || type === 'index'))) return ['count', 'color'];
  if (type === 'density') return ['count'];
  return type === 'color' || type === 'rgba8' || (type === 'auto' && isPainted) ? ['color'] : [];
}

/** The names and types that a renderer looks for. */
function rendered({ grid }: ExportedGrid, index: number, keepsDistances: boolean): Choice[] {
  const distances = isLevelSet(grid.own) ? 'sdf' : grid.own?.semantic === 'unsignedDistance' && 'udf';
  const types: VolumeType[] = [(keepsDistances && distances) || 'density', ...(grid.colors ? ['color' as const] : [])];
  return types.map((holds) => ({ name: volumeName(holds, index), holds }));
}

/** An index grid needs each voxel by itself, and no program could hold arrays for more. A mask keeps a solid's tiles. */
const MAX_INDEXED_VOXELS = 2 ** 32;

/** All that the user brought as a volume or made, and otherwise what the format is most often opened for. */
function automatic(format: string, item: ExportedGrid, index: number): Choice[] {
  const { name, grid, isFromFile } = item;
  const { own, colors } = grid;
  const container = grid.metadata?.[NOTES.container];
  const others = broughtChannels(item);
  const paint = colors && !colors.isOwn && (format === 'vdb' || hasPaint(item)) ? [colors] : [];
  const painted = paint.map((): Choice => ({ holds: 'color' }));
  const besides = others.map((channel): Choice => ({ name: channel.name, holds: 'values', channel }));
  if (format === 'vdb') {
    const isMade = !isFromFile && ['distance', 'unsignedDistance', 'fog'].includes(own?.semantic ?? '');
    if (own && !isMade) return [{ name, holds: 'values', channel: own }, ...painted, ...besides];
    return [
      ...(container === 'mask' ? [{ name, holds: 'mask' } as const, ...painted] : rendered(item, index, true)),
      ...besides,
    ];
  }
  if (item.cloudParts) return [{ name, holds: 'points' }, ...painted, ...besides];
  const channels = grid.channels.filter((channel) => [own, ...paint, ...others].includes(channel));
  if (container === 'tensor' && channels.length > 0) return [{ name, holds: 'tensor', channels }];
  if (others.length === 0 && own && container !== 'index' && [1, 3, 4].includes(own.components))
    return [{ name, holds: 'values', channel: own }, ...painted];
  const isMask = container === 'mask' || (grid.tiles.length > 0 && grid.voxelCount > MAX_INDEXED_VOXELS);
  if (others.length === 0 && !own && isMask) return [{ name, holds: 'mask' }, ...painted];
  const isBare = channels.length === 0 && Object.keys(ownEntries(grid.metadata)).length === 0;
  return [isBare ? { name, holds: 'index' } : { name, holds: 'channels', channels }];
}

/** The grids that a file makes of its `index`th source. */
export function choicesFor({ format, preset, type }: OutputSettings, item: ExportedGrid, index = 0): Choice[] {
  const { name, grid } = item;
  // A renderer looks for a simulation's temperature or velocity by that name.
  if (preset === 'renderer')
    return item.isOneOfSeveral && grid.own ? automatic(format, item, index) : rendered(item, index, false);
  if (preset !== 'none') {
    const channels = grid.channels.filter((channel) => !isCompanion(channel));
    return [{ name, holds: preset === 'fvdb' ? 'tensor' : 'channels', channels }];
  }
  if (type === 'auto') return automatic(format, item, index);
  return format === 'vdb' && type === 'index' ? rendered(item, index, true) : [{ name, holds: type }];
}

/** Whether a density is the grid's own values, and not made from them or from its points. */
export function isOwnDensity({ own }: ExportedGrid['grid']): boolean {
  if (own?.components !== 1 || own.type === 'rgba8' || isLevelSet(own)) return false;
  return own.semantic === 'fog' || own.background[0] === 0;
}

function keptBy(choice: Choice, settings: OutputSettings, item: ExportedGrid): Content[] {
  const { grid } = item;
  const exact: Content[] = settings.quantise === 'none' ? ['precision'] : [];
  switch (choice.holds) {
    case 'index':
      return [];
    case 'points':
      return item.cloudParts && item.forms?.every(({ holds, points }) => points ?? holds !== 'points')
        ? ['points']
        : [];
    case 'mask':
      return settings.format === 'vdb' || settings.type === 'auto' ? ['metadata'] : [];
    case 'values':
      return choice.channel.isOwn ? ['metadata', 'values', 'inactive', ...exact] : ['channels', ...exact];
    case 'channels':
      return ['metadata', 'values', 'paint', 'channels', 'precision'];
    case 'tensor': {
      const isTyped = settings.preset === 'none' && choice.channels.length === 1;
      return ['metadata', 'values', 'paint', 'channels', ...(isTyped ? exact : [])];
    }
    case 'color':
    case 'rgba8':
      return ['metadata', 'paint', ...(grid.colors?.isOwn ? (['values', 'inactive'] as const) : [])];
    case 'density':
      return ['metadata', ...(isOwnDensity(grid) ? (['values', 'inactive'] as const) : [])];
    default:
      return ['metadata', 'values', 'inactive', ...exact];
  }
}

export function volumeKeeps(settings: OutputSettings, item: ExportedGrid): Content[] {
  if (item.isCopied) return ['values', 'paint', 'channels', 'inactive', 'precision', 'placement', 'points', 'metadata'];
  return ['placement', ...choicesFor(settings, item).flatMap((choice) => keptBy(choice, settings, item))];
}
