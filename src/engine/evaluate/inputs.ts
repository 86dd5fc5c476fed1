import { dispose } from '../../base/disposable';
import { CapacityError, InputError } from '../../base/errors';
import { requireValue } from '../../model/point-values';
import { type PointSource, prefetchFrom } from '../../model/points';
import { actsOnPoints } from '../../ops/definition';
import type { GpuMesh } from '../../ops/mesh/load';
import { binnedCloud } from '../../ops/points/binned';
import { PointCloud } from '../../ops/points/cloud';
import type { GridPoints } from '../../ops/points/grid-points';
import { previewCloud } from '../../ops/points/preview';
import { roomFor } from '../../ops/points/residency';
import { SHARD_RECORDS, type ShardOptions } from '../../ops/points/shards';
import { ColumnCache } from '../../ops/points/values';
import type { Device } from '../device';
import { holdsGrids } from '../grid-files';
import type { GridRecipe, Source, SourceFiles } from '../recipe';
import { modeOf } from '../registry/modes';
import { definitionOf, type Step } from '../steps/step';
import { blamed } from './blame';
import type { StoredGrid } from './fields';
import { type BoundSource, cloudBytes, type SourceStore } from './sources';

/** A second copy of the points is made only if GPU memory is then no fuller than this. */
const BINNED_SHARE = 0.7;
/** The GPU memory to have for each record of a shard, so that shards leave most of it to the grid. */
const BYTES_PER_SHARD_RECORD = 256;

/** What a grid is built from, loaded. */
export interface GridInputs extends Disposable {
  /** Changes with any of them. */
  readonly version: string;
  readonly points?: GridPoints;
  readonly mesh?: GpuMesh;
  readonly grids: readonly StoredGrid[];
}

export interface InputContext {
  readonly device: Device;
  readonly store: SourceStore;
  readonly sources: ReadonlyMap<string, Source>;
  readonly files: SourceFiles;
  readonly bins?: boolean;
  readonly previews?: boolean;
}

/** The attributes that these steps filter points by. */
export function attributesRead(steps: readonly Step[]): Set<string> {
  const names = steps.flatMap(({ op, params }) => {
    const definition = definitionOf(op);
    return (actsOnPoints(definition) && definition.reads?.(params)) || [];
  });
  return new Set(names);
}

function filterOf({ gpu }: Device, steps: readonly Step[]): ShardOptions['filter'] {
  if (steps.length === 0) return undefined;
  return async (cloud) => {
    using stack = new DisposableStack();
    let kept = stack.use(cloud.share());
    for (const { op, params } of steps) {
      const definition = definitionOf(op);
      if (actsOnPoints(definition)) kept = stack.use(await definition.filterPoints(gpu, kept, params));
    }
    return kept.share();
  };
}

/** Loads the clouds if the GPU has room for them all, and otherwise leaves none of them loaded. */
async function loadAllOrNone({ device, store }: InputContext, bounds: readonly BoundSource[]): Promise<boolean> {
  const waiting = [];
  for (const bound of bounds) {
    const [points, opened] = [await store.points(bound), await store.opened(bound)];
    using loaded = store.pointsSoFar(bound.source.id);
    if (!loaded) waiting.push({ bound, points, info: points.info, bytes: opened?.bytes.size });
  }
  if (waiting.length > 0 && !(await device.memory.allows(roomFor(waiting, store.residentBytes)))) return false;
  const sources = waiting.map(({ points }) => points);
  for (const [index, { bound }] of waiting.entries()) {
    prefetchFrom(sources, index);
    if (await store.cloud(bound)) continue;
    for (const each of waiting) store.release('cloud', [each.bound]);
    return false;
  }
  return true;
}

/** For grids that are loaded in turn: gives the function that starts on one's first file and on those of the next few. */
export async function prefetcherOf({ store, sources, files }: InputContext, grids: readonly GridRecipe[]) {
  const [clouds, places] = [[] as PointSource[], new Map<GridRecipe, number>()];
  for (const grid of grids) {
    const source = sources.get(grid.inputs.at(0)?.source ?? '');
    if (!source || !files.has(source.id) || store.summary(source)) continue;
    // Loading the grid reports a fault as that grid's.
    const opened = await store.opened(store.bind(source, files)).catch(() => undefined);
    if (opened?.points && !opened.hasFaces) places.set(grid, clouds.push(opened.points) - 1);
  }
  return (grid: GridRecipe) => {
    const place = places.get(grid);
    if (place !== undefined) prefetchFrom(clouds, place);
  };
}

async function residentCloud(context: InputContext, bounds: readonly BoundSource[]): Promise<PointCloud | undefined> {
  const { store } = context;
  // Decided once, because the answer depends on what else is loaded.
  if (!(await store.hold('fits', bounds, () => loadAllOrNone(context, bounds)))) return undefined;
  using stack = new DisposableStack();
  const clouds = [];
  for (const bound of bounds) {
    const cloud = await store.cloud(bound);
    if (!cloud) return undefined;
    clouds.push(stack.use(cloud.share()));
  }
  return PointCloud.join(clouds);
}

