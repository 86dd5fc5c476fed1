import { InputError } from '../../base/errors';
import { lazy } from '../../base/lazy';
import { defineFormat } from '../definition';
import type { OutputSettings } from '../settings';
import { volumeChannels, volumeKeeps } from '../volume/output';

function check({ preset, type, quantise }: OutputSettings): void {
  if (preset !== 'none' && preset !== 'renderer')
    throw new InputError(`The ${preset} preset is an index grid, which only a .nvdb file can hold.`);
  if (preset === 'none' && ['points', 'rgba8'].includes(type))
    throw new InputError(`A .vdb file holds the type auto, mask, density, color, udf or sdf, not ${type}.`);
  if (quantise !== 'none' && quantise !== 'fp16')
    throw new InputError(
      `A .vdb file can be quantised only as fp16, which saves half floats. ${quantise} needs a .nvdb file.`,
    );
}

export const vdbFormat = defineFormat({
  label: 'OpenVDB',
  extensions: ['vdb'],
  magic: /^ BDV/,
  readGrids: lazy(async () => (await import('./grids')).vdbGrids),
  outputs: {
    vdb: {
      options: ['type', 'preset', 'quantise', 'codec', 'up'],
      check,
      channels: volumeChannels,
      keeps: volumeKeeps,
      kernels: async () => (await import('./export')).VDB_KERNELS,
      prepare: lazy(async () => (await import('./export')).vdbFile),
    },
  },
});
