import { getUint64, viewOf } from '../../base/binary';
import type { ByteSource } from '../../base/bytes';
import { CapacityError, InputError } from '../../base/errors';
import type { NumberType } from '../../model/point-attribute';
import type { CoordinateSystem } from '../../model/points';
import { readExactly, requireRange } from '../bytes/read';
import { attributeTable } from '../decode/attributes';
import { attributesOf, hasAttributes } from '../decode/fields';
import { describeWkt } from '../las/wkt';
import type { PointFile } from '../points/pipeline';
import { isFlag } from './decode';
import { packetRange, runsOfScan } from './packets';
import { logicalOffset, payloadOf } from './pages';
import { describeScans, type Field, NORMAL, type Scan } from './scans';

/** Room for some thousands of scans. */
const MAX_XML_BYTES = 2 ** 25;
const MAX_XML_TAGS = 1_000_000;
const TAG_START = 60;

async function readXml(file: ByteSource, payload: ByteSource): Promise<string> {
  const header = viewOf(await readExactly(file, 0, 48, 'its header'));
  const version = header.getUint32(8, true);
  if (version > 1) throw new InputError(`is E57 version ${version}, which Voxleaf does not read`);
  const size = getUint64(header, 16);
  requireRange(file, 0, size, `the ${size} bytes that its header counts`);
  const [start, length] = [logicalOffset(getUint64(header, 24)), getUint64(header, 32)];
  requireRange(payload, start, length, 'its description');
  const xml = length <= MAX_XML_BYTES && (await payload.read(start, length));
  if (!xml || xml.reduce((tags, byte) => tags + Number(byte === TAG_START), 0) > MAX_XML_TAGS)
    throw new CapacityError('has an E57 description above 32 MiB or a million tags; export fewer scans at a time');
  return new TextDecoder().decode(xml);
}

/** E57 lengths are metres by definition. */
function coordinateSystemOf(metadata: string): CoordinateSystem {
  const epsg = Number(/^EPSG:+(\d+)$/i.exec(metadata)?.[1]) || undefined;
  const described = /^\w+\s*\[/.test(metadata) ? describeWkt(metadata) : { epsg };
  return { ...described, horizontalUnit: 'metre', verticalUnit: 'metre' };
}

function keepsFloat32({ fields, spherical, pose }: Scan): boolean {
  return !spherical && !pose && fields.slice(0, 3).every(({ isFloat, bits }) => isFloat && bits === 32);
}

function typeOf({ isFloat, bits, minimum, scale, offset }: Field): NumberType {
  if (isFloat || scale !== 1 || offset !== 0) return isFloat && bits === 32 ? 'f32' : 'f64';
  if (minimum >= 0 && minimum + 2 ** bits <= 2 ** 16) return 'u16';
  return minimum >= -(2 ** 31) && minimum + 2 ** bits <= 2 ** 31 ? 'i32' : 'i64';
}

/** The fields of all the scans, each once. A scan that lacks one has no values for it. */
function tableOf(scans: readonly Scan[]) {
  const byName = new Map<string, Field & { type: NumberType }>();
  for (const field of scans.flatMap(({ fields, others }) => [...fields, ...others])) {
    const [type, known] = [typeOf(field), byName.get(field.name)];
    if (!isFlag(field.role)) byName.set(field.name, { ...field, type: !known || known.type === type ? type : 'f64' });
  }
  const fields = [...byName.values()].map(({ name, type, role }) => ({ name, type, use: role }));
  const roles = Object.fromEntries(fields.flatMap((field) => (field.use ? [[field.use, field]] : [])));
  return { roles, ...attributeTable(fields, roles) };
}

export async function openE57(file: ByteSource): Promise<PointFile> {
  const payload = payloadOf(file);
  const { scans, coordinateMetadata } = describeScans(await readXml(file, payload));
  let sectionBytes = 0;
  for (const scan of scans) {
    const { start, end } = await packetRange(payload, scan);
    sectionBytes += Math.max(0, end - start);
  }
  if (sectionBytes > payload.size) throw new InputError('is damaged: its scans overlap');
  const total = scans.reduce((sum, scan) => sum + scan.records, 0);
  const { roles, attributes, pick } = tableOf(scans);
  const common = {
    storage: { format: scans.every(keepsFloat32) ? 'f32' : 'f64' },
    hasAttributes: hasAttributes(roles),
  } as const;
  return {
    info: {
      format: `E57, ${scans.length} ${scans.length === 1 ? 'scan' : 'scans'}`,
      records: total,
      ...attributesOf(roles),
      attributes,
      up: 'z',
      crs: coordinateSystemOf(coordinateMetadata),
      notices: [],
    },
    async *jobs(names) {
      const extras = pick(names).map(({ name }) => name);
      // Turning one component of a normal takes all three.
      const needed = extras.some((name) => NORMAL.includes(name)) ? [...extras, ...NORMAL] : extras;
      let done = 0;
      for (const whole of scans) {
        const fields = [...whole.fields, ...whole.others.filter(({ name }) => needed.includes(name))];
        const scan = { ...whole, fields, others: [] };
        const shape = { ...common, extras, colorRange: scan.colorRange ?? 'integer' };
        for await (const run of runsOfScan(payload, scan)) {
          done += run.records;
          yield { task: { decoder: 'e57', ...run, scan, shape }, progress: done / total };
        }
      }
    },
  };
}
