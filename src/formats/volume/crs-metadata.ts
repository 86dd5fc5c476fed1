import type { Metadata } from '../../model/metadata';
import type { CoordinateSystem, PointInfo } from '../../model/points';
import { placementOf } from './recorded-frame';

/** A coordinate system as the texts that grid and mesh files record. */
export function crsMetadata({
  epsg,
  name,
  wkt,
  geoKeys,
  horizontalUnit,
  verticalUnit,
}: CoordinateSystem = {}): Metadata {
  const texts = {
    crs: epsg && `EPSG:${epsg}`,
    crs_name: name,
    crs_wkt: wkt,
    crs_horizontal_unit: horizontalUnit,
    crs_vertical_unit: verticalUnit,
    crs_geotiff_keys: geoKeys?.directory.join(' '),
    crs_geotiff_doubles: geoKeys?.doubles.join(' '),
    crs_geotiff_text: geoKeys?.text,
  };
  return Object.fromEntries(Object.entries(texts).flatMap(([key, text]) => (text ? [[key, text]] : [])));
}

function crsOf(metadata: Metadata): CoordinateSystem | undefined {
  const text = (key: string) => (typeof metadata[key] === 'string' ? metadata[key] : undefined);
  const numbers = (key: string) => text(key)?.split(' ').map(Number);
  const [epsg, directory] = [/^EPSG:(\d+)$/.exec(text('crs') ?? '')?.[1], numbers('crs_geotiff_keys')];
  const crs = {
    name: text('crs_name'),
    epsg: epsg ? Number(epsg) : undefined,
    wkt: text('crs_wkt'),
    geoKeys: directory && {
      directory,
      doubles: numbers('crs_geotiff_doubles') ?? [],
      text: text('crs_geotiff_text') ?? '',
    },
    horizontalUnit: text('crs_horizontal_unit'),
    verticalUnit: text('crs_vertical_unit'),
  };
  return Object.values(crs).some(Boolean) ? crs : undefined;
}

/** What a file's metadata says of the source that it was made from. */
export function frameOf(metadata: Metadata = {}): Pick<PointInfo, 'up' | 'crs'> {
  return { up: placementOf(metadata).up?.from, crs: crsOf(metadata) };
}
