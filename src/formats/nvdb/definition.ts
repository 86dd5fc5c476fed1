import { lazy } from '../../base/lazy';
import { defineFormat } from '../definition';
import { volumeChannels, volumeKeeps } from '../volume/output';

export const nvdbFormat = defineFormat({
  label: 'NanoVDB',
  extensions: ['nvdb'],
  magic: /^NanoVDB\d/,
  readGrids: lazy(async () => (await import('./grids')).nvdbGrids),
  outputs: {
    nvdb: {
      options: ['type', 'preset', 'encoding', 'quantise', 'magic', 'checksum', 'codec'],
      channels: volumeChannels,
      keeps: volumeKeeps,
      prepare: lazy(async () => (await import('./export')).nvdbFile),
    },
  },
});
