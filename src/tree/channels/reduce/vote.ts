import shader from '../../../../shaders/tree/channels/vote.wgsl';
import { dispose } from '../../../base/disposable';
import { CapacityError } from '../../../base/errors';
import { formatCount } from '../../../base/format';
import type { OwnedBuffer } from '../../../gpu/buffer';
import type { Gpu } from '../../../gpu/gpu';
import type { Constants } from '../../../gpu/kernel';
import { backgroundBits, maxWords, zeroedByRank } from '../channel';
import { addSamples, type ReducedColumn, type Reducer, type Samples, wordOrder } from './reducer';

const LEAST_SLOTS = 2 ** 14;

class VoteTable implements Disposable {
  readonly tags: OwnedBuffer;
  readonly votes: OwnedBuffer;

  constructor(
    gpu: Gpu,
    readonly size: number,
    tagWords: number,
  ) {
    using tags = gpu.zeroed(size * tagWords * 4);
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
  private readonly tagWords: number;
  private readonly maxSlots: number;
  private readonly constants: Constants;

  constructor(
    private readonly gpu: Gpu,
    private readonly reduction: ReducedColumn,
  ) {
    this.tagWords = reduction.fromPoints ? 1 : 2;
    this.maxSlots = Math.floor(maxWords(gpu) / this.tagWords);
    this.constants = { ...wordOrder(reduction.channel), FROM_POINTS: Number(reduction.fromPoints) };
    if (reduction.voxelCount > this.maxSlots) throw this.tooMany();
    this.table = this.tableOf(Math.max(reduction.voxelCount * 2, LEAST_SLOTS));
  }

  async add(samples: Samples): Promise<void> {
    const { gpu, reduction } = this;
    const range = { firstRank: 0, rankCount: reduction.voxelCount };
    const run = (isFull: OwnedBuffer, CLAIMS: number) =>
      addSamples(gpu, shader, samples, range, { ...this.bind(this.table), isFull }, { ...this.constants, CLAIMS });
    while (!(await this.fits((isFull) => run(isFull, 1)))) await this.grow();
    using unused = gpu.allocate(4);
    run(unused, 0);
  }

  finish(): void {
    const { gpu, table, constants } = this;
    const { channel, component, voxelCount } = this.reduction;
    using mostVotes = zeroedByRank(gpu, voxelCount);
    using winners = zeroedByRank(gpu, voxelCount);
    const fallback = backgroundBits(channel)[component];
    const output = { firstRank: 0, rankCount: voxelCount, components: channel.components, component, fallback };
    const resources = { ...this.bind(table), mostVotes, winners, output, result: channel.values };
    gpu.forEach(shader, 'findMostVotes', table.size, resources, constants);
    gpu.forEach(shader, 'findWinners', table.size, resources, constants);
    gpu.forEach(shader, 'writeWinners', voxelCount, resources, constants);
  }

  [Symbol.dispose](): void {
    dispose(this.table);
  }

  private tableOf(size: number): VoteTable {
    return new VoteTable(this.gpu, Math.min(size, this.maxSlots), this.tagWords);
  }

  /** Kernels write to `written`, and read whole entries from the present table. */
  private bind(written: VoteTable) {
    const { size: oldSize, tags: oldTags, votes: oldVotes } = this.table;
    const { size, tags, votes } = written;
    return { tags, votes, oldTags, oldVotes, table: { size, oldSize } };
  }

  private async fits(claim: (isFull: OwnedBuffer) => void): Promise<boolean> {
    using isFull = this.gpu.zeroed(4);
    claim(isFull);
    return new Uint32Array(await this.gpu.read(isFull))[0] === 0;
  }

  private async grow(): Promise<void> {
    for (let { size } = this.table; size < this.maxSlots; size *= 2) {
      using stack = new DisposableStack();
      const larger = stack.use(this.tableOf(size * 2));
      const move = (isFull: OwnedBuffer) =>
        this.gpu.forEach(shader, 'moveEntries', this.table.size, { ...this.bind(larger), isFull }, this.constants);
      if (!(await this.fits(move))) continue;
      stack.move();
      dispose(this.table);
      this.table = larger;
      return;
    }
    throw this.tooMany();
  }

  private tooMany(): CapacityError {
    return new CapacityError(
      `The labels of ${formatCount(this.reduction.voxelCount)} voxels are more than this GPU can count. ` +
        `Use a larger voxel size, or leave the ${this.reduction.channel.name} channel out.`,
    );
  }
}
