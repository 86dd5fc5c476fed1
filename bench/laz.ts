/**
 * Times reading and writing LAZ, from file to GPU and back, on the first points of `terrain-100m` in point format 7.
 * Usage: laz.js FOLDER [POINTS] [SEED]. Use a memory disk for the folder.
 */
import '../src/base/disposable';
import { createWriteStream, mkdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { chunksOf } from '../src/base/streams';
import { createEngine } from '../src/engine/engine';
import { ByteWriter } from '../src/formats/bytes/byte-writer';
import { compressLas } from '../src/formats/laz/write';
import { WORKLOADS } from './workloads';

const RUNS = 3;
const TILES = 100;
const [HEADER_BYTES, POINT_FORMAT, RECORD_BYTES] = [375, 7, 36];

/** Millimetres, with a steady time and a colour that follows the height. */
function lasOf(xyz: Float32Array, first: number, count: number): Uint8Array {
  const out = new ByteWriter().text('LASF', 24).bytes([1, 4]).text('', 68).uint16(HEADER_BYTES).int32(HEADER_BYTES, 0);
  out.bytes([POINT_FORMAT]).uint16(RECORD_BYTES).text('', 24).float64(0.001, 0.001, 0.001).text('', 92).int64(count);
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

/** @param run Gives the number of points that it handled. */
async function time(op: string, points: number, run: () => Promise<number>): Promise<void> {
  const times = [];
  for (let round = 0; round < RUNS; round++) {
    const start = performance.now();
    const result = await run();
    times.push(performance.now() - start);
    if (result !== points) throw new Error(`${op} gave ${result} points, not ${points}`);
  }
  console.log([`terrain-${points / 1e6}m`, op, Math.min(...times).toFixed(0), times[0].toFixed(0), points].join('\t'));
}

const [folder, points = 30e6, seed = 1] = [process.argv[2], ...process.argv.slice(3).map(Number)] as const;
mkdirSync(folder, { recursive: true });
const xyz = WORKLOADS['terrain-100m'].generate(seed);
const [whole, written] = ['terrain.laz', 'written.laz'].map((name) => join(folder, name));
const tiles = Array.from({ length: TILES }, (_, tile) => join(folder, `tile-${tile}.laz`));
await saveLaz(whole, lasOf(xyz, 0, points));
for (const [tile, path] of tiles.entries()) await saveLaz(path, lasOf(xyz, (tile * points) / TILES, points / TILES));

await using engine = await createEngine();
const reading = (inputs: string | string[]) => async () => {
  using cloud = await engine.loadPoints(inputs);
  return cloud.pointCount;
};
console.log('workload\top\tms\tfirst ms\tresult');
await time('read-laz', points, reading(whole));
await time(`read-laz:${TILES}-files`, points, reading(tiles));
using cloud = await engine.loadPoints(whole);
using grid = await engine.voxelize(cloud, { voxelSize: 0.25 });
await time('write-laz', points, async () => {
  await pipeline(chunksOf(engine.writeLaz({ grid, cloud })), createWriteStream(written));
  return points;
});
if ((await reading(written)()) !== points) throw new Error('The written file does not have every point');
console.log(`${(statSync(written).size / points).toFixed(2)} bytes a point`);
