import { TALLY_BLOCK } from '../../shaders/tree/build/tally.wgsl';
import { dispose } from '../base/disposable';
import type { OwnedBuffer } from '../gpu/buffer';
import type { Gpu } from '../gpu/gpu';

/** The host's side of shaders/tree/build/tally.wgsl. */
export class Tally implements Disposable {
  readonly buffer: OwnedBuffer;
  private readonly blockWords: number;

  constructor(
    private readonly gpu: Gpu,
    private readonly items: number,
    reportWords: number,
  ) {
    this.blockWords = Math.ceil(items / TALLY_BLOCK) * 2;
    this.buffer = gpu.zeroed((items * 2 + this.blockWords + reportWords) * 4);
  }

  async read(): Promise<{ totals: [number, number]; report: Uint32Array }> {
    const words = new Uint32Array(await this.gpu.read({ buffer: this.buffer, offset: this.items * 8 }));
    const totals: [number, number] = [0, 0];
    for (let word = 0; word < this.blockWords; word++) totals[word & 1] += words[word];
    return { totals, report: words.subarray(this.blockWords) };
  }

  [Symbol.dispose](): void {
    dispose(this.buffer);
  }
}
