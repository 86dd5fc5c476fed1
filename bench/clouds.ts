import { AXES } from '../src/base/vec3';
import { openInput } from '../src/engine/open';
import { pointsFromArray } from '../src/model/point-array';
import type { PointSource } from '../src/model/points';
import { toWorld } from '../src/ops/points/cloud';
import { encodingOf } from '../src/ops/points/load';
import { WORKLOADS } from './workloads';

export interface Cloud {
  readonly source: PointSource;
  /** The same points in world units, without the skipped ones. */
  readonly xyz: Float32Array | Float64Array;
  readonly voxelSize: number;
}

async function worldPoints(source: PointSource): Promise<Float64Array> {
  const world: number[] = [];
  for await (const { coordinates } of source.batches()) {
    const { xyz } = coordinates;
    const encoding = encodingOf(coordinates);
    for (let at = 0; at < xyz.length; at += 3) {
      if (!Number.isNaN(xyz[at])) for (const axis of AXES) world.push(toWorld(encoding, xyz[at + axis], axis));
    }
  }
  return Float64Array.from(world);
}

/** @param name A workload, or a file and a voxel size as `scan.laz@0.5`. */
export async function cloudNamed(name: string, seed: number): Promise<Cloud> {
  if (name in WORKLOADS) {
    const { generate, voxelSize } = WORKLOADS[name];
    const xyz = generate(seed);
    return { source: pointsFromArray(xyz), xyz, voxelSize };
  }
  const [, path, size] = /^(.+)@([^@]+)$/.exec(name) ?? [];
  const source = path ? (await openInput(path)).points : undefined;
  if (!source) throw new Error(`${name} is not a point cloud and a voxel size, such as scan.laz@0.5`);
  return { source, xyz: await worldPoints(source), voxelSize: Number(size) };
}
