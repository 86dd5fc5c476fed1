import { InputError } from '../../base/errors';
import { lazy } from '../../base/lazy';
import type { OutputDefinition } from '../definition';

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
