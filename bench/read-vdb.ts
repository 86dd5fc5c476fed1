/**
 * Times reading `.vdb` files onto the GPU beside OpenVDB's times, and `build --each` on many small meshes.
 * Usage: read-vdb.js FOLDER [SEED] [SHARE]. The folder should be on a memory disk. A share below 1 shrinks the inputs.
 */
import { createWriteStream, mkdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Writable } from 'node:stream';
import { formatBytes, formatCount } from '../src/base/format';
import { runCli } from '../src/cli/program';
import { OUTPUT_CHOICES } from '../src/formats/settings';
import { createEngine, type Grid } from '../src/index';
import { COLOR } from '../src/model/channel';
import { allocateChannel, withChannels } from '../src/tree/channels/channel';
import { median } from './measure';
import { cpuPeerTime } from './peer';
import { torus } from './torus';
import { WORKLOADS } from './workloads';

const RUNS = 3;
const MESHES = 1000;

const [folder, seed = '1', given = '1'] = process.argv.slice(2);
const share = Number(given);
mkdirSync(folder, { recursive: true });
await using engine = await createEngine();

async function timeReading(workload: string, grid: Grid): Promise<void> {
  const path = join(folder, 'read.vdb');
  for (const codec of OUTPUT_CHOICES.codec) {
    const peerMs = cpuPeerTime(workload, `read-vdb:${codec}`);
    if (!peerMs) continue;
    await engine.writeVdb(grid, { codec }).pipeTo(Writable.toWeb(createWriteStream(path)));
    const times = [];
    for (let run = 0; run < RUNS; run++) {
      const start = performance.now();
      using grids = await engine.loadGrids(path);
      await engine.gpu.idle();
      times.push(performance.now() - start);
      if (grids.some((read) => read.grid.voxelCount !== grid.voxelCount)) throw new Error(`${workload} lost voxels`);
    }
    const ms = median(times);
    const peer = share === 1 ? [peerMs, `${(peerMs / ms).toFixed(1)}x`] : ['', ''];
    const sizes = [formatCount(grid.voxelCount), formatBytes(statSync(path).size)];
    console.log(`| ${[workload, codec, ...sizes, times[0].toFixed(0), ms.toFixed(0), ...peer].join(' | ')} |`);
  }
  rmSync(path);
}

async function timeTorus(): Promise<void> {
  const { positions, triangles } = torus(Math.ceil(1024 * Math.sqrt(share)), Math.ceil(512 * Math.sqrt(share)));
  using mesh = await engine.loadMesh({
    positions: Float32Array.from(positions.flat()),
    triangles: Uint32Array.from(triangles.flat()),
  });
  using grid = await engine.voxelizeMesh(mesh, { voxelSize: 0.002 / Math.sqrt(share), mode: 'sdf' });
  await timeReading('torus-1m@0.002', grid);
}

async function timeTerrain(): Promise<void> {
  const { generate, voxelSize } = WORKLOADS['terrain-30m'];
  using cloud = await engine.loadPoints(generate(Number(seed)).subarray(0, 3 * Math.ceil(30e6 * share)));
  using cells = await engine.voxelize(cloud, { voxelSize });
  using counted = await engine.addChannels(cells, cloud, { names: ['count'] });
  await timeReading('terrain-30m@0.25', counted);
  using color = allocateChannel(engine.gpu, COLOR, cells.voxelCount);
  const colors = new Uint32Array(cells.voxelCount).map(() => 0xff000000 | (Math.random() * 2 ** 24));
  await engine.gpu.upload(color.values, 0, colors);
  using colored = withChannels(counted, [color]);
  await timeReading('terrain-30m@0.25+color', colored);
}

async function timeEach(): Promise<void> {
  const [meshes, count] = [join(folder, 'meshes'), Math.ceil(MESHES * share)];
  mkdirSync(join(meshes, 'in'), { recursive: true });
  const { positions, triangles } = torus(100, 50);
  const faces = triangles.map((corners) => `f ${corners.map((corner) => corner + 1).join(' ')}\n`).join('');
  for (let index = 0; index < count; index++) {
    // As tall as they are wide, so that each array is a whole cube.
    const vertices = positions.map(([x, y, z]) => [x + index, y, (z * 1.35) / 0.35].map((at) => at.toFixed(6)));
    writeFileSync(
      join(meshes, `in/${index}.obj`),
      vertices.map((vertex) => `v ${vertex.join(' ')}\n`).join('') + faces,
    );
  }
  for (const use of ['mesh', 'solid']) {
    const words = ['build', join(meshes, 'in'), '--each', '--resolution', '128', '--as', use, '--quiet'];
    const start = performance.now();
    const status = await runCli([...words, '-o', join(meshes, 'out/{name}.npy')], process);
    if (status !== 0) throw new Error('build --each failed');
    const seconds = ((performance.now() - start) / 1000).toFixed(1);
    console.log(`${formatCount(count)} meshes of 10,000 triangles as ${use}, to arrays of 128^3: ${seconds} s`);
    rmSync(join(meshes, 'out'), { recursive: true });
  }
  rmSync(meshes, { recursive: true });
}

console.log(`| Workload | Codec | Voxels | File | First ms | ms | OpenVDB ms | Ratio |\n${'| --- '.repeat(8)}|`);
await timeTorus();
await timeTerrain();
await timeEach();
