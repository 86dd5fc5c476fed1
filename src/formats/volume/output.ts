import type { PointChannel } from '../../ops/point-channels/from-points';
import type { OutputSettings } from '../settings';

export function volumeChannels({ preset, type }: OutputSettings): 'all' | PointChannel[] {
  if (preset === 'fvdb' || preset === 'channels') return 'all';
  if (preset === 'renderer') return ['count', 'color'];
  return type === 'density' ? ['count'] : type === 'color' || type === 'rgba8' ? ['color'] : [];
}
