import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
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
const SHARES = { triangles: 1 / 10, strokes: 1 / 500, tiles: 1 / 5000 };
const TILE_POINTS = 500;
export const TILE_VOXEL_SIZE = 0.05;

/** What the files in a folder hold. Voxels shrink as the input grows, so that the result grows as much. */
export interface Inputs {
  readonly points: number;
  readonly voxelSize: number;
  readonly voxels: number;
  readonly tiles: number;
  readonly voxelsOfTiles: { readonly joined: number; readonly apart: number };
  readonly strokes: number;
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
async function saveMeshes(folder: string, triangleCount: number): Promise<void> {
  const side = Math.round(Math.sqrt(triangleCount / 2));
  const { positions, triangles } = torus(side, side);
  const vertexLines = positions.map((xyz) => `v ${xyz.map((value) => value.toFixed(6)).join(' ')}\n`);
  const faceLines = triangles.map(([a, b, c]) => `f ${a + 1} ${b + 1} ${c + 1}\n`);
  await writeFile(join(folder, 'torus.obj'), [vertexLines.join(''), faceLines.join('')]);
  const stl = new ByteWriter().text('', 80).int32(triangles.length);
  for (const corners of triangles) {
    let at = stl.append(50) + 8;
    for (const corner of corners) for (const value of positions[corner]) stl.view.setFloat32((at += 4), value, true);
  }
  await writeFile(join(folder, 'torus.stl'), stl.take());
}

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
  const [triangles, strokes, tiles] = Object.values(SHARES).map((share) => Math.ceil(points * share));
  const [xyz, voxelSize] = [shell(points), 4 / Math.sqrt(points)];
  await mkdir(join(folder, 'tiles'), { recursive: true });
  await savePoints(join(folder, 'cloud.ply'), xyz);
  await saveMeshes(folder, triangles);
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
    meshVoxelSize: Math.sqrt(TORUS_AREA / triangles),
    meshArea: triangles,
  };
}
