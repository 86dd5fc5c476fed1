import { isCompanion } from '../model/channel';
import { NOTES, ownEntries } from '../model/metadata';
import type { Channel } from '../tree/grid';
import type { ExportedGrid } from './exported';

/** What the user may have brought in a volume or made, besides which voxels are active. */
export type Content =
  /** The grid's own values. */
  | 'values'
  /** Colours that were painted, or that a volume brought. */
  | 'paint'
  /** A volume's other channels. */
  | 'channels'
  /** Values other than the background where no voxel is active. */
  | 'inactive'
  /** The 64-bit originals of values. */
  | 'precision'
  /** A turn, a shear or a move of the lattice. */
  | 'placement'
  /** Those of a point grid. */
  | 'points'
  | 'metadata';

/** Entries that tell how a file was written, and nothing about the grid. */
const BOOKKEEPING =
  /^(creator|class|is_saved_as_half_float|origin_shift|(source_)?up_axis|columns|density_full_count|voxleaf_.*)$/;

/** The chosen channels, or what a volume came with besides its own values, its colours and their companions. A point grid's counts are ours. */
export function broughtChannels({ grid, isFromFile }: ExportedGrid): Channel[] {
  const { own, colors, metadata } = grid;
  const others = grid.channels.filter((channel) => !channel.isOwn && channel !== colors && !isCompanion(channel));
  return isFromFile && (own ?? metadata?.[NOTES.container]) ? others : others.filter(({ isChosen }) => isChosen);
}

export function hasPaint({ grid, isPainted, isFromFile }: ExportedGrid): boolean {
  return Boolean(isPainted || (grid.colors && !grid.colors.isOwn && (isFromFile || grid.colors.isChosen)));
}

/** Words for each content that the grid has. */
function contentsOf(item: ExportedGrid): [Content, string][] {
  const { grid } = item;
  const others = broughtChannels(item).map(({ name }) => name);
  const keys = Object.keys(ownEntries(grid.metadata)).filter((key) => !BOOKKEEPING.test(key));
  const listed = (names: string[]) => names.slice(0, 4).join(', ') + (names.length > 4 ? ', …' : '');
  const found: Record<Content, string | false | undefined> = {
    values: grid.own && 'values',
    paint: hasPaint(item) && 'colours',
    channels: others.length > 0 && `channels (${listed(others)})`,
    inactive: grid.inactive.length > 0 && 'inactive values',
    precision: grid.channels.some(({ semantic }) => semantic === 'exact') && '64-bit precision',
    placement: grid.placement && 'placement in the world',
    points: item.forms?.some(({ holds }) => holds === 'points') && 'points',
    metadata: keys.length > 0 && `metadata (${listed(keys)})`,
  };
  return Object.entries(found).filter((entry): entry is [Content, string] => Boolean(entry[1]));
}

/** A sentence for the user, if the grid has anything but what the file keeps. */
export function lossOf(item: ExportedGrid, kept: readonly Content[]): string | undefined {
  const lost = contentsOf(item).filter(([content]) => !kept.includes(content));
  const losesValues = lost.some(([content]) => content === 'values');
  const words = lost
    .filter(([content]) => !(losesValues && (content === 'inactive' || content === 'precision')))
    .map(([, text]) => text);
  if (words.length === 0) return undefined;
  return `${item.name || 'Unnamed'}: This file leaves out its ${new Intl.ListFormat('en-GB').format(words)}.`;
}
