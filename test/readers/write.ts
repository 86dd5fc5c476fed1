/** Small writers of each format, made from its specification. */
import { crc32c } from '../../src/formats/nvdb/crc32';
import { pack } from './support';

export const join = (...parts) => Buffer.concat(parts.flat().map((part) => Buffer.from(part)));
export const lines = (rows, separator = ' ') => rows.map((row) => `${row.join(separator)}\n`).join('');
const padded = (text, length) => Buffer.from(text.padEnd(length, '\0'));

const LAS_RECORD_BYTES = [20, 28, 26, 34, 57, 63, 30, 36, 38, 59, 67];
export const LAS_COLOR_AT = { 2: 20, 3: 28, 5: 28, 7: 30, 8: 30, 10: 30 };

/** Fields that no reader should look at are filled with ones. */
function lasRecord(format, extraBytes, { xyz, intensity = 0, classification = 0, rgb = [0, 0, 0] }) {
  const record = Buffer.alloc(LAS_RECORD_BYTES[format] + extraBytes, 255);
  pack('i32 i32 i32 u16', [[...xyz, intensity]]).copy(record);
  record[format > 5 ? 16 : 15] = classification;
  if (format in LAS_COLOR_AT) pack('u16 u16 u16', [rgb]).copy(record, LAS_COLOR_AT[format]);
  return record;
}

function lasVariableRecord([user, id, data], lengthType) {
  return join(padded('', 2), padded(user, 16), pack(`u16 ${lengthType}`, [[id, data.length]]), padded('', 32), data);
}

/** `records` and `extended` are `[user, id, bytes]`. `body` may replace the points, given their records and offset. */
export function las(points, options = {}) {
  const { minor = 2, format = 0, extraBytes = 0, records = [], extended = [], count = points.length } = options;
  const { scale = [0.5, 0.25, 0.125], offset = [100, 200, 300], encoding = 0, body } = options;
  const header = Buffer.alloc([227, 227, 227, 235, 375][minor]);
  const before = join(
    records.map((record) => lasVariableRecord(record, 'u16')),
    minor === 0 ? Buffer.of(0xdd, 0xcc) : '',
  );
  const start = header.length + before.length;
  const plain = points.map((point) => lasRecord(format, extraBytes, point));
  const data = body?.(plain, start) ?? join(plain);
  header.write('LASF');
  header.writeUInt16LE(encoding, 6);
  header.set([1, minor], 24);
  const sizes = [
    header.length,
    start,
    records.length,
    format | (body ? 128 : 0),
    LAS_RECORD_BYTES[format] + extraBytes,
  ];
  pack('u16 u32 u32 u8 u16 u32', [[...sizes, format > 5 ? 0 : count]]).copy(header, 94);
  const bounds = [0, 1, 2].flatMap((axis) => {
    const values = points.map(({ xyz }) => xyz[axis] * scale[axis] + offset[axis]);
    return points.length > 0 ? [Math.max(...values), Math.min(...values)] : [0, 0];
  });
  pack(
    'f64',
    [...scale, ...offset, ...bounds].map((value) => [value]),
  ).copy(header, 131);
  if (minor === 4) pack('u64 u32 u64', [[start + data.length, extended.length, count]]).copy(header, 235);
  return join(
    header,
    before,
    data,
    extended.map((record) => lasVariableRecord(record, 'u64')),
  );
}

/** Each item is its type, size and version. */
function laszipRecord(compressor, chunkPoints, ...items) {
  const head = pack('u16 u16 u32 u32 u32 i64 i64 u16', [[compressor, 0, 0x0202, 0, chunkPoints, -1, -1, items.length]]);
  return ['laszip encoded', 22204, join(head, pack('u16 u16 u16', items))];
}

/** One point of format 7 in ten layers, without a chunk table. */
export function layeredLaz(point, version, scannerChannel) {
  const sizes = pack('u32', [[1], [4], ...Array(9).fill([0])]);
  const body = ([record]) => join(record.fill(scannerChannel << 4, 15, 16), sizes, Buffer.of(1, 0, 0, 0));
  return las([point], {
    minor: 4,
    format: 7,
    records: [laszipRecord(1, 0, [10, 30, version], [11, 6, version])],
    body,
  });
}

/** LASzip's coding of three chunks of one point and 24 bytes, without and with their point counts. */
const CHUNK_TABLES = { fixed: '2c5b01000000', variable: '048bd22400800000' };

