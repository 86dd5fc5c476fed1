import type { CoordinateSystem } from '../../model/points';
import { byteText } from '../bytes/read';
import { DEGREES_NOTICE, looksLikeDegrees } from '../points/degrees';
import { sampleColumns } from '../points/records';
import type { LasHeader, LasRecords } from './header';
import { describeWkt } from './wkt';

export const KEY = {
  modelType: 1024,
  citation: 1026,
  geographicCode: 2048,
  geographicCitation: 2049,
  projectedCode: 3072,
  projectedCitation: 3073,
  linearUnit: 3076,
  verticalUnit: 4099,
};
export const PROJECTED_MODEL = 1;
export const GEOGRAPHIC_MODEL = 2;
const TEXT_TAG = 34737;
export const USER_DEFINED = 32767;
export const LINEAR_UNITS = [
  { code: 9001, name: 'metre', size: 1 },
  { code: 9002, name: 'foot', size: 0.3048 },
  { code: 9003, name: 'US survey foot', size: 1200 / 3937 },
];

function numbersIn(bytes: Uint8Array | undefined, type: 'u16' | 'f64', stride: number): number[] {
  return bytes ? sampleColumns(bytes, [{ type, offset: 0, stride }], Math.floor(bytes.length / stride)) : [];
}

function describeGeoKeys({ geoKeys, geoDoubles, geoText }: LasRecords): CoordinateSystem {
  const directory = numbersIn(geoKeys, 'u16', 2);
  const text = geoText ? byteText(geoText) : '';
  const codes = new Map<number, number>();
  const texts = new Map<number, string>();
  for (let at = 4; at + 4 <= directory.length; at += 4) {
    const [key, location, count, value] = directory.slice(at, at + 4);
    if (location === 0 && value > 0 && value < USER_DEFINED) codes.set(key, value);
    if (location === TEXT_TAG)
      texts.set(
        key,
        text
          .slice(value, value + Math.min(count, 256))
          .split(/[|\0]/)[0]
          .trim(),
      );
  }
  const model =
    codes.get(KEY.modelType) ?? (codes.has(KEY.geographicCode) && !codes.has(KEY.linearUnit) && GEOGRAPHIC_MODEL);
  const geographic = model === GEOGRAPHIC_MODEL && !codes.has(KEY.projectedCode);
  const unitAt = (key: number) => LINEAR_UNITS.find(({ code }) => code === codes.get(key))?.name;
  const citations = [geographic ? KEY.geographicCitation : KEY.projectedCitation, KEY.citation];
  return {
    name: citations.map((key) => texts.get(key)).find(Boolean),
    epsg: codes.get(geographic ? KEY.geographicCode : KEY.projectedCode),
    geoKeys: { directory, doubles: numbersIn(geoDoubles, 'f64', 8), text },
    horizontalUnit: geographic ? 'degree' : unitAt(KEY.linearUnit),
    verticalUnit: unitAt(KEY.verticalUnit),
  };
}

/** Where a file has both descriptions, the one that its header names leads and the other fills the gaps. */
export function coordinateSystemOf({ records, prefersWkt }: LasHeader): CoordinateSystem | undefined {
  const wkt = new TextDecoder().decode(records.wkt).split('\0')[0].trim();
  const descriptions = [wkt.includes('[') && describeWkt(wkt), records.geoKeys && describeGeoKeys(records)];
  if (prefersWkt) descriptions.reverse();
  const facts = descriptions
    .flatMap((system) => Object.entries(system || {}))
    .filter(([, value]) => value !== undefined);
  return facts.length > 0 ? Object.fromEntries(facts) : undefined;
}

export function unitNotices({ bounds }: LasHeader, { horizontalUnit, verticalUnit }: CoordinateSystem = {}): string[] {
  // Projected clouds are often mislabelled as geographic, and their bounds give them away.
  const inDegreeRange = [bounds.min, bounds.max].every(([x, y]) => Math.abs(x) <= 360 && Math.abs(y) <= 360);
  if (horizontalUnit ? horizontalUnit === 'degree' && inDegreeRange : looksLikeDegrees(bounds)) return [DEGREES_NOTICE];
  if (!horizontalUnit || !verticalUnit || (horizontalUnit === 'metre') === (verticalUnit === 'metre')) return [];
  return [
    `The unit of x and y is the ${horizontalUnit} and that of z the ${verticalUnit}, so voxels will not be cubes on the ground.`,
  ];
}
