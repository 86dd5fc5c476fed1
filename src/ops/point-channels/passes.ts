import shader from '../../../shaders/ops/point-channels/locate-points.wgsl';
import '../../base/disposable';
import type { OwnedBuffer } from '../../gpu/buffer';
import type { Gpu } from '../../gpu/gpu';
import type { Grid } from '../../tree/grid';
import type { PointChunk } from '../points/cloud';
import { bindPoints } from '../points/quantiser';

/** A chunk with the rank of each record's voxel, or NONE. */
export interface Located extends Disposable {
  readonly chunk: PointChunk;
  readonly points: NonNullable<ReturnType<typeof bindPoints>>;
  readonly ranks: OwnedBuffer;
}

/** Undefined for a chunk without points. */
export function locate(
  gpu: Gpu,
  chunk: PointChunk,
  { lattice, topology }: Pick<Grid, 'lattice' | 'topology'>,
): Located | undefined {
  const points = bindPoints(chunk, lattice);
  if (!points) return undefined;
  using located = gpu.allocate(chunk.records * 4);
  const resources = { ...points.resources, ...topology.bind('grid'), ranks: located };
  gpu.forEach(shader, 'locatePoints', chunk.records, resources, points.constants);
  const ranks = located.share();
  return { chunk, points, ranks, [Symbol.dispose]: () => ranks[Symbol.dispose]() };
}

/** Work that goes over all the points once for each visitor that it yields. */
export type Passes<Item> = Generator<(item: Item) => void | Promise<void>, void, void>;

/** Runs the jobs side by side, so that they share each reading of the points. */
export async function runPasses<Item>(jobs: readonly Passes<Item>[], items: () => AsyncIterable<Item>): Promise<void> {
  try {
    for (;;) {
      const visitors = jobs.flatMap((job) => job.next().value ?? []);
      if (visitors.length === 0) return;
      for await (const item of items()) for (const visit of visitors) await visit(item);
    }
  } finally {
    for (const job of jobs) job.return();
  }
}
