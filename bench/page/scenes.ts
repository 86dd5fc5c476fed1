import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { asBytes } from '../../src/base/binary';
import { RECORDED_PEERS } from '../peer';
import { torus } from '../torus';
import { WORKLOADS } from '../workloads';
import type { Editor } from './editor';

interface Origin {
  readonly folder: string;
  readonly seed: number;
  /** A file to use in place of the generated mesh. */
  readonly mesh?: string;
}

interface Setting {
  readonly editor: Editor;
  /** The scene's file. */
  readonly path: string;
  readonly seed: number;
  /** The strokes between the two that are timed. */
  readonly dabs: number;
}

type Timed = () => Promise<number | number[]>;

/** Any of a scene's actions may be left out, so each sets what it depends on. They report what they time. */
interface Scene {
  file(origin: Origin): Promise<string>;
  start(setting: Setting, report: (name: string, timed: Timed) => Promise<void>): Promise<void>;
  readonly actions: Record<string, (setting: Setting, report: (timed: Timed) => Promise<void>) => Promise<void>>;
}

const IDLE_MILLISECONDS = 5000;

interface Variant {
  readonly name?: string;
  /** How many times the file holds each point. */
  readonly copies?: number;
  readonly hasColor?: boolean;
  readonly budgetBytes?: number;
}

function withColors(xyz: Float32Array): Float32Array {
  const records = new Float32Array((xyz.length / 3) * 4);
  const words = new Uint32Array(records.buffer);
  for (let point = 0; point < xyz.length / 3; point++) {
    for (let axis = 0; axis < 3; axis++) records[4 * point + axis] = xyz[3 * point + axis];
    words[4 * point + 3] = Math.imul(xyz[3 * point + 2], 0x030201) | 0xff000000;
  }
  return records;
}

async function plyOf(workload: string, { folder, seed }: Origin, { copies = 1, hasColor }: Variant): Promise<string> {
  const path = join(folder, `${workload}-${seed}x${copies}${hasColor ? '-rgb' : ''}.ply`);
  if (existsSync(path)) return path;
  const xyz = WORKLOADS[workload].generate(seed);
  const properties = [
    ...['x', 'y', 'z'].map((axis) => `property float ${axis}\n`),
    ...(hasColor ? ['red', 'green', 'blue', 'alpha'] : []).map((part) => `property uchar ${part}\n`),
  ].join('');
  const header = `ply\nformat binary_little_endian 1.0\nelement vertex ${(copies * xyz.length) / 3}\n${properties}end_header\n`;
  await writeFile(path, [header, ...Array<Uint8Array>(copies).fill(asBytes(hasColor ? withColors(xyz) : xyz))]);
  return path;
}

async function check(workload: string, op: string, { editor, seed }: Setting): Promise<void> {
  const [voxels, expected] = [await editor.voxels(), RECORDED_PEERS.cudaRow(workload, op)?.voxels ?? NaN];
  // Another seed gives other points on the same shape.
  if (Math.abs(voxels - expected) <= (seed === 1 ? 0 : expected / 1000)) return;
  throw new Error(`${workload} ${op} shows ${voxels} voxels, not ${expected}`);
}

/** A torus of about as many triangles as the Stanford bunny has. */
async function meshOf({ folder, mesh }: Origin): Promise<string> {
  if (mesh) return mesh;
  const [{ positions, triangles }, path] = [torus(270, 128), join(folder, 'torus.obj')];
  const vertices = positions.map((position) => `v ${position.map((part) => part.toFixed(6)).join(' ')}\n`);
  const faces = triangles.map((corners) => `f ${corners.map((corner) => corner + 1).join(' ')}\n`);
  await writeFile(path, [...vertices, ...faces].join(''));
  return path;
}

/** Opens a cloud, and checks its grid. */
function cloud(workload: string, variant: Variant = {}): Omit<Scene, 'actions'> {
  const { name = workload, budgetBytes } = variant;
  return {
    file: (origin) => plyOf(workload, origin, variant),
    async start(setting, report) {
      if (budgetBytes) await setting.editor.setBudget(budgetBytes);
      const firstPicture = setting.editor.page.evaluate(() => user.firstPicture());
      await report(`open ${name}`, () => setting.editor.open(setting.path));
      await report('its first picture', () => firstPicture);
      await setting.editor.type('Voxel size', WORKLOADS[workload].voxelSize);
      await check(workload, 'index', setting);
    },
  };
}

/** To twice the size and back, between the earlier stops, so that the cache can answer none. */
function slideSize(editor: Editor, voxelSize: number): Promise<number[]> {
  const stops = Array.from({ length: 30 }, (_, step) => (step < 15 ? 2 * step + 2 : 59 - 2 * step));
  const powers = stops.map((stop) => Math.log10(voxelSize) + 0.01 * stop);
  return editor.slide('Voxel size', powers);
}

