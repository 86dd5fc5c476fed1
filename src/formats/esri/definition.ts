import { lazy } from '../../base/lazy';
import { defineFormat } from '../definition';

/** Its extension, `.asc`, is also that of plain points, so only its first lines tell it. */
export const esriFormat = defineFormat({
  label: 'Esri ASCII raster',
  extensions: [],
  magic: /^(ï»¿)?\s*n(cols|rows)\s+\d+\s+n(cols|rows)\s/i,
  readPoints: lazy(async () => (await import('./points')).openEsriRaster),
});
