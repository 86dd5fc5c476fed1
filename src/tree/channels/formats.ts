import { InputError } from '../../base/errors';
import type { Grid, GridParts } from '../grid';
import type { ChannelFormat } from './channel';

function describe({ type, components }: ChannelFormat): string {
  return components === 1 ? type : `${components} x ${type}`;
}

/** Every channel that any of the grids has. */
export function formatsOf(grids: readonly Grid[]): ChannelFormat[] {
  const formats = new Map<string, ChannelFormat>();
  for (const channel of grids.flatMap((grid) => grid.channels)) {
    const first = formats.get(channel.name) ?? channel;
    if (describe(first) !== describe(channel)) {
      throw new InputError(
        `The ${channel.name} channel is ${describe(first)} in one grid and ${describe(channel)} in another.`,
      );
    }
    formats.set(channel.name, first);
  }
  return [...formats.values()];
}

/**
 * What the `value` channel means once these grids' voxels have changed. A density stays one. A level set does not: its
 * band is no longer closed, or its values are no longer distances.
 */
export function volumeAfterChange(grids: readonly Grid[]): GridParts['volume'] {
  const volumes = grids.flatMap(({ volume }) => volume ?? []);
  if (volumes.length === 0) return undefined;
  const isFog = volumes.every(({ volumeClass }) => volumeClass === 'fog');
  return { volumeClass: isFog ? 'fog' : 'unknown', background: volumes[0].background };
}