async function download(editor: Editor, leastBytes: number, until: 'ms' | 'handedOverMs'): Promise<number> {
  const saved = await editor.download();
  if (saved.bytes < leastBytes) throw new Error(`The download has only ${saved.bytes} bytes`);
  return saved[until];
}

/** Strokes of the eraser, spread over a band of the viewport. */
async function erase(editor: Editor, count: number, moves: number, top: number, height: number): Promise<number[]> {
  await editor.press('Erase');
  const [before, times] = [await editor.voxels(), [] as number[]];
  for (let stroke = 0; stroke < count; stroke++) {
    const [x, y] = [0.4 + 0.15 * ((stroke * 0.618) % 1), top + (height * stroke) / count];
    const path = Array.from({ length: moves }, (_, move) => [x + move * 0.004, y] as const);
    times.push(...(await editor.page.evaluate((path) => user.stroke(path), path)));
  }
  if ((await editor.voxels()) >= before) throw new Error('The strokes erased nothing');
  return times;
}

const TERRAIN_SIZE = WORKLOADS['terrain-100m'].voxelSize;

async function whileDilated(setting: Setting, act: () => Promise<void>): Promise<void> {
  await setting.editor.addStep('Dilate');
  await check('terrain-100m', 'dilate:26', setting);
  await act();
  await setting.editor.press('Undo');
}

const sliders: Scene['actions'] = {
  async 'voxel size slider'({ editor }, report) {
    await report(() => slideSize(editor, TERRAIN_SIZE));
    await editor.type('Voxel size', TERRAIN_SIZE);
  },
  async 'padding slider'({ editor }, report) {
    await report(() => editor.slide('Pad max', Array<number[]>(5).fill([1, 2, 3, 4, 3, 2]).flat()));
    await editor.type('Pad max', 0);
  },
};

const terrain: Scene = {
  ...cloud('terrain-100m'),
  actions: {
    ...sliders,
    'orbit 440M voxels': (setting, report) =>
      whileDilated(setting, () => report(() => setting.editor.page.evaluate(() => user.orbit(120)))),
    'make 352 MB': (setting, report) =>
      whileDilated(setting, () => report(() => download(setting.editor, 3e8, 'handedOverMs'))),
    'make and save 352 MB': (setting, report) =>
      whileDilated(setting, () => report(() => download(setting.editor, 3e8, 'ms'))),
    async 'make and save over 2 GiB'({ editor }, report) {
      await editor.type('Voxel size', 0.09);
      await report(() => download(editor, 2 ** 31, 'ms'));
    },
  },
};

const colored: Scene = { ...cloud('terrain-100m', { name: '100M with colour', hasColor: true }), actions: sliders };

const billion: Scene = { ...cloud('terrain-100m', { name: 'a billion', copies: 10 }), actions: sliders };

const streamed: Scene = {
  ...cloud('terrain-100m', { name: 'a billion in 4 GiB', copies: 10, budgetBytes: 2 ** 32 }),
  actions: { 'previewed size slider': ({ editor }, report) => report(() => slideSize(editor, TERRAIN_SIZE)) },
};

const shell: Scene = {
  ...cloud('shell-23m'),
  actions: {
    'brush stroke': ({ editor }, report) => report(() => erase(editor, 5, 12, 0.3, 0.08)),
    'many dabs': ({ editor, dabs }, report) => report(() => erase(editor, dabs, 1, 0.42, 0.16)),
    'brush stroke after those': ({ editor }, report) => report(() => erase(editor, 5, 12, 0.62, 0.08)),
  },
};

/** What a newcomer does first, on the sample and then on a mesh. */
const first: Scene = {
  file: meshOf,
  start: ({ editor }) => editor.page.waitForTimeout(IDLE_MILLISECONDS),
  actions: {
    async 'first click on Dual'({ editor }, report) {
      await report(() => editor.tick('Dual'));
      await editor.press('Undo');
    },
    'first export': ({ editor }, report) => report(() => download(editor, 1e4, 'handedOverMs')),
    'first brush stroke': ({ editor }, report) => report(() => erase(editor, 1, 4, 0.55, 0)),
    'first opening of a mesh': ({ editor, path }, report) => report(() => editor.open(path)),
    async 'mesh size slider'({ editor, path }, report) {
      await editor.open(path);
      const size = await editor.page.getByRole('spinbutton', { name: 'Voxel size', exact: true }).inputValue();
      await report(() => slideSize(editor, Number(size)));
    },
  },
};

export const SCENES = { first, shell, terrain, colored, billion, streamed };
