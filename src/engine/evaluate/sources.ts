import { CapacityError, InputError } from '../../base/errors';
import { unionOfBoxes } from '../../base/vec3';
import type { Input } from '../../formats/bytes/sources';
import type { OpenedInput } from '../../formats/definition';
import { frameOf } from '../../formats/volume/crs-metadata';
import type { Mesh } from '../../model/mesh';
import type { PointSource, ReadOptions } from '../../model/points';
import type { GpuMesh } from '../../ops/mesh/load';
import type { PointCloud } from '../../ops/points/cloud';
import { loadPoints } from '../../ops/points/load';
import { pointNotices } from '../../ops/points/notices';
import type { Device } from '../device';
import { gridsIn } from '../grid-files';
import { openSource } from '../import';
import type { FileSource, Source, SourceFiles } from '../recipe';
import type { Progress, SourceSummary } from './evaluation';
import type { StoredGrid } from './fields';
import { type HoldingKey, Holdings, type Loading } from './holdings';

/** The project refers to a file that it has not been given. */
export class MissingSourceError extends InputError {
  override name = 'MissingSourceError';

  constructor(readonly source: FileSource) {
    super(`${source.fileName}: is not stored with the project. Open that file again.`);
  }
}

/** A source with its content. */
export interface BoundSource {
  readonly source: Source;
  /** Changes with the content. */
  readonly version: string;
  readonly files: SourceFiles;
}

export interface SourceEvents {
  readonly onProgress?: (progress: Progress) => void;
  /** More points have arrived for `pointsSoFar`. */
  readonly onGrow?: () => void;
}

/** Reads each source once, in whichever forms are asked for, and keeps it on the GPU. */
export class SourceStore implements AsyncDisposable {
  readonly holdings = new Holdings();
  /** What the loaded clouds take on the GPU. */
  residentBytes = 0;
  private readonly summaries = new Map<string, SourceSummary>();
  private readonly snapshots = new Map<string, () => PointCloud>();
  /** Weak, so that the bytes of a file that has been closed can go. */
  private readonly versions = new WeakMap<object, string>();

  constructor(
    private readonly device: Device,
    private readonly events: SourceEvents,
  ) {}

  bind(source: Source, files: SourceFiles): BoundSource {
    if (source.kind === 'sample') return { source, files, version: `sample ${source.seed}` };
    const input = inputOf({ source, files });
    const reading = source.columns ? JSON.stringify(source.columns) : '';
    if (typeof input === 'string') return { source, files, version: `path ${input}${reading}` };
    const version = this.versions.get(input) ?? crypto.randomUUID();
    this.versions.set(input, version);
    return { source, files, version: version + reading };
  }

  /** Undefined for the sample, which is no file. */
  async opened(bound: BoundSource): Promise<OpenedInput | undefined> {
    if (bound.source.kind === 'sample') return undefined;
    return this.file(bound);
  }

  /** The points of a cloud, or the vertices of a mesh. */
  points(bound: BoundSource): Promise<PointSource> {
    const { source } = bound;
    return this.hold('points', [bound], async () => {
      const opened = await this.opened(bound);
      const points =
        source.kind === 'sample'
          ? (await import('../sample/island')).sampleIsland(source)
          : (opened?.points ?? (await import('../../model/mesh')).meshVertices(await this.mesh(bound)));
      const { format, records = 0, up, crs, notices } = points.info;
      const hasFaces = opened?.hasFaces ?? false;
      this.describe(source, {
        kind: 'points',
        format,
        hasFaces,
        points: records,
        streamed: true,
        table: opened?.table,
        up,
        crs,
        notices,
      });
      return points;
    });
  }

  /** Undefined if the GPU turns out to have no room for it. */
  cloud(bound: BoundSource): Promise<PointCloud | undefined> {
    const { source } = bound;
    return this.hold('cloud', [bound], async ({ owned, signal }, reading) => {
      // A cancelled load may end after the next one has begun, so it lets go at once.
      signal.addEventListener('abort', () => this.snapshots.delete(source.id));
      const points = await this.points(bound);
      const onGrow = (snapshot: () => PointCloud) => {
        signal.throwIfAborted();
        this.snapshots.set(source.id, snapshot);
        this.events.onGrow?.();
      };
      try {
        const cloud = owned.use(await loadPoints(this.device.gpu, points, { ...reading, onGrow }));
        this.snapshots.set(source.id, () => cloud.share());
        const bytes = cloudBytes(cloud);
        this.residentBytes += bytes;
        owned.defer(() => (this.residentBytes -= bytes));
        const { pointCount, hiddenCount, bounds } = cloud;
        const skipped = cloud.skipped - hiddenCount;
        const notices = [...points.info.notices, ...pointNotices(pointCount + hiddenCount, skipped)];
        this.describe(source, { points: pointCount, skipped, bounds, streamed: false, notices });
        return cloud;
      } catch (error) {
        signal.throwIfAborted();
        this.snapshots.delete(source.id);
        // A reader's limit has the file's name, and would stop a streamed build too.
        if (error instanceof CapacityError && !error.message.startsWith(points.info.name)) return undefined;
        throw error;
      }
    });
  }

