/** Each is 4 bytes. `rgba8` has red in its lowest byte. */
export type WordType = 'f32' | 'u32' | 'i32' | 'rgba8';

/**
 * The types that a file may give values, where the GPU holds them in another. Floats, quantised or not, are `f32` there.
 * `bool` (0 or 1) and the unsigned integers are `u32`, and the signed ones `i32`. 64-bit integers that do not all fit
 * those are rounded to `f32`. Wherever 32 bits lose anything, an `exact` channel goes with them.
 */
// prettier-ignore
export const STORED_TYPES = [
  'half', 'bfloat16', 'double', 'bool', 'int8', 'uint8', 'int16', 'uint16', 'int64', 'uint64', 'fp4', 'fp8', 'fp16', 'fpn',
] as const;
export type StoredType = (typeof STORED_TYPES)[number];

export const SEMANTICS = [
  // A level set: world units from a surface, negative inside, in a band around it.
  'distance',
  'unsignedDistance',
  'fog',
  // sRGB as `rgba8`, and linear light as floats.
  'color',
  'label',
  // How many points a voxel holds.
  'count',
  'vector',
  'plain',
  // The 64-bit originals of another channel: see `exactSchema`.
  'exact',
  // Where another channel has a value, and how many points it is the mean of: see `knownSchema` and `weightSchema`.
  'known',
  'weight',
] as const;
export type Semantic = (typeof SEMANTICS)[number];

/** How several values in one voxel become one. `mode` is the most frequent. */
export const REDUCTIONS = ['mean', 'min', 'max', 'sum', 'deviation', 'mode'] as const;
export type Reduction = (typeof REDUCTIONS)[number];

/** How three numbers change as their grid is moved, turned or scaled, under OpenVDB's names. */
export const VECTOR_TYPES = [
  'invariant',
  // A gradient.
  'covariant',
  // A normal, which keeps its length.
  'covariant normalize',
  // A velocity or a displacement.
  'contravariant relative',
  // A position.
  'contravariant absolute',
] as const;
export type VectorType = (typeof VECTOR_TYPES)[number];

/** What the values of a channel are. Code decides by this, never by the name, which is the user's. */
export interface ChannelSchema {
  readonly name: string;
  readonly type: WordType;
  readonly components: number;
  readonly semantic: Semantic;
  readonly reduction: Reduction;
  /** The value, for each component, wherever nothing else gives one. */
  readonly background: readonly number[];
  /** These are the grid's own values, as in a `.vdb` grid, and not an array beside it. A grid has at most one such. */
  readonly isOwn?: boolean;
  readonly stored?: StoredType;
  /** For vectors of three signed numbers, which lie along the world's axes whatever the grid's placement. */
  readonly vectorType?: VectorType;
  /** For labels of text, or too large for 32 bits: each value is a position in this list. */
  readonly labels?: readonly string[];
  /** The user gave it or asked for it by name, so the default output keeps it. */
  readonly isChosen?: boolean;
}

/** Opaque light grey, for a voxel that nothing gave a colour. */
export const NO_COLOR = 0xffc8c8c8;

function usualReduction(type: WordType, semantic: Semantic): Reduction {
  if (semantic === 'count') return 'sum';
  if (semantic === 'label') return 'mode';
  // The mean of two identifiers would be neither.
  return type === 'f32' || type === 'rgba8' ? 'mean' : 'max';
}

/** A schema of one plain number, unless `given` says otherwise. */
export function channelSchema(given: Pick<ChannelSchema, 'name' | 'type'> & Partial<ChannelSchema>): ChannelSchema {
  const { name, type, components = 1, semantic = type === 'rgba8' ? 'color' : 'plain', isOwn, stored } = given;
  const { reduction = usualReduction(type, semantic) } = given;
  const { background = Array<number>(components).fill(type === 'rgba8' ? NO_COLOR : 0) } = given;
  const { vectorType = 'contravariant relative' } = given;
  const isVector = semantic === 'vector' && components === 3 && (type === 'f32' || type === 'i32');
  return {
    name,
    type,
    components,
    semantic,
    reduction,
    background,
    ...(isOwn && { isOwn }),
    ...(stored && { stored }),
    ...(isVector && { vectorType }),
    ...(given.labels && { labels: given.labels }),
    ...(given.isChosen && { isChosen: true }),
  };
}

