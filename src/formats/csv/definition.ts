import { lazy } from '../../base/lazy';
import { ROWS_OUTPUT } from '../arrays/output';
import { defineFormat } from '../definition';

export const csvFormat = defineFormat({
  label: 'CSV',
  extensions: [],
  outputs: { csv: { ...ROWS_OUTPUT, prepare: lazy(async () => (await import('./export')).csvFile) } },
});