  /** What has been loaded of a cloud, for the caller to dispose. */
  pointsSoFar(sourceId: string): PointCloud | undefined {
    return this.snapshots.get(sourceId)?.();
  }

  /** The union of the meshes. */
  gpuMesh(bounds: readonly BoundSource[]): Promise<GpuMesh> {
    return this.hold('gpu mesh', bounds, async ({ owned, signal }) => {
      const meshes: Mesh[] = [];
      for (const bound of bounds) meshes.push(await this.mesh(bound));
      const { loadMesh } = await import('../../ops/mesh/load');
      return owned.use(await this.device.gpu.confirmed(() => loadMesh(this.device.gpu, meshes, { signal })));
    });
  }

  /** One grid of a file, or all of them. */
  grids(bound: BoundSource, index?: number): Promise<readonly Pick<StoredGrid, 'name' | 'grid' | 'form'>[]> {
    const { source } = bound;
    return this.hold(`grids ${index}`, [bound], async ({ owned }, reading) => {
      const opened = await this.file(bound);
      const all = await gridsIn(opened, reading);
      if (index !== undefined && index >= all.length) throw new InputError(`${source.name}: has no grid ${index}`);
      const { importGrid } = await import('../../formats/volume/upload');
      const { readGrids } = await import('../../formats/volume/color-grids');
      const [grids, notices] = [[] as Pick<StoredGrid, 'name' | 'grid' | 'form'>[], new Set<string>()];
      const frames = [];
      for await (const leaves of readGrids(all, reading, index)) {
        const grid = owned.use(await this.device.gpu.confirmed(() => importGrid(this.device.gpu, leaves)));
        grids.push({ name: leaves.name, grid, form: leaves.form });
        frames.push(frameOf(leaves.metadata));
        for (const notice of leaves.notices) notices.add(notice);
      }
      const format = opened.format.label;
      const bounds = unionOfBoxes(grids.map(({ grid }) => grid.worldBounds));
      this.describe(source, { kind: 'grids', format, bounds, ...frames[0], notices: [...notices] });
      return grids;
    });
  }

  /** What is known of a source, once it has been read. */
  summary({ id, name }: Source): SourceSummary | undefined {
    const summary = this.summaries.get(id);
    return summary && { ...summary, name };
  }

  describe({ id, name }: Source, found: Partial<SourceSummary>): void {
    const counts = { points: 0, skipped: 0, triangles: 0, bounds: null };
    const blank = { id, name, kind: 'points', format: '', hasFaces: false, streamed: false, notices: [] } as const;
    this.summaries.set(id, { ...blank, ...counts, ...this.summaries.get(id), ...found });
  }

  /** Keeps what `load` makes of these sources for as long as they are all in use. */
  hold<Value>(
    form: string,
    bounds: readonly BoundSource[],
    load: (loading: Loading, reading: ReadOptions) => Promise<Value>,
  ): Promise<Value> {
    const task = `Reading ${bounds.length === 1 ? bounds[0].source.name : `${bounds.length} files`}`;
    const onProgress = (fraction: number) => this.events.onProgress?.({ task, fraction });
    return this.holdings.get(keyOf(form, bounds), (loading) => load(loading, { signal: loading.signal, onProgress }));
  }

  release(form: string, bounds: readonly BoundSource[]): void {
    this.holdings.release(keyOf(form, bounds).slot);
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.holdings[Symbol.asyncDispose]();
  }

  private file(bound: BoundSource): Promise<OpenedInput> {
    return this.hold('opened', [bound], (_, reading) => openSource(bound.source, inputOf(bound), reading));
  }

  private mesh(bound: BoundSource): Promise<Mesh> {
    return this.hold('mesh', [bound], async (_, reading) => {
      const opened = await this.file(bound);
      const { readMesh } = await import('../../formats/mesh/read');
      const mesh = await readMesh(opened, { ...reading, siblings: companionsOf(bound) });
      const { format, up, notices, positions, triangles } = mesh;
      const counts = { points: positions.length / 3, triangles: triangles.length / 3 };
      this.describe(bound.source, { kind: 'mesh', hasFaces: true, streamed: false, format, up, notices, ...counts });
      return mesh;
    });
  }
}

function keyOf(form: string, bounds: readonly BoundSource[]): HoldingKey {
  const users = bounds.map(({ source }) => source.id);
  return { slot: JSON.stringify([form, users]), version: bounds.map(({ version }) => version).join(), users };
}

function inputOf({ source, files }: Pick<BoundSource, 'source' | 'files'>): Input {
  if (source.kind !== 'file') throw new InputError(`${source.name}: holds only points`);
  const input = files.get(source.id);
  if (input === undefined) throw new MissingSourceError(source);
  return input;
}

function companionsOf({ source, files }: BoundSource): Input[] {
  return source.kind === 'file' ? (source.companions ?? []).flatMap((id) => files.get(id) ?? []) : [];
}

export function cloudBytes({ chunks }: PointCloud): number {
  return chunks.reduce((total, { positions, attributes }) => total + positions.size + (attributes?.size ?? 0), 0);
}
