import type { PointChannel } from '../../ops/point-channels/from-points';
import type { Content } from '../contents';
import type { OutputSettings } from '../settings';

export function volumeChannels({ preset, type }: OutputSettings): 'all' | PointChannel[] {
  if (preset === 'fvdb' || preset === 'channels') return 'all';
  if (preset === 'renderer') return ['count', 'color'];
  return type === 'density' ? ['count'] : type === 'color' || type === 'rgba8' ? ['color'] : [];
}

export function volumeKeeps({ format, preset, type }: OutputSettings): Content[] {
  const isBare = format === 'nvdb' && preset === 'none' && ['index', 'mask', 'points'].includes(type);
  return isBare ? [] : ['values', 'paint', 'channels'];
}
