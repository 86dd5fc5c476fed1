import { lazy } from '../../base/lazy';
import { ROWS_OUTPUT } from '../arrays/output';
import { defineFormat } from '../definition';

export const npzFormat = defineFormat({
  label: 'NumPy archive',
  extensions: [],
  outputs: { npz: { ...ROWS_OUTPUT, prepare: lazy(async () => (await import('./export')).npzFile) } },
});
