import { file, pack, POINTS } from './support';
import { e57, las, laz, lines, npy, pcd, ply, ptx } from './write';

const RECORDS = POINTS.map((point) => ({ xyz: point.map((value) => value * 8) }));
const EIGHTHS = { scale: [0.125, 0.125, 0.125], offset: [0, 0, 0] };
const CRS = [
  [
    'LASF_Projection',
    34735,
    pack('u16 u16 u16 u16', [
      [1, 1, 0, 1],
      [3072, 0, 1, 32617],
    ]),
  ],
  ['LASF_Projection', 2112, Buffer.from('PROJCS["a",UNIT["metre",1],AUTHORITY["EPSG","32617"]]')],
];
const COLORED = POINTS.map((point) => [...point, 10, 20, 30]);
const MESH = [
  ['vertex', 'x:f32 y:f32 z:f32 red:f32 green:f32 blue:f32', COLORED],
  ['face', 'vertex_indices:u8:i32', [[[0, 1, 2, 1, 0]]]],
  ['tristrips', 'vertex_indices:i32:i32', [[[0, 1, 2, -1]]]],
];
const SPLATS = [
  ['chunk', 'min_x:f32 min_y:f32 min_z:f32 max_x:f32 max_y:f32 max_z:f32', [[0, 0, 0, 1, 1, 1]]],
  ['vertex', 'packed_position:u32 packed_color:u32', [[5, 6]]],
];
const SCAN = {
  fields: { cartesianX: 'single', cartesianY: 'double', cartesianZ: { minimum: -99, maximum: 99, scale: 0.25 } },
  rows: POINTS.map(([x, y, z]) => [x, y, z * 4]),
};
const PCD = 'x:f32 y:f32 z:f32 rgb:u32 more:u8:2';

/** `POINTS` in every format. */
export const SAMPLES = [
  file('a.las', las(RECORDS, { ...EIGHTHS, minor: 4, format: 7, records: CRS, extended: CRS })),
  file('a.laz', laz(RECORDS, { ...EIGHTHS, chunks: 'variable' })),
  file('ascii.ply', ply('ascii', MESH)),
  file('binary.ply', ply('binary_big_endian', MESH)),
  file(
    'lists.ply',
    ply('binary_little_endian', [['vertex', 'a:u32:u8 x:f32 y:f32 z:f64', POINTS.map((point) => [[1], ...point])]]),
  ),
  ...['ascii', 'binary', 'binary_compressed'].map((encoding) => file(`${encoding}.pcd`, pcd(encoding, PCD, COLORED))),
  file('a.e57', e57([SCAN])),
  file('a.npy', npy("'<f4'", '(3, 6)', pack('f32 f32 f32 f32 f32 f32', COLORED))),
  file('named.npy', npy("[('xyz', '<f4', (3,)), ('i', '|u1')]", '(3,)', pack('f32 f32 f32 u8', COLORED))),
  file('a.bin', pack('f32 f32 f32 f32', COLORED)),
  file('a.csv', '# title\n"x","y","z",r,g,b\n', lines(COLORED, ',')),
  file('a.pts', '3\n', lines(COLORED)),
  file('a.ptx', ptx(COLORED)),
  file('utf16.txt', Buffer.from(`\ufeff${lines(POINTS, ';').replaceAll('.', ',')}`, 'utf16le')),
];

export const COMPRESSED_SPLAT = file('splat.ply', ply('binary_little_endian', SPLATS));
