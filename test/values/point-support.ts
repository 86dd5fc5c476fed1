import { openInput } from '../../src/engine/open';

const SIZES = { uchar: 1, ushort: 2, int: 4, uint: 4, float: 4, double: 8 };
const SETTERS = {
  uchar: 'setUint8',
  ushort: 'setUint16',
  int: 'setInt32',
  uint: 'setUint32',
  float: 'setFloat32',
  double: 'setFloat64',
};

/** A binary PLY of rows, with properties such as `{ x: 'float' }`. */
export function plyWith(properties, rows) {
  const entries = Object.entries(properties);
  const lines = entries.map(([name, type]) => `property ${type} ${name}\n`).join('');
  const view = new DataView(new ArrayBuffer(rows.length * entries.reduce((sum, [, type]) => sum + SIZES[type], 0)));
  let at = 0;
  for (const row of rows) {
    for (const [name, type] of entries) view[SETTERS[type]]((at += SIZES[type]) - SIZES[type], row[name] ?? 0, true);
  }
  const header = `ply\nformat binary_little_endian 1.0\nelement vertex ${rows.length}\n${lines}end_header\n`;
  return Buffer.concat([Buffer.from(header), Buffer.from(view.buffer)]);
}

export const XYZ = { x: 'double', y: 'double', z: 'double' };

function variableRecord(user, id, payload) {
  const head = Buffer.alloc(54);
  head.write(user, 2);
  head.writeUInt16LE(id, 18);
  head.writeUInt16LE(payload.length, 20);
  return Buffer.concat([head, payload]);
}

/** LAS 1.2 of point format 1 in centimetres, with a record of its own and the extra bytes `echo`. */
export function lasWith(rows, offset = [0, 0, 0]) {
  const descriptor = Buffer.alloc(192);
  descriptor[2] = 3;
  descriptor.write('echo', 4);
  const records = [variableRecord('Survey', 7, Buffer.from('flight 12')), variableRecord('LASF_Spec', 4, descriptor)];
  const header = Buffer.alloc(227);
  header.write('LASF');
  header.set([1, 2], 24);
  header.writeUInt16LE(227, 94);
  header.writeUInt32LE(227 + Buffer.concat(records).length, 96);
  header.writeUInt32LE(2, 100);
  header[104] = 1;
  header.writeUInt16LE(30, 105);
  header.writeUInt32LE(rows.length, 107);
  [0.01, 0.01, 0.01, ...offset].forEach((value, at) => header.writeDoubleLE(value, 131 + 8 * at));
  const points = rows.map((row, index) => {
    const record = Buffer.alloc(30);
    [row.x, row.y, row.z].forEach((value = 0, axis) =>
      record.writeInt32LE(Math.round((value - offset[axis]) * 100), 4 * axis),
    );
    record.writeUInt16LE(100 + index, 12);
    record.set([(1 + (index % 2)) | (2 << 3), 2 | (row.withheld ? 128 : 0), 250, 9], 14);
    record.writeUInt16LE(77, 18);
    record.writeDoubleLE(3e8 + index / 1024, 20);
    record.writeUInt16LE(index, 28);
    return record;
  });
  return Buffer.concat([header, ...records, ...points]);
}

/** A row for each record of a file, with its position and every attribute. */
export async function rowsIn(bytes, name = 'out') {
  const { points } = await openInput({ name, bytes });
  const names = points.info.attributes.map((attribute) => attribute.name);
  const rows = [];
  for await (const { coordinates, records, columns = [] } of points.batches({ columns: names })) {
    const { xyz, scale = [1, 1, 1], offset = [0, 0, 0] } = coordinates;
    for (let i = 0; i < records; i++) {
      const [x, y, z] = [0, 1, 2].map(
        (axis) => Number((xyz[3 * i + axis] * scale[axis] + offset[axis]).toFixed(6)) + 0,
      );
      rows.push({ x, y, z, ...Object.fromEntries(names.map((key, at) => [key, columns[at].values[i]])) });
    }
  }
  return rows;
}

export function groupsOf(items, keyOf) {
  const groups = new Map();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return groups;
}