/** Three points of format 0, a chunk each. A chunk's first point is stored as it is, so this needs no compressor. */
export function laz(points, { chunks = 'fixed', streamed = false, itemVersion = 2, ...options } = {}) {
  const body = (records, start) => {
    const tableStart = pack('i64', [[start + 8 + 3 * 24]]);
    return join(
      streamed ? pack('i64', [[-1]]) : tableStart,
      records.map((record) => join(record, Buffer.of(1, 0, 0, 0))),
      pack('u32 u32', [[0, 3]]),
      Buffer.from(CHUNK_TABLES[chunks], 'hex'),
      streamed ? tableStart : '',
    );
  };
  return las(points, {
    ...options,
    records: [laszipRecord(2, chunks === 'fixed' ? 1 : 2 ** 32 - 1, [6, 20, itemVersion])],
    body,
  });
}

const PLY_TYPES = {
  i8: 'char',
  u8: 'uchar',
  i16: 'int16',
  u16: 'ushort',
  i32: 'int',
  u32: 'uint32',
  f32: 'float',
  f64: 'float64',
};

/** Each element is `[name, properties, rows]`, with properties such as `x:f32 corners:u8:i32`. A list is an array. */
export function ply(encoding, elements, lineEnd = '\n') {
  const header = ['ply', `format ${encoding} 1.0`, 'comment not the end_header', 'obj_info made by a test'];
  const body = elements.flatMap(([name, description, rows]) => {
    const properties = description.split(' ').map((property) => property.split(':'));
    header.push(`element ${name} ${rows.length}`);
    for (const [label, ...types] of properties)
      header.push(`property ${types[1] ? 'list ' : ''}${types.map((type) => PLY_TYPES[type]).join(' ')} ${label}`);
    return rows.map((row) => {
      const values = row.flatMap((value) => (Array.isArray(value) ? [value.length, ...value] : value));
      if (encoding === 'ascii') return values.join(' ') + lineEnd;
      const types = properties.flatMap(([, type, item], i) => [type, ...(item ? row[i].map(() => item) : [])]);
      return pack(types.join(' '), [values], encoding === 'binary_little_endian');
    });
  });
  return join([...header, 'end_header', ''].join(lineEnd), body);
}

/** Literals, and references to the four bytes before. */
function lzf(bytes) {
  const tokens = [];
  for (let at = 0; at < bytes.length;) {
    let run = 0;
    while (at >= 4 && run < 264 && at + run < bytes.length && bytes[at + run] === bytes[at + run - 4]) run++;
    if (run >= 3) tokens.push(Buffer.from(run > 8 ? [224, run - 9, 3] : [(run - 2) << 5, 3]));
    else tokens.push(Buffer.of((run = Math.min(4, bytes.length - at)) - 1), bytes.subarray(at, at + run));
    at += run;
  }
  return join(tokens);
}

/** Fields are such as `x:f32 histogram:u8:3`; a row has all the values of its fields. */
export function pcd(encoding, description, rows) {
  const fields = description.split(' ').map((field) => field.split(':'));
  const line = (key, word) => `${key} ${fields.map(word).join(' ')}\n`;
  const header = join(
    '# .PCD v0.7 - Point Cloud Data file format\nVERSION 0.7\n',
    line('FIELDS', ([name]) => name),
    line('SIZE', ([, type]) => type.slice(1) / 8),
    line('TYPE', ([, type]) => type[0].toUpperCase()),
    line('COUNT', ([, , count = 1]) => count),
    `WIDTH ${rows.length}\nHEIGHT 1\nVIEWPOINT 9 9 9 1 0 0 0\nPOINTS ${rows.length}\nDATA ${encoding}\n`,
  );
  if (encoding === 'ascii') return join(header, lines(rows).toLowerCase());
  const types = fields.map(([, type, count = 1]) => Array(Number(count)).fill(type));
  if (encoding === 'binary') return join(header, pack(types.flat().join(' '), rows));
  const planes = join(
    types.map((own, i) =>
      pack(
        own.join(' '),
        rows.map((row) => row.slice(types.slice(0, i).flat().length)),
      ),
    ),
  );
  const packed = lzf(planes);
  return join(header, pack('u32 u32', [[packed.length, planes.length]]), packed);
}

export function npy(descr, shape, data, { fortran = false, version = 1 } = {}) {
  const header = `{'descr': ${descr}, 'fortran_order': ${fortran ? 'True' : 'False'}, 'shape': ${shape}, }  \n`;
  const length = pack(version === 1 ? 'u16' : 'u32', [[header.length]]);
  return join(Buffer.of(0x93), 'NUMPY', Buffer.of(version, 0), length, header, data);
}

