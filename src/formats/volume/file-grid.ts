import { popCount } from '../../base/bits';
import type { LeafChannel, LeafGrid, LeafTree, Leaves, VolumeClass } from '../../model/leaf-grid';
import type { Metadata } from '../../model/metadata';
import type { Affine } from '../../model/placement';
import { CLASS_NAMES } from '../vdb/read/format';
import { placedLattice, transformNote } from './placed-lattice';
import { restored } from './recorded-frame';

/** The name under which a reader gives a grid's own values. */
export const OWN = 'value';

export interface GridContent extends LeafTree {
  readonly channels: readonly LeafChannel[];
  readonly notices: readonly string[];
}

export function entryCount({ masks }: Leaves): number {
  let count = 0;
  for (let word = 0; word < masks.length; word++) count += popCount(masks[word]);
  return count;
}

/** The active voxels, with those in tiles. */
export function activeVoxels(tree: LeafTree): number {
  return (tree.tiles ?? []).reduce((sum, layer) => sum + entryCount(layer) * layer.span ** 3, entryCount(tree));
}

/** Only single floats can be distances or densities. Any other grid keeps such a class as a mere label. */
function volumeClassOf({ channels }: GridContent, label: unknown): VolumeClass {
  const own = channels.find(({ name }) => name === OWN);
  const suits = own?.components === 1 && own.values instanceof Float32Array && !own.stored?.includes('int');
  return (suits && (['levelSet', 'fog'] as const).find((key) => CLASS_NAMES[key] === label)) || 'unknown';
}

/** Puts together what a reader found. The metadata has OpenVDB's keys, `class` among them. */
export function fileGrid(name: string, transform: Affine, metadata: Metadata, content: GridContent): LeafGrid {
  const { class: label, ...others } = metadata;
  const volumeClass = volumeClassOf(content, label);
  return {
    name,
    ...placedLattice(restored(transform, metadata)),
    volumeClass,
    metadata: { ...(volumeClass === 'unknown' ? metadata : others), ...transformNote(transform) },
    ...content,
  };
}
