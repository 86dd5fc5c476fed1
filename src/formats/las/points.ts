import type { ByteSource } from '../../base/bytes';
import { truncated } from '../bytes/read';
import { attributesOf } from '../decode/fields';
import type { ScalarType } from '../decode/scalars';
import type { TableLayout } from '../decode/table';
import type { PointFile } from '../points/pipeline';
import { recordJobs, recordsAt, surplusNotices } from '../points/records';
import { coordinateSystemOf, unitNotices } from './crs';
import { type LasHeader, readLasHeader } from './header';

const COLOR_OFFSETS: Partial<Record<number, number>> = { 2: 20, 3: 28, 5: 28, 7: 30, 8: 30, 10: 30 };

function layoutOf({ version, pointFormat, recordBytes, scale, offset }: LasHeader): TableLayout {
  const at = (type: ScalarType, start: number) => ({ type, offset: start, stride: recordBytes });
  const color = COLOR_OFFSETS[pointFormat];
  // From LAS 1.1 on, the early formats keep three flags above the class.
  const classification = pointFormat > 5 ? at('u8', 16) : { ...at('u8', 15), mask: version === '1.0' ? 255 : 31 };
  return {
    storage: { format: 'i32', scale, offset },
    hasAttributes: true,
    colorRange: color ? 'integer' : undefined,
    columns: {
      x: at('i32', 0),
      y: at('i32', 4),
      z: at('i32', 8),
      intensity: at('u16', 12),
      classification,
      ...(color && { red: at('u16', color), green: at('u16', color + 2), blue: at('u16', color + 4) }),
    },
  };
}

export async function openLas(source: ByteSource): Promise<PointFile> {
  const header = await readLasHeader(source);
  const layout = layoutOf(header);
  const crs = coordinateSystemOf(header);
  const container = header.compressed ? (header.records.copc ? 'COPC' : 'LAZ') : 'LAS';
  const info = {
    format: `${container} ${header.version}, point format ${header.pointFormat}`,
    records: header.points,
    ...attributesOf(layout.columns),
    up: 'z',
    crs,
    notices: unitNotices(header, crs),
  } as const;
  if (header.compressed) return { info, ...(await (await import('../laz/open')).openLaz(source, header, layout)) };

  const room = Math.floor((header.pointsEnd - header.pointsStart) / header.recordBytes);
  if (header.points > room) throw truncated(`its ${header.points} points`);
  // A writer that streams, or that was interrupted, leaves the count at zero.
  const records = recordsAt(source, header.pointsStart, header.points || room, header.recordBytes);
  if (records.count !== header.points)
    info.notices.push(`The header counts no points; the ${room} that follow it were read.`);
  info.notices.push(...surplusNotices(records, header.pointsEnd - header.pointsStart));
  return { info: { ...info, records: records.count }, jobs: () => recordJobs(records, layout) };
}
