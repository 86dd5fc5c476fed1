import type { ByteSource } from '../../base/bytes';
import { lazy } from '../../base/lazy';
import type { PointFeed } from '../../model/point-feed';
import type { StoredRecords } from '../../model/points';
import { truncated } from '../bytes/read';
import { attributeTable } from '../decode/attributes';
import { attributesOf } from '../decode/fields';
import type { TableLayout } from '../decode/table';
import type { StoredColumns } from '../points/encode';
import type { PointFile } from '../points/pipeline';
import { recordBlocks, recordJobs, recordsAt, surplusNotices } from '../points/records';
import { coordinateSystemOf, unitNotices } from './crs';
import { fieldsOfRecord, positionColumns } from './fields';
import { type LasHeader, readLasHeader } from './header';

/** What the writer needs to give points back in a file like their own. */
export interface LasFile {
  readonly format: 'las';
  readonly header: LasHeader;
  readonly source: ByteSource;
  readonly columns: StoredColumns;
}

export const lasFileOf = ({ file }: PointFeed) => (file?.format === 'las' ? (file as LasFile) : undefined);

/** The records of a file, compressed or not. */
export interface LasBody extends Pick<PointFile, 'cost' | 'verify'>, Required<Pick<StoredRecords, 'blocks'>> {
  readonly count: number;
  readonly notices: readonly string[];
  jobs(layout: TableLayout): ReturnType<PointFile['jobs']>;
}

const openLaz = lazy(async () => (await import('../laz/open')).openLaz);

function openPlain(source: ByteSource, { points, pointsStart, pointsEnd, recordBytes }: LasHeader): LasBody {
  const room = Math.floor((pointsEnd - pointsStart) / recordBytes);
  if (points > room) throw truncated(`its ${points} points`);
  // A writer that streams, or that was interrupted, leaves the count at zero.
  const records = recordsAt(source, pointsStart, points || room, recordBytes);
  const uncounted =
    records.count === points ? [] : [`The header counts no points; the ${room} that follow it were read.`];
  return {
    count: records.count,
    notices: [...uncounted, ...surplusNotices(records, pointsEnd - pointsStart)],
    jobs: (layout) => recordJobs(records, layout),
    blocks: (options) => recordBlocks(records, options),
  };
}

export async function openLas(source: ByteSource): Promise<PointFile> {
  const header = await readLasHeader(source);
  const { recordBytes, scale, offset } = header;
  const { standard, extras, roles, named } = fieldsOfRecord({ ...header, extraBytes: header.records.extraBytes });
  const { attributes, pick } = attributeTable([...standard, ...extras], roles);
  const [x, y, z] = positionColumns(recordBytes);
  const withheld = named('withheld');
  const layout: TableLayout = {
    storage: { format: 'i32', scale, offset },
    hasAttributes: true,
    colorRange: roles.red && 'integer',
    columns: { x, y, z, ...roles },
    hiding: withheld && { column: withheld, min: 1, max: 1 },
  };
  const crs = coordinateSystemOf(header);
  const container = header.compressed ? (header.records.copc ? 'COPC' : 'LAZ') : 'LAS';
  const body = await (header.compressed ? openLaz : openPlain)(source, header);
  const byName = new Map(attributes.map(({ name }) => [name, pick([name])[0]]));
  const columns = { position: positionColumns(recordBytes, header), attributes: byName };
  const file: LasFile = { format: 'las', header, source, columns };
  return {
    info: {
      format: `${container} ${header.version}, point format ${header.pointFormat}`,
      records: body.count,
      ...attributesOf(roles),
      attributes,
      up: 'z',
      crs,
      notices: [...unitNotices(header, crs), ...body.notices],
    },
    stored: { file, recordBytes, blocks: body.blocks },
    cost: body.cost,
    verify: body.verify,
    jobs: (names) => body.jobs({ ...layout, extras: pick(names) }),
  };
}
