import PQueue from 'p-queue';
import { InputError } from '../../base/errors';
import { noteReceived } from '../../base/received';
import type { JobName, ResultOf, TaskOf } from './jobs';
import { buffersIn, type Order, type Reply, type StartThread, type Thread } from './protocol';

const IDLE_MILLISECONDS = 10_000;

interface Member {
  readonly thread: Thread;
  onReply(reply: Reply): void;
}

/** Runs jobs on up to `size` workers, which start on demand and stop when they have been idle for a while. */
export class WorkerPool {
  readonly #queue: PQueue;
  /** Each with the timer that will stop it. */
  readonly #idle = new Map<Member, ReturnType<typeof setTimeout>>();

  constructor(
    readonly size: number,
    private readonly startThread: StartThread,
  ) {
    this.#queue = new PQueue({ concurrency: size });
  }

  /** Takes the task's bytes. Aborting rejects at once, and stops the worker that has the task. */
  async run<Name extends JobName>(job: Name, task: TaskOf<Name>, signal: AbortSignal): Promise<ResultOf<Name>> {
    // Many tasks share a signal, and Node warns of one that has over ten listeners.
    const own = AbortSignal.any([signal]);
    const reply = await this.#queue.add(() => this.#ask({ job, task }, own), { signal: own });
    buffersIn(reply).forEach(noteReceived);
    if ('result' in reply) return reply.result as ResultOf<Name>;
    if ('refusal' in reply) throw new InputError(reply.refusal);
    throw new InputError(`a worker thread crashed (${reply.crash.split('\n')[0]}); try again`);
  }

  async #ask(order: Order, signal: AbortSignal): Promise<Reply> {
    const [member = this.#recruit()] = this.#idle.keys();
    const { thread } = member;
    this.#wake(member);
    signal.addEventListener('abort', thread.stop);
    thread.hold(true);
    const reply = await new Promise<Reply>((resolve) => {
      member.onReply = resolve;
      thread.send(order, buffersIn(order.task.bytes));
    }).catch((error: unknown) => ({ crash: String(error) }));
    signal.removeEventListener('abort', thread.stop);
    if ('crash' in reply || signal.aborted) thread.stop();
    else this.#rest(member);
    return reply;
  }

  #recruit(): Member {
    const member: Member = { thread: this.startThread((reply) => member.onReply(reply)), onReply() {} };
    return member;
  }

  #rest(member: Member): void {
    // All that an idle worker can report is a crash.
    const retire = (member.onReply = () => {
      this.#wake(member);
      member.thread.stop();
    });
    const timer = setTimeout(retire, IDLE_MILLISECONDS);
    // Node's timers would keep the process alive; a browser's are numbers.
    timer.unref?.();
    member.thread.hold(false);
    this.#idle.set(member, timer);
  }

  #wake(member: Member): void {
    clearTimeout(this.#idle.get(member));
    this.#idle.delete(member);
  }
}
