import { lazy } from '../../base/lazy';
import { defineFormat } from '../definition';

export const ptxFormat = defineFormat({
  label: 'PTX',
  extensions: ['ptx'],
  readPoints: lazy(async () => (await import('./ptx')).openPtx),
});

const ROWS_OF_NUMBERS = /^([^\0\n]*\n)?([-+]?\d[-+.\deE]*([ \t,;]+[-+.\deE]+){2,}[ \t\r]*(\n|$)){2}/;

export const textFormat = defineFormat({
  label: 'Text',
  extensions: ['xyz', 'csv', 'tsv', 'txt', 'pts', 'asc', 'xyzi', 'xyzn', 'xyzrgb'],
  hint: ROWS_OF_NUMBERS,
  readPoints: lazy(async () => (await import('./points')).openText),
});
