/**
 * Reads the same files with Voxleaf's readers and with PDAL, and prints points per CPU-second of the whole process.
 * Usage: readers.js FOLDER [POINTS]. The files are written there by PDAL, unless they are there already.
 */
import { execFileSync, spawnSync } from 'node:child_process';
import { appendFileSync, existsSync, mkdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { formatBytes } from '../src/base/format';
import { openInput } from '../src/engine/open';

const RUNS = 2;
/** A process reads its file this often, so that starting up is a small part of its time. */
const COPIES = 6;
const TEXT = 'terrain.csv';
const FLOATS = 'X=float,Y=float,Z=float';
const LAS = { type: 'writers.las', dataformat_id: 3, scale_x: 0.001, scale_y: 0.001, scale_z: 0.001 };
const PLY = { type: 'writers.ply', dims: `${FLOATS},Red=uint8,Green=uint8,Blue=uint8` };
const PCD = { type: 'writers.pcd', order: 'X=Float,Y=Float,Z=Float,Intensity=Float', keep_unspecified: false };
const WRITERS = {
  'terrain.las': LAS,
  'terrain.laz': LAS,
  'binary.ply': { ...PLY, storage_mode: 'little endian' },
  'ascii.ply': { ...PLY, storage_mode: 'ascii', precision: 3 },
  'binary.pcd': { ...PCD, compression: 'binary' },
  'ascii.pcd': { ...PCD, compression: 'ascii', precision: 3 },
  'terrain.e57': { type: 'writers.e57' },
};

function writeTerrain(path: string, points: number): void {
  const side = Math.round(Math.sqrt(points));
  appendFileSync(path, 'X,Y,Z,Intensity,Red,Green,Blue\n');
  for (let line = 0; line < side; line++) {
    const rows = Array.from({ length: side }, (_, step) => {
      const [x, y] = [step, line].map((place) => (place + Math.random()) / 4);
      const z = 100 + 20 * Math.sin(x / 50) * Math.cos(y / 70) + Math.random() / 5;
      const shade = Math.floor(z + 30 * Math.random());
      return `${x.toFixed(3)},${y.toFixed(3)},${z.toFixed(3)},${shade * 9},${shade},${shade + 40},${shade >> 1}\n`;
    });
    appendFileSync(path, rows.join(''));
  }
}

function cpuSeconds(command: string[], input?: string): number {
  const times = Array.from({ length: RUNS }, () => {
    const script = 'TIMEFORMAT="%U %S"; time "$@"';
    const { status, stderr } = spawnSync('bash', ['-c', script, 'bash', ...command], { input, encoding: 'utf8' });
    if (status !== 0) throw new Error(stderr);
    const [user, system] = stderr.trim().split(/\s/).slice(-2);
    return Number(user) + Number(system);
  });
  return Math.min(...times);
}

async function countPoints(paths: string[]): Promise<number> {
  let records = 0;
  for (const path of paths)
    for await (const batch of (await openInput(path)).points?.batches() ?? []) records += batch.records;
  return records;
}

async function compare(folder: string, points: number): Promise<void> {
  mkdirSync(folder, { recursive: true });
  if (!existsSync(join(folder, TEXT))) writeTerrain(join(folder, TEXT), points);
  for (const [name, writer] of Object.entries(WRITERS)) {
    const input = JSON.stringify([TEXT, { ...writer, filename: name }]);
    if (!existsSync(join(folder, name))) execFileSync('pdal', ['pipeline', '--stdin'], { cwd: folder, input });
  }
  console.log('| File | Size | Voxleaf, M points/s | PDAL, M points/s | Ratio |\n| --- | --- | --- | --- | --- |');
  for (const name of [...Object.keys(WRITERS), TEXT]) {
    const path = join(folder, name);
    const paths = Array<string>(COPIES).fill(path);
    const millions = (COPIES * (await countPoints([path]))) / 1e6;
    const ours = millions / cpuSeconds([process.execPath, process.argv[1], '--read', ...paths]);
    const pdal =
      millions / cpuSeconds(['pdal', 'pipeline', '--stdin'], JSON.stringify([...paths, { type: 'writers.null' }]));
    const figures = [ours, pdal, ours / pdal].map((figure) => figure.toFixed(1));
    console.log(`| ${[name, formatBytes(statSync(path).size), ...figures].join(' | ')} |`);
  }
}

const [first, ...rest] = process.argv.slice(2);
await (first === '--read' ? countPoints(rest) : compare(first, Number(rest[0] ?? 5e6)));
