import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { asBytes } from '../src/base/binary';
import { vec3 } from '../src/base/vec3';
import { changeGrid } from '../src/engine/changes';
import { writeProject } from '../src/engine/file/project-file';
import { importFiles } from '../src/engine/import';
import { EMPTY_RECIPE } from '../src/engine/recipe';
import { createStep } from '../src/engine/steps/step';
import { ByteWriter } from '../src/formats/bytes/byte-writer';
import { writePly } from '../src/formats/ply/write';
import { pointsFromArray } from '../src/model/point-array';
import type { Edit } from '../src/ops/edit/types';
import { countOnCpu } from './count';
import { torus, TORUS_AREA } from './torus';
import { WORKLOADS } from './workloads';

/** For each point of the cloud. */
const SHARES = { triangles: 1 / 10, strokes: 1 / 500, tiles: 1 / 5000, meshes: 1 / 5000 };
const TILE_POINTS = 500;
const LINES_AT_ONCE = 2 ** 16;
export const TILE_VOXEL_SIZE = 0.05;
const SMALL_MESH_TRIANGLES = 10_000;
export const MESH_RESOLUTION = 128;

/** What the files in a folder hold. Voxels shrink as the input grows, so that the result grows as much. */
export interface Inputs {
  readonly points: number;
  readonly voxelSize: number;
  readonly voxels: number;
  readonly tiles: number;
  readonly voxelsOfTiles: { readonly joined: number; readonly apart: number };
  readonly strokes: number;
  readonly meshes: number;
  readonly meshVoxelSize: number;
  /** In faces of those voxels. */
  readonly meshArea: number;
}

function shell(points: number): Float32Array {
  const xyz = new Float32Array(points * 3);
  for (let at = 0, seed = 1; at < xyz.length; seed++) {
    const part = WORKLOADS['shell-100k'].generate(seed).subarray(0, xyz.length - at);
    xyz.set(part, at);
    at += part.length;
  }
  return xyz;
}

const savePoints = (path: string, xyz: Float32Array) => writeFile(path, writePly(pointsFromArray(xyz)));

/** A torus, with shared vertices as OBJ and with loose triangles as STL. */
function torusFiles(triangleCount: number) {
  const side = Math.round(Math.sqrt(triangleCount / 2));
  const { positions, triangles } = torus(side, side);
  const vertexLines = positions.map((xyz) => `v ${xyz.map((value) => value.toFixed(6)).join(' ')}\n`);
  const faceLines = triangles.map(([a, b, c]) => `f ${a + 1} ${b + 1} ${c + 1}\n`);
  const stl = new ByteWriter().text('', 80).int32(triangles.length);
  for (const corners of triangles) {
    let at = stl.append(50) + 8;
    for (const corner of corners) for (const value of positions[corner]) stl.view.setFloat32((at += 4), value, true);
  }
  return { obj: [vertexLines.join(''), faceLines.join('')], stl: stl.take() };
}

async function saveMeshes(folder: string, triangles: number, smallOnes: number): Promise<void> {
  for (const [extension, content] of Object.entries(torusFiles(triangles)))
    await writeFile(join(folder, `torus.${extension}`), content);
  const { obj } = torusFiles(SMALL_MESH_TRIANGLES);
  await mkdir(join(folder, 'meshes'), { recursive: true });
  for (let index = 0; index < smallOnes; index++) await writeFile(join(folder, 'meshes', `${index}.obj`), obj);
}

function* lines(xyz: Float32Array, end = '\n'): Generator<string> {
  for (let first = 0; first < xyz.length; first += 3 * LINES_AT_ONCE) {
    const part = Array.from(xyz.subarray(first, first + 3 * LINES_AT_ONCE));
    yield part.map((value, at) => `${+value.toFixed(6)}${at % 3 < 2 ? ' ' : end}`).join('');
  }
}

