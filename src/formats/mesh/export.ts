import '../../base/disposable';
import { streamOf, type StreamOptions } from '../../base/streams';
import { vec3 } from '../../base/vec3';
import { scaled } from '../../model/placement';
import type { SurfaceMesh } from '../../ops/to-mesh/arrays';
import { checkMeshing, type MeshPlan, planMeshes } from '../../ops/to-mesh/plan';
import type { Exporter } from '../exported';
import { crsMetadata } from '../volume/crs-metadata';
import { localOrigin } from '../volume/local-origin';
import { placementMetadata } from '../volume/recorded-frame';
import { turned, turnedUp, type UpAxis } from '../volume/up-axis';

/** A file with no more triangles is made to learn its size, which merging and simplifying leave open. */
const MAX_TRIAL_TRIANGLES = 100_000;
/** Of the progress, for building the meshes. */
const BUILDING_SHARE = 0.5;

export interface NamedMesh extends SurfaceMesh {
  readonly name: string;
  /** How its coordinates differ from the source's, and their system. */
  readonly metadata: Readonly<Record<string, unknown>>;
}

export interface MeshWriter {
  /** The axis that must point up, where the format has one. */
  readonly up?: UpAxis;
  /** About how many bytes a mesh takes. */
  sizeOf(plan: MeshPlan): number;
  write(meshes: readonly NamedMesh[]): Iterable<Uint8Array> | AsyncIterable<Uint8Array>;
}

/** Coordinates are float32 in every reader, so a distant grid is written around a local origin. */
export function meshFile(writer: MeshWriter): Exporter {
  return async (gpu, items, settings) => {
    checkMeshing(settings);
    const grids = items.map(({ grid }) => grid);
    const from = items[0].up ?? 'z';
    const up = { from, to: writer.up ?? (settings.up === 'keep' ? from : settings.up) };
    const origin = localOrigin(grids);
    const originShift = turned(origin, up);
    const view = turnedUp(
      scaled(
        [1, 1, 1],
        vec3((axis) => -origin[axis]),
      ),
      up,
    );
    const planned = (owned: DisposableStack, signal = settings.signal) =>
      planMeshes(gpu, grids, { ...settings, view, signal }, owned);
    const estimateOf = (plans: readonly MeshPlan[]) => plans.reduce((total, plan) => total + writer.sizeOf(plan), 0);

    async function* written(plans: readonly MeshPlan[], { signal, onProgress }: StreamOptions = {}) {
      const meshes: NamedMesh[] = [];
      for (const [index, { name, crs }] of items.entries()) {
        const metadata = {
          ...placementMetadata({ originShift }),
          up_axis: up.to,
          source_up_axis: from,
          ...crsMetadata(crs),
        };
        meshes.push({ ...(await plans[index].build()), name, metadata });
        onProgress?.((BUILDING_SHARE * meshes.length) / items.length);
      }
      let share = BUILDING_SHARE;
      for await (const chunk of writer.write(meshes)) {
        signal?.throwIfAborted();
        yield chunk;
        onProgress?.((share = Math.min(share + ((1 - BUILDING_SHARE) * chunk.length) / (estimateOf(plans) + 1), 1)));
      }
      onProgress?.(1);
    }

    async function* chunks(options?: StreamOptions) {
      using owned = new DisposableStack();
      yield* written(await planned(owned, options?.signal), options);
    }

    async function estimateSize(): Promise<number> {
      using owned = new DisposableStack();
      const plans = await planned(owned);
      if (plans.reduce((total, { work }) => total + work, 0) > MAX_TRIAL_TRIANGLES) return estimateOf(plans);
      let size = 0;
      for await (const chunk of written(plans)) size += chunk.length;
      return size;
    }

    return { originShift, estimateSize, stream: (options) => streamOf(chunks(options)) };
  };
}

const ROWS_PER_CHUNK = 2 ** 16;

/** What `encode` makes of each run of rows. */
export function* inChunks<Chunk>(count: number, encode: (first: number, end: number) => Chunk): Generator<Chunk> {
  for (let first = 0; first < count; first += ROWS_PER_CHUNK)
    yield encode(first, Math.min(first + ROWS_PER_CHUNK, count));
}
