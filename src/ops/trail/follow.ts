import { dequal } from 'dequal/lite';
import shader from '../../../shaders/ops/trail/sift.wgsl';
import { dispose } from '../../base/disposable';
import type { OwnedBuffer } from '../../gpu/buffer';
import type { Gpu } from '../../gpu/gpu';
import type { Lattice } from '../../model/lattice';
import { type Affine, composed, IDENTITY, inverted } from '../../model/placement';
import { Grid, partsOf } from '../../tree/grid';
import { bare } from '../../tree/layer';
import { dilateTopology, neighbourStencils } from '../../tree/sets/morphology';
import type { Cancellable } from '../../tree/source';
import { holding, opened } from '../../tree/tiles/layers';
import { kept } from '../../tree/tiles/work';
import { locate } from '../point-channels/passes';
import { type PointChunk, PointCloud } from '../points/cloud';
import { bindPoints } from '../points/quantiser';
import { voxelize } from '../points/voxelize';
import { hiddenRecords, noRecords, skippedRecords } from '../points/without';
import type { Place, PointAction, Voxels } from './actions';
import { movablePieces, movedChunk } from './move';

/** What has become of the records of a chunk. */
export interface Fate {
  /** With its positions in the space of the last grid's lattice. */
  readonly chunk: PointChunk;
  /** The same, with its positions in the world. */
  readonly world: PointChunk;
  /** A bit for each record that is no point any more, or never was one. */
  readonly removed: OwnedBuffer;
  /** For each record, the colour that it was painted, or zero. */
  readonly paint?: OwnedBuffer;
}

interface State {
  chunk: PointChunk;
  readonly removed: OwnedBuffer;
  paint?: OwnedBuffer;
}

const isSame = (a = IDENTITY, b = IDENTITY) => dequal(a, b);

/** Takes the points of a cloud through one action after another. */
class Follower implements Disposable {
  private readonly owned = new DisposableStack();
  /** Only the latest positions are kept, however often the points move. */
  private positions = new DisposableStack();
  private readonly states: State[] = [];
  /** From the positions that the chunks hold to the world. */
  private space: Affine | undefined;

  constructor(
    private readonly gpu: Gpu,
    private readonly options: Cancellable,
  ) {}

  add(cloud: PointCloud, mayMove: boolean): void {
    const { gpu, owned } = this;
    for (const whole of owned.use(cloud.share()).chunks) {
      for (const chunk of mayMove ? movablePieces(gpu, whole, owned) : [whole])
        this.states.push({ chunk, removed: owned.use(skippedRecords(gpu, chunk)) });
    }
  }

  async apply(action: PointAction): Promise<void> {
    if (action.kind === 'place') {
      this.enter(action.from);
      this.space = action.to;
    } else if (action.kind === 'sift') await this.sift(action);
    else {
      using taken = await this.voxels(action.taken);
      this.move({ ...IDENTITY, translation: action.offset }, taken);
    }
  }

  finish({ placement }: Place): Fate[] {
    const { gpu, owned, states, space } = this;
    const worlds = states.map(({ chunk }) =>
      isSame(space, undefined)
        ? { ...chunk, positions: owned.use(chunk.positions.share()) }
        : movedChunk(gpu, chunk, space ?? IDENTITY, owned),
    );
    this.enter(placement);
    return states.map((state, index) => ({ ...state, world: worlds[index] }));
  }

  [Symbol.dispose](): void {
    [this.positions, this.owned].forEach(dispose);
  }

  private move(by: Affine, taken?: Grid): void {
    using made = new DisposableStack();
    for (const state of this.states) {
      using located = taken && locate(this.gpu, state.chunk, taken);
      state.chunk = movedChunk(this.gpu, state.chunk, by, made, located?.ranks);
    }
    this.positions.dispose();
    this.positions = made.move();
  }

  /** Brings the positions into the space of lattices with this placement. */
  private enter(placement: Affine | undefined): void {
    if (!isSame(this.space, placement)) this.move(composed(placement && inverted(placement), this.space ?? IDENTITY));
    this.space = placement;
  }

  private async voxels(voxels: Voxels): Promise<Grid> {
    const { placement, lattice } = voxels;
    this.enter(placement);
    if (voxels instanceof Grid) return this.nearPoints(voxels);
    using occupied = await this.occupied(lattice);
    using placed = occupied.with({ placement });
    using made = await voxels.of(placed);
    return await this.nearPoints(made);
  }

  private async occupied(lattice: Lattice): Promise<Grid> {
    using cloud = new PointCloud({ chunks: this.states.map(({ chunk }) => chunk), sources: [], skipped: 0 });
    return await voxelize(this.gpu, cloud, lattice, this.options);
  }

  /** The grid with leaves in place of the tiles at or next to a point, and without the others. */
  private async nearPoints(grid: Grid): Promise<Grid> {
    if (grid.tiles.length === 0) return grid.share();
    using owned = new DisposableStack();
    const work = { gpu: this.gpu, owned, signal: this.options.signal };
    const { topology } = await kept(work, this.occupied({ ...grid.lattice, pinned: true }));
    const near = await kept(work, dilateTopology(this.gpu, topology, neighbourStencils(26), work));
    const [voxels] = await opened(work, grid.layers, holding(work, [bare(1, near)]));
    return grid.with(partsOf([voxels]));
  }

  private async sift(action: PointAction & { kind: 'sift' }): Promise<void> {
    const { gpu } = this;
    using after = await this.voxels(action.after);
    using before = action.before && (await this.nearPoints(action.before));
    for (const state of this.states) {
      const { chunk, removed } = state;
      const [points, earlier] = [after, before].map((grid) => grid && bindPoints(chunk, grid.lattice));
      if (!points) continue;
      const { constants } = points;
      const resources = { ...points.resources, ...after.topology.bind('grid'), removed };
      const work = { count: chunk.records, steps: 4 };
      if (before && earlier) {
        using closeness = gpu.allocate(chunk.records * 4);
        const bound = { ...earlier.resources, ...before.topology.bind('grid'), removed, closeness };
        gpu.forEach(shader, 'measureCloseness', work, bound, constants);
        gpu.forEach(shader, 'removeDeserted', work, { ...resources, closeness }, constants);
      } else {
        using spared = (action.sparesHidden ? hiddenRecords : noRecords)(gpu, chunk);
        gpu.forEach(shader, 'removeOutside', chunk.records, { ...resources, spared }, constants);
      }
      if (!after.colors) continue;
      const paint = (state.paint ??= this.owned.use(gpu.zeroed(chunk.records * 4)));
      gpu.forEach(shader, 'takePaint', chunk.records, { ...resources, colors: after.colors.values, paint }, constants);
    }
  }
}

export interface Fates extends Disposable {
  readonly fates: readonly Fate[];
}

/** What the actions make of a cloud's points. They cost one or two passes over the points each. */
export async function follow(
  gpu: Gpu,
  cloud: PointCloud,
  actions: readonly PointAction[],
  last: Place,
  options: Cancellable,
): Promise<Fates> {
  using stack = new DisposableStack();
  const follower = stack.use(new Follower(gpu, options));
  follower.add(cloud, last.placement !== undefined || actions.some(({ kind }) => kind !== 'sift'));
  for (const action of actions) {
    options.signal?.throwIfAborted();
    await follower.apply(action);
  }
  const fates = follower.finish(last);
  const owned = stack.move();
  return { fates, [Symbol.dispose]: () => owned.dispose() };
}
