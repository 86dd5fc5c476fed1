import shader from '../../../../shaders/tree/channels/vote.wgsl';
import { dispose } from '../../../base/disposable';
import { CapacityError, InputError } from '../../../base/errors';
import { formatCount } from '../../../base/format';
import type { OwnedBuffer } from '../../../gpu/buffer';
import type { Gpu } from '../../../gpu/gpu';
import { maxWords } from '../channel';
import { addSamples, type ReducedColumn, type Reducer, type Samples } from './reducer';

/** Of shaders/tree/channels/vote.wgsl. */
const CLASS_BIAS = 2 ** 25;
const CLASS_TOO_LARGE = 2;

const LEAST_SLOTS = 2 ** 14;

class VoteTable implements Disposable {
  readonly tags: OwnedBuffer;
  readonly votes: OwnedBuffer;

  constructor(
    gpu: Gpu,
    readonly size: number,
  ) {
    using tags = gpu.zeroed(size * 4);
    this.votes = gpu.zeroed(size * 4);
    this.tags = tags.share();
  }

  [Symbol.dispose](): void {
    [this.tags, this.votes].forEach(dispose);
  }
}

/** The most frequent value, exactly. Memory grows with the distinct pairs of voxel and value. */
export class Vote implements Reducer {
  private table: VoteTable;

  constructor(
    private readonly gpu: Gpu,
    private readonly reduction: ReducedColumn,
  ) {
    this.table = this.tableOf(Math.max(reduction.voxelCount * 2, LEAST_SLOTS));
  }

  async add(samples: Samples): Promise<void> {
    const { gpu, reduction } = this;
    const range = { firstRank: 0, rankCount: reduction.voxelCount };
    const run = (faults: OwnedBuffer, CLAIMS: number) => {
      const constants = { CLAIMS, FROM_POINTS: Number(reduction.fromPoints) };
      addSamples(gpu, shader, samples, range, { ...this.bind(this.table), faults }, constants);
    };
    while (!(await this.fits((faults) => run(faults, 1)))) await this.grow();
    using unused = gpu.allocate(4);
    run(unused, 0);
  }

  finish(): void {
    const { gpu, table } = this;
    const { channel, voxelCount } = this.reduction;
    using mostVotes = gpu.zeroed(voxelCount * 4);
    gpu.clear(channel.values);
    const resources = { ...this.bind(table), mostVotes, winners: channel.values };
    gpu.forEach(shader, 'findMostVotes', table.size, resources);
    gpu.forEach(shader, 'findWinners', table.size, resources);
    gpu.forEach(shader, 'writeWinners', voxelCount, resources);
  }

  [Symbol.dispose](): void {
    dispose(this.table);
  }

  private tableOf(size: number): VoteTable {
    return new VoteTable(this.gpu, Math.min(size, maxWords(this.gpu)));
  }

  /** Kernels write to `written`, and read whole entries from the present table. */
  private bind(written: VoteTable) {
    const { size: oldSize, tags: oldTags, votes: oldVotes } = this.table;
    const { size, tags, votes } = written;
    return { tags, votes, oldTags, oldVotes, table: { size, oldSize, voxelCount: this.reduction.voxelCount } };
  }

  private async fits(claim: (faults: OwnedBuffer) => void): Promise<boolean> {
    using faults = this.gpu.zeroed(4);
    claim(faults);
    const [found] = new Uint32Array(await this.gpu.read(faults));
    if (found & CLASS_TOO_LARGE) {
      throw new InputError(`Classes must be below ${formatCount(CLASS_BIAS)} in magnitude to be combined.`);
    }
    return found === 0;
  }

  private async grow(): Promise<void> {
    for (let { size } = this.table; size < maxWords(this.gpu); size *= 2) {
      using stack = new DisposableStack();
      const larger = stack.use(this.tableOf(size * 2));
      const move = (faults: OwnedBuffer) =>
        this.gpu.forEach(shader, 'moveEntries', this.table.size, { ...this.bind(larger), faults });
      if (!(await this.fits(move))) continue;
      stack.move();
      dispose(this.table);
      this.table = larger;
      return;
    }
    throw new CapacityError(
      `The classes of ${formatCount(this.reduction.voxelCount)} voxels are more than this GPU can count. ` +
        'Use a larger voxel size, or leave the class channel out.',
    );
  }
}