/** Rows of `width` floats that begin with x, y and z. */
function rows(xyz: Float32Array, width: number): Uint8Array {
  const floats = new Float32Array((xyz.length / 3) * width);
  xyz.forEach((value, at) => (floats[Math.floor(at / 3) * width + (at % 3)] = value));
  return asBytes(floats);
}

const pcdHeader = (count: number) =>
  `VERSION 0.7\nFIELDS x y z\nSIZE 4 4 4\nTYPE F F F\nWIDTH ${count}\nHEIGHT 1\nPOINTS ${count}\nDATA binary\n`;
const PTX_POSE = '0 0 0\n1 0 0\n0 1 0\n0 0 1\n1 0 0 0\n0 1 0 0\n0 0 1 0\n0 0 0 1\n';

/** The cloud in simple formats that Voxleaf only reads, by extension. */
export const PLAIN_CLOUDS: Record<string, (xyz: Float32Array) => Iterable<string | Uint8Array>> = {
  xyz: lines,
  pcd: (xyz) => [pcdHeader(xyz.length / 3), asBytes(xyz)],
  ptx: (xyz) => [`${xyz.length / 3}\n1\n${PTX_POSE}`, ...lines(xyz, ' 0.5\n')],
  bin: (xyz) => [rows(xyz, 4)],
  splat: (xyz) => [rows(xyz, 8).map((byte, at) => (at % 32 < 24 ? byte : 255))],
};

/** Each stroke starts on a point of the cloud, and so erases something. */
async function saveProject(folder: string, xyz: Float32Array, size: number, strokes: number): Promise<void> {
  const steps = Array.from({ length: strokes }, (_, point) => {
    const path = Array.from({ length: 8 }, (_, move) => vec3((axis) => xyz[point * 3 + axis] + (move * size) / 2));
    return createStep('edit', { edit: { kind: 'erase', shape: 'sphere', radius: 2 * size, path } satisfies Edit });
  });
  const { recipe, files } = await importFiles(EMPTY_RECIPE, [join(folder, 'cloud.ply')]);
  const resolution = { kind: 'size', voxelSize: vec3(() => size) } as const;
  const { stream } = await writeProject(changeGrid(recipe, recipe.grids[0].id, { resolution, steps }), files);
  await writeFile(join(folder, 'strokes.voxleaf'), stream);
}

export async function saveInputs(folder: string, points: number): Promise<Inputs> {
  const [triangles, strokes, tiles, meshes] = Object.values(SHARES).map((share) => Math.ceil(points * share));
  const [xyz, voxelSize] = [shell(points), 4 / Math.sqrt(points)];
  await mkdir(join(folder, 'tiles'), { recursive: true });
  await savePoints(join(folder, 'cloud.ply'), xyz);
  for (const [extension, content] of Object.entries(PLAIN_CLOUDS))
    await writeFile(join(folder, `out.${extension}`), content(xyz));
  await writeFile(join(folder, 'indices.xyz'), lines(xyz.map((value) => Math.round(value / voxelSize))));
  await saveMeshes(folder, triangles, meshes);
  await saveProject(folder, xyz, voxelSize, strokes);

  // Away from the origin, where eight upper nodes would meet in every grid of a batch.
  const tiled = xyz.subarray(0, tiles * TILE_POINTS * 3).map((value) => 2 + value);
  let apart = 0;
  for (let tile = 0; tile < tiles; tile++) {
    const part = tiled.subarray(tile * TILE_POINTS * 3, (tile + 1) * TILE_POINTS * 3);
    await savePoints(join(folder, 'tiles', `${tile}.ply`), part);
    apart += countOnCpu(part, TILE_VOXEL_SIZE).voxels;
  }
  return {
    points,
    voxelSize,
    voxels: countOnCpu(xyz, voxelSize).voxels,
    tiles,
    voxelsOfTiles: { joined: countOnCpu(tiled, TILE_VOXEL_SIZE).voxels, apart },
    strokes,
    meshes,
    meshVoxelSize: Math.sqrt(TORUS_AREA / triangles),
    meshArea: triangles,
  };
}
