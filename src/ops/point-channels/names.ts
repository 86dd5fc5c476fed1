import { COLOR, COUNT, type Reduction, REDUCTIONS } from '../../model/channel';
import type { PointInfo } from '../../model/points';

/** `count`, `color`, or the name of an attribute, with a reduction after a colon if not its usual one: `z:max`. */
export type PointChannel = string;

/** The channels that a grid gets without being asked, where its points can give them. */
export const POINT_CHANNELS = [COUNT.name, COLOR.name, 'intensity', 'class'] as const;

export function pointChannelsOf(sources: readonly PointInfo[]): PointChannel[] {
  const given = (['hasColor', 'hasIntensity', 'hasClassification'] as const).map((has) =>
    sources.some((info) => info[has]),
  );
  return POINT_CHANNELS.filter((_, index) => index === 0 || given[index - 1]);
}

export interface ChannelRequest {
  /** Of the channel: `z_max` for `z:max`. */
  readonly name: string;
  readonly attribute: string;
  readonly reduction?: Reduction;
}

export function parseChannel(text: PointChannel): ChannelRequest {
  const reduction = REDUCTIONS.find((candidate) => text.endsWith(`:${candidate}`));
  if (!reduction) return { name: text, attribute: text };
  const attribute = text.slice(0, -reduction.length - 1);
  return { name: `${attribute}_${reduction}`, attribute, reduction };
}
