import { dequal } from 'dequal/lite';
import { InputError } from '../../base/errors';
import { type ChannelSchema, isLevelSet } from '../../model/channel';
import type { Grid } from '../grid';

function describe({ type, components }: ChannelSchema): string {
  return components === 1 ? type : `${components} x ${type}`;
}

/** Every channel that any of the grids has. */
export function schemasOf(grids: readonly Pick<Grid, 'channels'>[]): ChannelSchema[] {
  const schemas = new Map<string, ChannelSchema>();
  for (const channel of grids.flatMap((grid) => grid.channels)) {
    const first = schemas.get(channel.name) ?? channel;
    if (!dequal(first.labels, channel.labels)) {
      const advice = 'Build their points as one grid, so that they are numbered together.';
      throw new InputError(`The ${channel.name} channel has other labels in one grid than in another. ${advice}`);
    }
    // Classes are signed only where one of them is negative.
    const areClasses = [first, channel].every(({ semantic, type }) => semantic === 'label' && /^[iu]32/.test(type));
    if (areClasses ? first.components !== channel.components : describe(first) !== describe(channel)) {
      const types = `${describe(first)} in one grid and ${describe(channel)} in another`;
      throw new InputError(`The ${channel.name} channel is ${types}. Use only grids or fields of one type.`);
    }
    schemas.set(channel.name, areClasses && channel.type === 'i32' ? { ...first, type: 'i32' } : first);
  }
  return [...schemas.values()];
}

/** What a channel means once its voxels have changed: a level set's band may then be open, so it is plain numbers. */
export function afterChange<Schema extends ChannelSchema>(schema: Schema): Schema {
  return isLevelSet(schema) ? { ...schema, semantic: 'plain' } : schema;
}
