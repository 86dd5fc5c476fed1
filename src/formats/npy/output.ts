import { InputError } from '../../base/errors';
import { lazy } from '../../base/lazy';
import type { Channel } from '../../tree/grid';
import type { OutputDefinition } from '../definition';
import type { ExportedGrid } from '../exported';
import type { OutputSettings } from '../settings';

/** The channel that a dense array holds. Without one it holds which voxels are active. */
export function denseChannel({ name, grid }: ExportedGrid, { type }: OutputSettings): Channel | undefined {
  if (type === 'mask') return undefined;
  if (type !== 'color') return grid.own;
  if (!grid.colors) throw new InputError(`${name}: has no colours.`);
  return grid.colors;
}

export const NPY_OUTPUT: OutputDefinition = {
  options: ['type'],
  check({ type }) {
    if (['points', 'density', 'rgba8'].includes(type))
      throw new InputError(
        `A .npy holds a grid's values, a mask or colours, not the type ${type}. An .npz has every channel.`,
      );
  },
  channels: ({ type }) => (type === 'color' ? ['color'] : []),
  keeps: ({ type }) => (type === 'color' ? ['paint'] : type === 'mask' ? [] : ['values', 'inactive', 'precision']),
  prepare: lazy(async () => (await import('./export')).npyFile),
};