async function binnedIfRoom(device: Device, cloud: PointCloud, signal: AbortSignal): Promise<PointCloud> {
  if (device.memory.liveBytes + cloudBytes(cloud) > device.memory.capacityBytes * BINNED_SHARE) return cloud.share();
  try {
    return await binnedCloud(device.gpu, cloud, { signal });
  } catch (error) {
    if (error instanceof CapacityError) return cloud.share();
    throw error;
  }
}

async function loadGridPoints(
  context: InputContext,
  grid: GridRecipe,
  filters: readonly Step[],
  bounds: readonly BoundSource[],
  version: string,
  owned: DisposableStack,
): Promise<GridPoints> {
  const { device, store } = context;
  const sources: PointSource[] = [];
  for (const bound of bounds) sources.push(await store.points(bound));
  const infos = sources.map(({ info }) => info);
  for (const attribute of attributesRead(filters)) requireValue(infos, attribute);
  const filter = filterOf(device, filters);
  const shardRecords = Math.ceil(Math.min(SHARD_RECORDS, device.memory.capacityBytes / BYTES_PER_SHARD_RECORD));
  const sharding = { filter, shardRecords };
  const all = owned.use(await residentCloud(context, bounds));
  if (all) {
    const key = { slot: `points of ${grid.id}`, version, users: [grid.id] };
    const shared = all.share();
    const prepared = await store.holdings
      .get(key, async (loading) => {
        const kept = loading.owned.use((await filter?.(shared)) ?? shared.share());
        return {
          kept,
          columns: loading.owned.use(new ColumnCache()),
          binned: context.bins ? loading.owned.use(await binnedIfRoom(device, kept, loading.signal)) : kept,
        };
      })
      .finally(() => dispose(shared));
    const [cloud, binned] = [owned.use(prepared.kept.share()), owned.use(prepared.binned.share())];
    const { columns } = prepared;
    return { sources, sharding, cloud, binned, columns, overview: async () => ({ cloud: all.share(), stride: 1 }) };
  }
  const overview = async () => {
    const { cloud, stride } = await store.hold('preview', bounds, async (loading, reading) => {
      const maxPoints = Math.ceil(shardRecords / 2);
      return loading.owned.use(await previewCloud(device.gpu, sources, { ...reading, maxPoints }));
    });
    return { cloud: cloud.share(), stride };
  };
  // Filters may need attributes that a sample does not have.
  if (!context.previews || filter) return { sources, sharding, overview };
  const sample = owned.use((await overview()).cloud);
  return { sources, sharding, overview, binned: sample, isSample: true };
}

/** @param filters The steps that act on points. */
export async function loadInputs(
  context: InputContext,
  grid: GridRecipe,
  filters: readonly Step[],
): Promise<GridInputs> {
  const { store, sources, files } = context;
  using owned = new DisposableStack();
  const [clouds, meshes, grids] = [[] as BoundSource[], [] as BoundSource[], [] as StoredGrid[]];
  const mode = modeOf(grid);
  const versions: unknown[] = filters.map(({ op, params }) => [op, params]);
  for (const input of grid.inputs) {
    const source = sources.get(input.source);
    if (!source) throw new InputError(`The grid "${grid.name}" uses a source that the project does not have.`);
    const bound = store.bind(source, files);
    versions.push([bound.version, input.grid]);
    const opened = await store.opened(bound);
    if (opened && holdsGrids(opened)) {
      const stored = await store.grids(bound, input.grid);
      const isAlone = stored.length === 1 && grid.inputs.filter((other) => other.source === source.id).length === 1;
      grids.push(
        ...stored.map(({ grid, ...rest }) => ({ ...rest, grid: owned.use(grid.share()), source: source.id, isAlone })),
      );
    } else if (opened?.hasFaces && mode.fromMesh) {
      meshes.push(bound);
    } else if (!mode.fromPoints) {
      const use = mode.label.toLowerCase();
      throw new InputError(`${source.name}: has no faces, which building as ${use} needs. Points can be spheres.`);
    } else {
      clouds.push(bound);
    }
  }
  const idle = clouds.length === 0 && filters.at(0);
  if (idle)
    throw blamed(
      new InputError(`The step ${definitionOf(idle.op).label} acts on points, and "${grid.name}" has none.`),
      { step: idle.id },
    );
  const version = JSON.stringify(versions);
  const points = clouds.length > 0 ? await loadGridPoints(context, grid, filters, clouds, version, owned) : undefined;
  const mesh = meshes.length > 0 ? owned.use((await store.gpuMesh(meshes)).share()) : undefined;
  const kept = owned.move();
  return {
    version: points?.isSample ? `${version} sample` : version,
    points,
    mesh,
    grids,
    [Symbol.dispose]: () => kept.dispose(),
  };
}
