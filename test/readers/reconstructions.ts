/** Small writers of the formats of splats and of COLMAP, made from their descriptions. */
import { gzipSync } from 'node:zlib';
import { COLORS, pack, POINTS } from './support';
import { join } from './write';

export const ALPHAS = [255, 0, 51];

export const splat = () =>
  pack(
    `${'f32 '.repeat(6)}${'u8 '.repeat(8)}`.trim(),
    POINTS.map((point, i) => [...point, 0.5, 1, 2, ...COLORS[i], ALPHAS[i], 192, 128, 128, 0]),
  );

/** A Zstandard frame of one block that is stored as it is. */
const zstd = (bytes) =>
  join(pack('u32 u8 u8 u16 u8', [[0xfd2fb528, 32, bytes.length, 1 | (bytes.length << 3), 0]]), bytes);

/** Unpacked, for the versions that are gzipped. */
export function spz(version) {
  const fixed = (value) => pack('i32', [[value * 4096]]).subarray(0, 3);
  const dc = (value) => Math.round(127.5 + (0.15 * 255 * (value / 255 - 0.5)) / 0.28209479);
  const planes = [
    join(POINTS.flat().map(fixed)),
    Buffer.from(ALPHAS),
    Buffer.from(COLORS.flat().map(dc)),
    Buffer.alloc(9, 176),
    Buffer.alloc(version > 2 ? 12 : 9),
  ];
  const header = join('NGSP', pack('u32 u32 u8 u8 u8 u8', [[version, 3, 0, 12, 0, version > 3 ? planes.length : 0]]));
  if (version < 4) return join(header, planes);
  const sizes = planes.map((plane) => [zstd(plane).length, plane.length]);
  return join(header, pack('u32', [[32], [0], [0], [0]]), pack('u64 u64', sizes), planes.map(zstd));
}

export const spzFile = (version) => (version < 4 ? gzipSync(spz(version)) : spz(version));

export const colmap = () =>
  join(
    pack('u64', [[3]]),
    POINTS.map((point, i) =>
      join(
        pack('u64 f64 f64 f64 u8 u8 u8 f64 u64', [[9 + i, ...point, ...COLORS[i], i / 4, i]]),
        Buffer.alloc(8 * i, 1),
      ),
    ),
  );
