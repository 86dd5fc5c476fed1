import { InputError } from '../../base/errors';
import { quote } from '../../base/naming';
import { channelSchema, type ChannelSchema, COLOR, COUNT, type Reduction, REDUCTIONS } from '../../model/channel';
import { isExact, labelsOf, NO_VALUES, rangeOfColumn, widenedRange } from '../../model/point-labels';
import { type PointValue, requireValue, valuesOf } from '../../model/point-values';
import type { PointSource } from '../../model/points';
import type { Cancellable } from '../../tree/source';
import type { PointSet } from '../points/grid-points';
import { parseChannel, POINT_CHANNELS, type PointChannel } from './names';

/** How one channel is made of points. */
export interface ChannelPlan {
  readonly schema: ChannelSchema;
  /** Absent for the count and the colour. */
  readonly attribute?: string;
  readonly reduction: Reduction;
}

type Coding = Pick<ChannelSchema, 'type' | 'labels'> & Partial<ChannelSchema>;

interface Offer {
  readonly source: PointSource;
  readonly value: PointValue;
}

const TYPE_RANGES: Partial<Record<PointValue['type'], readonly [number, number]>> = {
  u8: [0, 2 ** 8 - 1],
  u16: [0, 2 ** 16 - 1],
  i8: [-(2 ** 7), 2 ** 7 - 1],
  i16: [-(2 ** 15), 2 ** 15 - 1],
  i32: [-(2 ** 31), 2 ** 31 - 1],
  u32: [0, 2 ** 32 - 1],
};

/** The least and greatest value that the offers may have. Only a type that does not tell costs a read. */
async function rangeOf(offers: readonly Offer[], { cloud }: PointSet, options: Cancellable) {
  let range = NO_VALUES;
  for (const { source, value } of offers) {
    const isClass = value.held === 'class';
    const isPacked = isClass && cloud?.chunks.every((chunk) => chunk.info !== source.info || !chunk.hasWideClasses);
    // Classes that are not negative make the same channel whatever type their file declares.
    const known = isPacked
      ? TYPE_RANGES.u16
      : isClass && !/^u(8|16)/.test(value.type)
        ? undefined
        : TYPE_RANGES[value.type];
    const found = known ? widenedRange(NO_VALUES, known) : await rangeOfColumn({ source, name: value.name }, options);
    if (found.min <= found.max)
      range = widenedRange({ ...range, isWhole: range.isWhole && found.isWhole }, [found.min, found.max]);
  }
  return range;
}

/** The type of a channel whose values are some point's own. Text, and labels too large for 32 bits, are numbered. */
async function codingOf(
  offers: readonly Offer[],
  points: PointSet,
  reduction: Reduction,
  options: Cancellable,
): Promise<Coding> {
  const isLabel = offers.every(({ value }) => value.semantic === 'label');
  if (offers.every(({ value }) => value.type !== 'text')) {
    if (!isLabel && offers.some(({ value }) => !TYPE_RANGES[value.type])) return { type: 'f32' };
    const range = await rangeOf(offers, points, options);
    const { min, max, isWhole } = range;
    if (!isWhole) return { type: 'f32' };
    if (min >= 0 && max < 2 ** 32) return { type: 'u32' };
    if (min >= -(2 ** 31) && max < 2 ** 31) return { type: 'i32' };
    if (!isLabel || (!isExact(range) && reduction !== 'mode')) return { type: 'f32' };
    if (!isExact(range))
      throw new InputError(
        `The attribute ${quote(offers[0].value.name)} has labels above 2^53, which cannot be told apart.`,
      );
  }
  const columns = offers
    .filter(({ value }) => value.isListed)
    .map(({ source, value }) => ({ source, name: value.name }));
  return { type: 'i32', labels: await labelsOf(columns, options), background: [-1] };
}

export async function planChannel(points: PointSet, text: PointChannel, options: Cancellable): Promise<ChannelPlan> {
  for (const schema of [COUNT, COLOR]) if (text === schema.name) return { schema, reduction: schema.reduction };
  const { name, attribute, reduction: asked } = parseChannel(text);
  const having = points.sources.flatMap((source) => {
    const values = valuesOf(source.info).get(attribute);
    return values ? [{ source, values }] : [];
  });
  if (having.length === 0 && !asked && /:\w+$/.test(text))
    throw new InputError(`${quote(text)} ends in no reduction. They are ${REDUCTIONS.join(', ')}.`);
  // The usual channels may be asked of any points, and are then all background.
  if (!POINT_CHANNELS.some((usual) => usual === text))
    requireValue(
      points.sources.map(({ info }) => info),
      attribute,
    );
  const components = having[0]?.values.length ?? 1;
  if (having.some(({ values }) => values.length !== components))
    throw new InputError(`The attribute ${quote(attribute)} has more numbers in one file than in another.`);
  const offers = having.flatMap(({ source, values }) => values.map((value) => ({ source, value })));
  const usual =
    offers[0]?.value ??
    (text === 'class' ? { semantic: 'label', reduction: 'mode' } : { semantic: 'plain', reduction: 'mean' });
  const reduction = asked ?? usual.reduction;
  const isPicked = reduction === 'min' || reduction === 'max' || reduction === 'mode';
  if (!isPicked && offers.some(({ value }) => value.type === 'text'))
    throw new InputError(`The attribute ${quote(attribute)} is text, which has no ${reduction}.`);
  const coding = isPicked ? await codingOf(offers, points, reduction, options) : { type: 'f32' as const };
  const isKept = usual.semantic === 'label' ? isPicked : !isPicked && reduction !== 'deviation' && components > 1;
  // 32 bits would leave a GPS time half a minute off, and a northing a quarter of a metre.
  const isDouble =
    coding.type === 'f32' &&
    reduction !== 'mode' &&
    reduction !== 'deviation' &&
    offers.some(({ value }) => value.type.endsWith('64') && value.semantic !== 'vector' && !value.role);
  const schema = channelSchema({
    ...coding,
    ...(isDouble && { stored: 'double' }),
    name,
    components,
    semantic: isKept ? usual.semantic : 'plain',
    vectorType: offers[0]?.value.vectorType,
    // Merged voxels no longer have the points that a deviation of their own would take.
    reduction: reduction === 'deviation' ? 'mean' : reduction,
  });
  return { schema, attribute, reduction };
}
