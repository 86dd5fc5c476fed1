import { InputError } from '../../base/errors';
import { lazy } from '../../base/lazy';
import { defineFormat } from '../definition';
import type { OutputSettings } from '../settings';
import { volumeChannels, volumeKeeps } from '../volume/output';

function check({ preset, type }: OutputSettings): void {
  if (preset !== 'none' && preset !== 'renderer')
    throw new InputError(`The ${preset} preset is an index grid, which only a .nvdb file can hold.`);
  if (preset === 'none' && ['mask', 'points', 'rgba8'].includes(type))
    throw new InputError(`A .vdb file holds the type density, color, udf or sdf, not ${type}.`);
}

export const vdbFormat = defineFormat({
  label: 'OpenVDB',
  extensions: ['vdb'],
  magic: /^ BDV/,
  readGrids: lazy(async () => (await import('./grids')).vdbGrids),
  outputs: {
    vdb: {
      options: ['type', 'preset', 'codec', 'up'],
      check,
      channels: (settings) => (settings.type === 'index' ? ['count', 'color'] : volumeChannels(settings)),
      keeps: volumeKeeps,
      prepare: lazy(async () => (await import('./export')).vdbFile),
    },
  },
});
