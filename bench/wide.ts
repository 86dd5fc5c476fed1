/**
 * Times whole commands of the built command line, on generated input and on ten times as much.
 * Usage: wide.js [--cli PATH] [--size POINTS] [--keep FOLDER]
 */
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { type Inputs, saveInputs, TILE_VOXEL_SIZE } from './wide-inputs';

const { values: flags } = parseArgs({
  options: {
    cli: { type: 'string', default: 'dist/node/cli.js' },
    size: { type: 'string', default: '500000' },
    keep: { type: 'string' },
  },
});

/** The numbers that `counted` finds in what the command prints must add up to between `least` and `most`. */
type Feature = [name: string, command: string, counted: RegExp, least: number, most?: number];

const BUILT = /: ([\d,]+) voxels? in /g;
const VOXELS = /^ +voxels +([\d,]+)$/gm;
const POINTS = /^ +points +([\d,]+)$/gm;
const TRIANGLES = /^ +triangles +([\d,]+)$/gm;
const PASSED = /^ +ok +checksum/gm;
const FILES = /^Wrote /gm;

/** In order: each file that is written is checked by a later command that reads it. */
function featuresOf({ points, voxels, tiles, voxelsOfTiles, strokes, meshArea, ...sizes }: Inputs): Feature[] {
  const cloud = `build cloud.ply --voxel-size ${sizes.voxelSize}`;
  const fog = `${cloud} --type density`;
  const mesh = `--voxel-size ${sizes.meshVoxelSize}`;
  const folder = `build tiles --voxel-size ${TILE_VOXEL_SIZE}`;
  // A surface that faces every way touches 1.5 voxels, and shows twice as many faces, for each face of its area.
  const around = (perFace: number) => [0.9 * perFace * meshArea, 1.1 * perFace * meshArea] as const;
  return [
    ['PLY to index grid', `${cloud} -o index.nvdb`, BUILT, voxels],
    ['PLY to point grid', `${cloud} --type points --checksum full -o points.nvdb`, BUILT, voxels],
    ['validate', 'validate points.nvdb', PASSED, 1],
    ['write LAS', `${cloud} -o out.las`, BUILT, voxels],
    ['inspect LAS', 'inspect out.las', POINTS, points],
    ['write .vdb', `${fog} -o fog.vdb`, BUILT, voxels],
    ['.vdb to PLY', 'build fog.vdb --points centres -o centres.ply', BUILT, voxels],
    ['inspect PLY', 'inspect centres.ply', POINTS, voxels],
    ['write .vdb, zip', `${fog} --codec zip -o zip.vdb`, BUILT, voxels],
    ['inspect .vdb, zip', 'inspect zip.vdb', VOXELS, voxels],
    ['write .nvdb, zip', `${fog} --codec zip -o zip.nvdb`, BUILT, voxels],
    ['merge, unzip, checksum', 'merge index.nvdb zip.nvdb --checksum full -o both.nvdb', FILES, 1],
    ['read .nvdb', 'build both.nvdb --batch --type mask -o masks.nvdb', BUILT, 2 * voxels],
    ['OBJ to signed distance', `build torus.obj ${mesh} --type sdf -o sdf.nvdb`, BUILT, ...around(6)],
    ['STL to GLB', `build torus.stl ${mesh} -o surface.glb`, BUILT, ...around(1.5)],
    // Coplanar faces merge, so there are fewer than two triangles to a face.
    ['inspect GLB', 'inspect surface.glb', TRIANGLES, around(1)[0], around(6)[1]],
    ['project of strokes', 'run strokes.voxleaf -o erased.nvdb', BUILT, voxels - 100 * strokes, voxels - strokes],
    ['many files', `${folder} -o joined.nvdb`, BUILT, voxelsOfTiles.joined],
    ['batch', `${folder} --batch -o batch.nvdb`, BUILT, voxelsOfTiles.apart],
    ['split', 'split batch.nvdb -o parts', FILES, tiles],
  ];
}

/** In seconds. A match without a number counts as one. */
function timed(cwd: string, [name, command, counted, least, most = least]: Feature): number {
  const start = performance.now();
  const words = [resolve(flags.cli), ...command.split(' ')];
  const output = execFileSync(process.execPath, words, { cwd, encoding: 'utf8', stdio: 'pipe', maxBuffer: Infinity });
  const seconds = (performance.now() - start) / 1000;
  const count = [...output.matchAll(counted)].reduce(
    (sum, [, text = '1']) => sum + Number(text.replaceAll(',', '')),
    0,
  );
  if (count < least || count > most) throw new Error(`${name} gave ${count}, not ${least} to ${most}:\n${output}`);
  return seconds;
}

const root = flags.keep ?? mkdtempSync(join(tmpdir(), 'voxleaf-bench-'));
try {
  const sizes = [Number(flags.size), 10 * Number(flags.size)];
  const folders = sizes.map((size) => join(root, `${size}`));
  const small = featuresOf(await saveInputs(folders[0], sizes[0]));
  const large = featuresOf(await saveInputs(folders[1], sizes[1]));
  // The first command also fills the driver's cache of shaders.
  timed(folders[0], small[0]);
  const row = (name: string, ...cells: string[]) => name.padEnd(24) + cells.map((cell) => cell.padStart(12)).join('');
  console.log(row('seconds, for points', ...sizes.map(String), 'ratio'));
  for (const [index, [name]] of small.entries()) {
    const [once, tenfold] = [timed(folders[0], small[index]), timed(folders[1], large[index])];
    console.log(row(name, once.toFixed(2), tenfold.toFixed(2), (tenfold / once).toFixed(1)));
  }
} finally {
  if (!flags.keep) rmSync(root, { recursive: true });
}
