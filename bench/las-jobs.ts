import { createWriteStream, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { writeFiles } from '../src/cli/output';
import { loadPoints } from '../src/engine/library/loading';
import { prepareFile } from '../src/engine/library/writing';
import { openInput } from '../src/engine/open';
import { ByteWriter } from '../src/formats/bytes/byte-writer';
import { compressLas } from '../src/formats/laz/write';
import type { Gpu } from '../src/gpu/gpu';
import { createLattice } from '../src/model/lattice';
import { removeIslands } from '../src/ops/islands/islands';
import { voxelize } from '../src/ops/points/voxelize';
import { temporaryFolder } from './folder';
import { exactly, type Jobs } from './jobs';

const TILES = 100;
const [HEADER_BYTES, POINT_FORMAT, RECORD_BYTES] = [375, 7, 36];

/** As cpu-peers.tsv names them, and the same points cut into many files. */
export const LAS_ROWS = [
  'read-las',
  'read-laz',
  `read-laz:${TILES}-files`,
  'write-las',
  'write-laz',
  'write-ply',
  'write-las:cleaned',
];

/** Millimetres, with a steady time and a colour that follows the height. */
function lasOf(xyz: ArrayLike<number>, first: number, count: number): Uint8Array {
  const out = new ByteWriter().text('LASF', 24).bytes([1, 4]).text('', 68).uint16(HEADER_BYTES).int32(HEADER_BYTES, 0);
  out.bytes([POINT_FORMAT]).uint16(RECORD_BYTES).text('', 24).float64(0.001, 0.001, 0.001).text('', 92).int64(count);
  // Every point is a first return.
  out.int64(count);
  out.append(HEADER_BYTES - out.length + count * RECORD_BYTES);
  const { view } = out;
  for (let point = first, at = HEADER_BYTES; point < first + count; point++, at += RECORD_BYTES) {
    for (let axis = 0; axis < 3; axis++) view.setInt32(at + 4 * axis, Math.round(1000 * xyz[3 * point + axis]), true);
    view.setUint8(at + 14, 0x11);
    view.setFloat64(at + 22, 3e8 + point * 1e-5, true);
    const shade = xyz[3 * point + 2] & 255;
    for (let part = 0; part < 3; part++) view.setUint16(at + 30 + 2 * part, ((shade * (part + 1)) & 255) * 257, true);
  }
  return out.take();
}

async function saveLaz(path: string, las: Uint8Array): Promise<void> {
  async function* chunks() {
    yield las;
  }
  await pipeline(compressLas(chunks), createWriteStream(path));
}

/** From files in `TMPDIR` to the GPU, and back to a closed file. These rows count points in place of voxels. */
export async function* lasJobs(gpu: Gpu, xyz: ArrayLike<number>, voxelSize: number): Jobs {
  using owned = new DisposableStack();
  const folder = owned.use(temporaryFolder()).path;
  const points = xyz.length / 3;
  const [las, laz] = ['in.las', 'in.laz'].map((name) => join(folder, name));
  const tiles = Array.from({ length: TILES }, (_, tile) => join(folder, `tile-${tile}.laz`));
  const whole = lasOf(xyz, 0, points);
  writeFileSync(las, whole);
  await saveLaz(laz, whole);
  for (const [tile, path] of tiles.entries()) await saveLaz(path, lasOf(xyz, (tile * points) / TILES, points / TILES));

  const common = { inputBytes: 0, voxels: exactly(points) };
  for (const [row, inputs] of [las, laz, tiles].entries()) {
    const run = async () => {
      using read = await loadPoints(gpu, inputs);
      return { voxels: read.pointCount, leaves: 0, bytes: 0 };
    };
    yield [LAS_ROWS[row], { ...common, run }];
  }
  const cloud = owned.use(await loadPoints(gpu, las));
  const grid = owned.use(await voxelize(gpu, cloud, createLattice(voxelSize)));
  const cleaned = owned.use(await removeIslands(gpu, grid, { minVoxels: 2 }));
  const jobs = [
    ['las', grid],
    ['laz', grid],
    ['ply', grid],
    ['las', cleaned],
  ] as const;
  for (const [format, voxels] of jobs) {
    const path = join(folder, `out.${format}`);
    const run = async () => {
      using file = await prepareFile(gpu, { grid: voxels, cloud }, { format });
      const [bytes] = await writeFiles([{ path, stream: () => file.stream() }]);
      return { voxels: (await openInput(path)).points?.info.records ?? 0, leaves: 0, bytes };
    };
    const isWhole = voxels === grid;
    const expected = isWhole ? common : { ...common, voxels: [cleaned.voxelCount, points] as const };
    yield [
      `write-${format}${isWhole ? '' : ':cleaned'}`,
      { ...expected, prepare: async () => rmSync(path, { force: true }), run },
    ];
  }
}
