import { InputError } from '../../base/errors';
import { type ChannelSchema, isLevelSet } from '../../model/channel';
import { Grid } from '../grid';

function describe({ type, components }: ChannelSchema): string {
  return components === 1 ? type : `${components} x ${type}`;
}

/** Every channel that any of the grids has. */
export function schemasOf(grids: readonly Pick<Grid, 'channels'>[]): ChannelSchema[] {
  const schemas = new Map<string, ChannelSchema>();
  for (const channel of grids.flatMap((grid) => grid.channels)) {
    const first = schemas.get(channel.name) ?? channel;
    if (describe(first) !== describe(channel)) {
      throw new InputError(
        `The ${channel.name} channel is ${describe(first)} in one grid and ${describe(channel)} in another.`,
      );
    }
    schemas.set(channel.name, first);
  }
  return [...schemas.values()];
}

/** What a channel means once its voxels have changed: a level set's band may then be open, so it is plain numbers. */
export function afterChange(schema: ChannelSchema): ChannelSchema {
  return isLevelSet(schema) ? { ...schema, semantic: 'plain' } : schema;
}
