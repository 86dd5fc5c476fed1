import { type ChannelSchema, isColor, isCount, isLevelSet } from '../model/channel';
import { channelOf, type SceneGrid, type ViewOptions } from './types';

/** How one grid is drawn. */
export type Style = 'voxels' | 'surface' | 'fog';

export function styleOf({ grid, selection }: SceneGrid, { style }: Pick<ViewOptions, 'style'>): Style {
  if (style !== 'auto') return style === 'volume' ? 'fog' : 'voxels';
  if (isLevelSet(grid.own) && grid.own?.type === 'f32') return 'surface';
  // Smoke could not show which voxels are selected.
  return grid.own?.semantic === 'fog' && !selection ? 'fog' : 'voxels';
}

/** A channel, or one of its components. */
export interface Source {
  readonly schema: ChannelSchema;
  readonly component: number | null;
}

export interface Look {
  readonly mode: 'solid' | 'height' | 'leaf' | 'ramp' | 'label' | 'color';
  readonly source?: Source;
}

function lookOf(schema: ChannelSchema, wanted: number | null): Look {
  const component = wanted !== null && schema.components > 1 && wanted < schema.components ? wanted : null;
  const source = { schema, component };
  if (isColor(schema) && component === null && (schema.type === 'rgba8' || schema.components >= 3))
    return { mode: 'color', source };
  return { mode: schema.semantic === 'label' ? 'label' : 'ramp', source };
}

/** How something with these channels is coloured. */
export function chooseLook(schemas: readonly ChannelSchema[], style: Style | 'points', options: ViewOptions): Look {
  const { colorBy, component } = options;
  if (colorBy === 'solid' || (colorBy === 'leaf' && style === 'points')) return { mode: 'solid' };
  if (colorBy === 'height' || colorBy === 'leaf') return { mode: colorBy };
  const asked = schemas.find((schema) => schema.name === channelOf(colorBy));
  if (asked) return lookOf(asked, component);
  const [color, own] = [schemas.find(isColor), schemas.find(({ isOwn }) => isOwn)];
  if (color) return lookOf(color, null);
  // The shape says all that these values do.
  if (style === 'surface' || (style === 'fog' && own?.semantic === 'fog')) return { mode: 'solid' };
  const isDistance = isLevelSet(own) || own?.semantic === 'unsignedDistance';
  const telling = style === 'fog' ? (own ?? schemas.find(isCount)) : isDistance ? undefined : own;
  return telling ? lookOf(telling, component) : { mode: 'height' };
}

/** What makes a fog dense: its own density, or else the numbers that colour it, its own values or its points. */
export function chooseDensity(schemas: readonly ChannelSchema[], look: Look): Source | undefined {
  const own = schemas.find(({ isOwn }) => isOwn);
  if (own?.semantic === 'fog') return { schema: own, component: null };
  const others = [own, schemas.find(isCount)].flatMap((schema) => (schema ? lookOf(schema, null) : []));
  return [look, ...others].find(({ mode }) => mode === 'ramp')?.source;
}

/** Names a source for people, and tells apart those that need different ranges. */
export function titleOf({ schema, component }: Source): string {
  return component === null ? schema.name : `${schema.name} ${componentName(schema, component)}`;
}

export function componentName({ semantic, components }: ChannelSchema, component: number): string {
  const letters = semantic === 'vector' ? 'xyzw' : semantic === 'color' ? 'rgba' : '';
  return components <= letters.length ? letters[component] : `[${component}]`;
}