export function ptx(
  rows,
  matrix = [
    [1, 0, 0, 0],
    [0, 1, 0, 0],
    [0, 0, 1, 0],
    [0, 0, 0, 1],
  ],
) {
  const frame = [3, 0, 1, 2].map((row) => matrix[row].slice(0, 3));
  return lines([[1], [rows.length], ...frame, ...matrix, ...rows]);
}

/** A field is `'single'`, `'double'`, or the attributes of an integer, whose values are then given raw. */
function e57Stream(field, values) {
  if (typeof field === 'string')
    return pack(
      field === 'single' ? 'f32' : 'f64',
      values.map((value) => [value]),
    );
  const { minimum = -(2n ** 63n), maximum = 2n ** 63n - 1n } = field;
  const span = BigInt(maximum) - BigInt(minimum);
  const bits = span ? span.toString(2).length : 0;
  const stream = Buffer.alloc(Math.ceil((values.length * bits) / 8));
  values.forEach((value, i) => {
    let at = Math.floor((i * bits) / 8);
    for (let rest = (BigInt(value) - BigInt(minimum)) << BigInt((i * bits) % 8); rest; rest >>= 8n)
      stream[at++] |= Number(rest & 255n);
  });
  return stream;
}

function e57Prototype(fields) {
  const nodes = Object.entries(fields).map(([name, field]) => {
    const attributes =
      typeof field === 'string'
        ? { type: 'Float', precision: field }
        : { type: field.scale ? 'ScaledInteger' : 'Integer', ...field };
    return `<${name} ${Object.entries(attributes)
      .map(([key, value]) => `${key}="${value}"`)
      .join(' ')}/>`;
  });
  return `<prototype type="Structure">${nodes.join('')}</prototype>`;
}

/** Every packet takes as many bytes of each stream, so the streams run apart and values straddle packets. */
function e57Packets({ fields, rows, pieceBytes = 7 }) {
  const streams = Object.values(fields).map((field, i) =>
    e57Stream(
      field,
      rows.map((row) => row[i]),
    ),
  );
  const packets = [];
  for (let at = 0; streams.some((stream) => at < stream.length); at += pieceBytes) {
    const pieces = streams.map((stream) => stream.subarray(at, at + pieceBytes));
    const content = join(pack('u16', [[pieces.length], ...pieces.map((piece) => [piece.length])]), pieces);
    const padding = Buffer.alloc(-content.length & 3);
    packets.push(pack('u8 u8 u16', [[1, 0, 3 + content.length + padding.length]]), content, padding);
    // A packet to be ignored.
    if (at === 0) packets.push(Buffer.of(2, 0, 3, 0));
  }
  return join(packets);
}

/** Writes each page's checksum, in place. */
export function sealE57(bytes) {
  for (let at = 0; at + 1024 <= bytes.length; at += 1024)
    bytes.writeUInt32BE(crc32c(bytes.subarray(at, at + 1020)), at + 1020);
  return bytes;
}

/** Each scan is `{ fields, rows, xml }`. */
export function e57(scans, rootXml = '') {
  const physical = (logical) => logical + 4 * Math.floor(logical / 1020);
  let end = 48;
  const sections = [];
  const children = scans.map((scan) => {
    const packets = e57Packets(scan);
    const start = end;
    end += 32 + packets.length;
    sections.push(pack('u64 u64 u64 u64', [[1, end - start, physical(start + 32), 0]]), packets);
    const points = `<points type="CompressedVector" fileOffset="${physical(start)}" recordCount="${scan.count ?? scan.rows.length}">`;
    return `<vectorChild type="Structure">${scan.xml ?? ''}${points}${e57Prototype(scan.fields)}</points></vectorChild>`;
  });
  const xml = Buffer.from(
    `<?xml version="1.0"?><e57Root type="Structure">${rootXml}<data3D type="Vector">${children.join('')}</data3D></e57Root>`,
  );
  const pages = Math.ceil((end + xml.length) / 1020);
  const header = pack('u32 u32 u64 u64 u64 u64', [[1, 0, pages * 1024, physical(end), xml.length, 1024]]);
  const payload = join('ASTM-E57', header, sections, xml);
  const bytes = Buffer.alloc(pages * 1024);
  for (let page = 0; page < pages; page++) payload.copy(bytes, page * 1024, page * 1020, (page + 1) * 1020);
  return sealE57(bytes);
}
