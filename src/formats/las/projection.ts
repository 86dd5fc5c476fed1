import type { CoordinateSystem } from '../../model/points';
import { ByteWriter } from '../bytes/byte-writer';
import { GEOGRAPHIC_MODEL, KEY, LINEAR_UNITS, PROJECTED_MODEL, USER_DEFINED } from './crs';

const RECORD_IDS = { wkt: 2112, keys: 34735, doubles: 34736, text: 34737 } as const;
const FIRST_WKT_FORMAT = 6;

const linearUnit = (name?: string) => LINEAR_UNITS.find((unit) => unit.name === name);

/** The unit tells a geographic system from a projected one. The codes of both kinds are interleaved. */
function geoKeysOf({ geoKeys, epsg, horizontalUnit, verticalUnit }: CoordinateSystem): CoordinateSystem['geoKeys'] {
  if (geoKeys || !epsg || epsg >= USER_DEFINED) return geoKeys;
  const isGeographic = horizontalUnit === 'degree';
  const keys = [
    [KEY.modelType, isGeographic ? GEOGRAPHIC_MODEL : PROJECTED_MODEL],
    [isGeographic ? KEY.geographicCode : KEY.projectedCode, epsg],
    [KEY.linearUnit, linearUnit(horizontalUnit)?.code],
    [KEY.verticalUnit, linearUnit(verticalUnit)?.code],
  ].flatMap(([key = 0, value]) => (value ? [[key, 0, 1, value]] : []));
  return { directory: [1, 1, 0, keys.length, ...keys.flat()], doubles: [], text: '' };
}

/** A system that is known only by its code or keys has no definition to give, so the text states its name, unit and code. */
function wktOf({ wkt, name, epsg, horizontalUnit }: CoordinateSystem): string | undefined {
  if (wkt || !(name ?? epsg)) return wkt;
  const unit = horizontalUnit === 'degree' ? { name: 'degree', size: Math.PI / 180 } : linearUnit(horizontalUnit);
  const parts = [
    `"${(name ?? `EPSG:${epsg}`).replaceAll('"', "'")}"`,
    'LOCAL_DATUM["unknown",32767]',
    unit && `UNIT["${unit.name}",${unit.size}]`,
    epsg && `AUTHORITY["EPSG","${epsg}"]`,
  ];
  return `LOCAL_CS[${parts.filter(Boolean).join()}]`;
}

/** Whether other programs learn more of the system from GeoTIFF keys, which go with the point formats below 6. */
export function prefersGeoKeys(crs: CoordinateSystem = {}): boolean {
  return !crs.wkt && geoKeysOf(crs) !== undefined;
}

/** The `LASF_Projection` records for a point format, and whether the header must say that WKT leads. */
export function projectionOf(crs: CoordinateSystem = {}, pointFormat: number) {
  const geoKeys = crs.wkt ? undefined : geoKeysOf(crs);
  const usesWkt = !geoKeys || pointFormat >= FIRST_WKT_FORMAT;
  const wkt = usesWkt ? wktOf(crs) : undefined;
  const payloads = [
    [RECORD_IDS.wkt, new ByteWriter().text(wkt ? `${wkt}\0` : '')],
    [RECORD_IDS.keys, new ByteWriter().uint16(...(geoKeys?.directory ?? []))],
    [RECORD_IDS.doubles, new ByteWriter().float64(...(geoKeys?.doubles ?? []))],
    // The keys point into the text by byte, so each character must stay one.
    [RECORD_IDS.text, new ByteWriter().text(geoKeys?.text.replace(/\P{ASCII}/gu, '?') ?? '')],
  ] as const;
  const records = payloads.filter(([, { length }]) => length > 0).map(([id, out]) => ({ id, payload: out.take() }));
  return { usesWkt, records };
}
