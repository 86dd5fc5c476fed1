import { MemoryMeter } from '../../engine/memory';
import { LocalSession } from '../../engine/session/local-session';
import { BudgetAllocator, DirectAllocator } from '../../gpu/allocators';
import type { Gpu } from '../../gpu/gpu';
import { Understudy } from '../../gpu/understudy';
import { Rehearsal } from './rehearsal';
import { type Act, repertoire } from './repertoire';

export interface RehearsalOptions {
  readonly acts?: readonly Act[];
  /** How many acts are under way, and so about how many kernels are being compiled. */
  readonly atOnce: number;
  /** Resolves when the user's work leaves time for a try. */
  turn(): Promise<void>;
  readonly signal?: AbortSignal;
}

async function perform(gpu: Gpu, act: Act, { turn, signal }: RehearsalOptions): Promise<void> {
  const allocator = new BudgetAllocator(new DirectAllocator(gpu.device), Infinity);
  using understudy = new Understudy(gpu, allocator);
  const memory = new MemoryMeter(allocator, gpu.device);
  await using session = new LocalSession({ gpu: understudy, memory, async [Symbol.asyncDispose]() {} });
  const rehearsal = new Rehearsal(session);
  await understudy.rehearse(async () => {
    await turn();
    signal?.throwIfAborted();
    await act(rehearsal);
  });
}

/** Has `gpu` compile, and the thread load, all that these acts need, by doing them on tiny files. */
export async function rehearse(gpu: Gpu, options: RehearsalOptions): Promise<void> {
  const waiting = [...(options.acts ?? repertoire())];
  async function work(): Promise<void> {
    // Not every step suits every grid. Anything else that is wrong shows when the user does the same.
    for (let act; !options.signal?.aborted && (act = waiting.shift());)
      await Promise.allSettled([perform(gpu, act, options)]);
  }
  await Promise.all(Array.from({ length: options.atOnce }, work));
}
