import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { asBytes } from '../../src/base/binary';
import { peerRow } from '../peer';
import { WORKLOADS } from '../workloads';
import type { Editor } from './editor';

export interface Setting {
  readonly editor: Editor;
  readonly folder: string;
  readonly seed: number;
  /** The strokes between the two that are timed. */
  readonly dabs: number;
}

/** Yields each action under its name, to be run and reported before the scene goes on. */
type Scene = (setting: Setting) => AsyncGenerator<[string, () => Promise<number | number[]>]>;

async function plyOf(workload: string, { folder, seed }: Setting, copies = 1): Promise<string> {
  const path = join(folder, `${workload}-${seed}x${copies}.ply`);
  if (existsSync(path)) return path;
  const xyz = WORKLOADS[workload].generate(seed);
  const properties = ['x', 'y', 'z'].map((axis) => `property float ${axis}\n`).join('');
  const header = `ply\nformat binary_little_endian 1.0\nelement vertex ${(copies * xyz.length) / 3}\n${properties}end_header\n`;
  await writeFile(path, [header, ...Array<Uint8Array>(copies).fill(asBytes(xyz))]);
  return path;
}

async function check(workload: string, op: string, { editor, seed }: Setting): Promise<void> {
  const [voxels, expected] = [await editor.voxels(), peerRow(workload, op)?.voxels ?? NaN];
  // Another seed gives other points on the same shape.
  if (Math.abs(voxels - expected) <= (seed === 1 ? 0 : expected / 1000)) return;
  throw new Error(`${workload} ${op} shows ${voxels} voxels, not ${expected}`);
}

const terrain: Scene = async function* (setting) {
  const { editor } = setting;
  const { voxelSize } = WORKLOADS['terrain-100m'];
  const path = await plyOf('terrain-100m', setting);
  yield ['open terrain-100m', () => editor.open(path)];
  await editor.type('Voxel size', voxelSize);
  await check('terrain-100m', 'index', setting);
  // To twice the size and back, between the earlier stops, so that the cache can answer none.
  const stops = Array.from({ length: 30 }, (_, step) => (step < 15 ? 2 * step + 2 : 59 - 2 * step));
  const powers = stops.map((stop) => Math.log10(voxelSize) + 0.01 * stop);
  yield ['voxel size slider', () => editor.slide('Voxel size', powers)];
  await editor.type('Voxel size', voxelSize);
  yield ['padding slider', () => editor.slide('Pad max', Array<number[]>(5).fill([1, 2, 3, 4, 3, 2]).flat())];
  await editor.type('Pad max', 0);
  await editor.addStep('Dilate');
  await check('terrain-100m', 'dilate:26', setting);
  yield ['orbit 440M voxels', () => editor.page.evaluate(() => user.orbit(120))];
  const download = (leastBytes: number, until: 'ms' | 'handedOverMs') => async () => {
    const saved = await editor.download();
    if (saved.bytes < leastBytes) throw new Error(`The download has only ${saved.bytes} bytes`);
    return saved[until];
  };
  yield ['make 352 MB', download(3e8, 'handedOverMs')];
  yield ['make and save 352 MB', download(3e8, 'ms')];
  await editor.press('Undo');
  await editor.type('Voxel size', 0.09);
  yield ['make and save over 2 GiB', download(2 ** 31, 'ms')];
};

const huge: Scene = async function* (setting) {
  const path = await plyOf('terrain-100m', setting, 4);
  yield ['open 4.8 GB', () => setting.editor.open(path)];
  await setting.editor.type('Voxel size', WORKLOADS['terrain-100m'].voxelSize);
  await check('terrain-100m', 'index', setting);
};

const shell: Scene = async function* (setting) {
  const { editor } = setting;
  const path = await plyOf('shell-23m', setting);
  yield ['open shell-23m', () => editor.open(path)];
  await editor.type('Voxel size', WORKLOADS['shell-23m'].voxelSize);
  await check('shell-23m', 'index', setting);
  await editor.press('Erase');
  const strokes = (count: number, moves: number, top: number, height: number) => async () => {
    const [before, times] = [await editor.voxels(), [] as number[]];
    for (let stroke = 0; stroke < count; stroke++) {
      const [x, y] = [0.4 + 0.15 * ((stroke * 0.618) % 1), top + (height * stroke) / count];
      const path = Array.from({ length: moves }, (_, move) => [x + move * 0.004, y] as const);
      times.push(...(await editor.page.evaluate((path) => user.stroke(path), path)));
    }
    if ((await editor.voxels()) >= before) throw new Error('The strokes erased nothing');
    return times;
  };
  yield ['brush stroke', strokes(5, 12, 0.3, 0.08)];
  yield [`${setting.dabs} dabs`, strokes(setting.dabs, 1, 0.42, 0.16)];
  yield ['brush stroke after those', strokes(5, 12, 0.62, 0.08)];
};

export const SCENES = { shell, terrain, huge };
