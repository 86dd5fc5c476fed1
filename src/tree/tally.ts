import { TALLY_BLOCK } from '../../shaders/tree/build/tally.wgsl';
import { dispose } from '../base/disposable';
import type { OwnedBuffer } from '../gpu/buffer';
import type { Gpu } from '../gpu/gpu';

export interface Tallied {
  readonly totals: readonly [number, number];
  readonly report: Uint32Array;
}

const blockWordsOf = (items: number) => Math.ceil(items / TALLY_BLOCK) * 2;

/** The host's side of shaders/tree/build/tally.wgsl. */
export class Tally implements Disposable {
  private constructor(
    private readonly gpu: Gpu,
    private readonly items: number,
    readonly buffer: OwnedBuffer,
  ) {}

  static zeroed(gpu: Gpu, items: number, reportWords: number): Tally {
    return new Tally(gpu, items, gpu.zeroed((items * 2 + blockWordsOf(items) + reportWords) * 4));
  }

  /** What each holds, in one round trip. */
  static async read(...tallies: Tally[]): Promise<Tallied[]> {
    const bytes = await tallies[0].gpu.read(...tallies.map(({ buffer, items }) => ({ buffer, offset: items * 8 })));
    let offset = 0;
    return tallies.map(({ buffer, items }) => {
      const blockWords = blockWordsOf(items);
      const words = new Uint32Array(bytes, offset, buffer.size / 4 - items * 2);
      offset += words.byteLength;
      const totals: [number, number] = [0, 0];
      for (let word = 0; word < blockWords; word++) totals[word & 1] += words[word];
      return { totals, report: words.subarray(blockWords) };
    });
  }

  share(): Tally {
    return new Tally(this.gpu, this.items, this.buffer.share());
  }

  [Symbol.dispose](): void {
    dispose(this.buffer);
  }
}