export const COUNT = channelSchema({ name: 'count', type: 'u32', semantic: 'count' });
export const COLOR = channelSchema({ name: 'color', type: 'rgba8' });

/** The schema of a grid's own values. */
export function ownSchema(given: Partial<ChannelSchema>): ChannelSchema {
  return channelSchema({ name: 'value', type: 'f32', ...given, isOwn: true });
}

/** The semantics of the channels that only say more about another. */
const COMPANIONS = ['exact', 'known', 'weight'] as const;
type Companion = (typeof COMPANIONS)[number];

export const isCompanion = ({ semantic }: ChannelSchema) => COMPANIONS.some((kind) => kind === semantic);

function companionSchema(kind: Companion, { name, components }: ChannelSchema, given: Partial<ChannelSchema>) {
  return channelSchema({ name: `${name} (${kind})`, type: 'u32', components, semantic: kind, ...given });
}

function companionFinder(kind: Companion) {
  return <T extends ChannelSchema>(channels: readonly T[], { name }: ChannelSchema): T | undefined =>
    channels.find((channel) => channel.semantic === kind && channel.name === `${name} (${kind})`);
}

export const exactOf = companionFinder('exact');
export const knownOf = companionFinder('known');
export const weightOf = companionFinder('weight');

/** The originals of a channel, unless they are integers. */
export function doublesOf<T extends ChannelSchema>(channels: readonly T[], channel: ChannelSchema): T | undefined {
  return channel.type === 'f32' && !channel.stored?.includes('int') ? exactOf(channels, channel) : undefined;
}

export function companionsOf<T extends ChannelSchema>(channels: readonly T[], channel: ChannelSchema): T[] {
  return COMPANIONS.flatMap((kind) => companionFinder(kind)(channels, channel) ?? []);
}

/**
 * The companion of a channel with gaps. It is zero wherever the channel holds its background for want of a value, and
 * such a voxel has no say when voxels merge. Without one, every voxel has a value.
 */
export const knownSchema = (channel: ChannelSchema) => companionSchema('known', channel, { reduction: 'max' });

/** The companion of a mean that some points lack: how many have it. Without one, that is the grid's count. */
export const weightSchema = (channel: ChannelSchema) => companionSchema('weight', channel, { reduction: 'sum' });

/**
 * The companion that holds a channel's 64-bit originals, in every layer that has the channel, as two `u32` a component,
 * low word first. So does its background. Kernels compute on the 32-bit values, and a writer takes the original wherever
 * it still rounds to them, as `Math.fround(Number(original))` does. Without one, the 32-bit values are exact.
 */
export function exactSchema(channel: ChannelSchema, background: readonly number[]): ChannelSchema {
  return companionSchema('exact', channel, { components: 2 * channel.components, background });
}

/** A double's original, unless a step has changed the value that was rounded from it. */
export function exactValue(rounded: number, original = rounded): number {
  return Math.fround(original) === Math.fround(rounded) ? original : rounded;
}

export const isColor = ({ semantic }: ChannelSchema) => semantic === 'color';
export const isCount = ({ semantic }: ChannelSchema) => semantic === 'count';
/** Whether a voxel's value is the sum of those of its parts, as a count is. */
export const isTotal = ({ reduction }: ChannelSchema) => reduction === 'sum';
/** A total of nothing is zero, and a grid's own background is a value like any other. */
export const mayHaveGaps = (channel: ChannelSchema) => !channel.isOwn && !isTotal(channel) && !isCompanion(channel);
/** Of a grid's channels, the one that says how many points each value of a mean stands for. */
export function pointsBehind<T extends ChannelSchema>(channels: readonly T[], channel: ChannelSchema): T | undefined {
  if (channel.reduction !== 'mean' || channel.isOwn) return undefined;
  return weightOf(channels, channel) ?? channels.find(isCount);
}
export const isLevelSet = (schema: ChannelSchema | undefined) => schema?.semantic === 'distance';
