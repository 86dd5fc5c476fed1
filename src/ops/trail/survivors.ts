import { dispose } from '../../base/disposable';
import type { Gpu } from '../../gpu/gpu';
import type { PointSource, ReadOptions } from '../../model/points';
import type { PointCloud } from '../points/cloud';
import { cloudsOf } from '../points/grid-points';
import { movesPoints, type Place, type PointTrail } from './actions';
import { type Fate, type Fates, follow } from './follow';

/** The records of one source at the end of a trail. Each fate is valid until the next is asked for. */
export interface Survivors {
  readonly source: PointSource;
  readonly trail: PointTrail;
  readonly isMoved: boolean;
  fates(options: ReadOptions): AsyncIterable<Fate>;
}

/**
 * One for each of the trail's sources. Points that are on the GPU are followed once, and what that takes goes to
 * `owned`. Others are followed shard by shard, each time that they are read.
 */
export function survivorsOf(
  gpu: Gpu,
  trail: PointTrail,
  last: Place & { readonly withHidden: boolean },
  owned: DisposableStack,
): Survivors[] {
  const { points, actions } = trail;
  const followed = (cloud: PointCloud, options: ReadOptions) =>
    gpu.confirmed(() => follow(gpu, (last.withHidden && cloud.withHidden) || cloud, actions, last, options));
  const cloud = owned.use(points.cloud?.share());
  let resident: Fates | undefined;
  owned.defer(() => dispose(resident));

  async function* fatesOf(source: PointSource, options: ReadOptions): AsyncGenerator<Fate> {
    if (!cloud) {
      for await (const shard of cloudsOf(gpu, { ...points, sources: [source] }, options)) {
        using result = await followed(shard, options);
        yield* result.fates;
      }
      return;
    }
    const result = resident ?? (await followed(cloud, options));
    if (!owned.disposed) resident ??= result;
    using spare = resident === result ? undefined : result;
    yield* (spare ?? result).fates.filter(({ chunk }) => chunk.info === source.info);
  }
  const isMoved = movesPoints(trail);
  return [...new Set(cloud?.origins ?? points.sources)].map((source) => ({
    source,
    trail,
    isMoved,
    fates: (options) => fatesOf(source, options),
  }));
}
