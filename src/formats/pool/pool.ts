import { InputError } from '../../base/errors';
import type { JobName, ResultOf, TaskOf } from './jobs';
import { buffersIn, type Order, type Reply, type Thread, type ThreadEvents } from './protocol';

const IDLE_MILLISECONDS = 10_000;

interface Request {
  readonly order: Order;
  readonly signal: AbortSignal;
  resolve(result: unknown): void;
  reject(reason: unknown): void;
}

interface Member {
  readonly thread: Thread;
  request?: Request;
  idleTimer?: ReturnType<typeof setTimeout>;
}

/** Runs jobs on up to `size` workers, which start on demand and stop when they have been idle for a while. */
export class WorkerPool {
  readonly #members = new Set<Member>();
  readonly #queue: Request[] = [];

  constructor(
    readonly size: number,
    private readonly startThread: (events: ThreadEvents) => Thread,
  ) {}

  /** Takes the task's bytes. Aborting rejects at once, and stops the worker that has the task. */
  async run<Name extends JobName>(job: Name, task: TaskOf<Name>, signal: AbortSignal): Promise<ResultOf<Name>> {
    signal.throwIfAborted();
    return new Promise((resolve, reject) => {
      this.#queue.push({ order: { job, task }, signal, resolve, reject });
      signal.addEventListener('abort', this.#dropAborted);
      this.#dispatch();
    });
  }

  readonly #dropAborted = () => {
    for (const request of this.#queue.splice(0)) {
      if (request.signal.aborted) request.reject(request.signal.reason);
      else this.#queue.push(request);
    }
    for (const member of this.#members) {
      if (member.request?.signal.aborted) this.#retire(member, member.request.signal.reason);
    }
  };

  #dispatch(): void {
    while (this.#queue.length > 0) {
      const idle = [...this.#members].find((member) => !member.request);
      if (!idle && this.#members.size >= this.size) return;
      const [request] = this.#queue.splice(0, 1);
      try {
        const member = idle ?? this.#recruit();
        member.thread.send(request.order, buffersIn(request.order.task.bytes));
        member.thread.hold(true);
        member.request = request;
        clearTimeout(member.idleTimer);
      } catch (error) {
        request.reject(error);
      }
    }
  }

  #recruit(): Member {
    const member: Member = {
      thread: this.startThread({
        onReply: (reply) => this.#settle(member, reply),
        onCrash: (cause) => this.#retire(member, crashed(cause)),
      }),
    };
    this.#members.add(member);
    return member;
  }

  #settle(member: Member, reply: Reply): void {
    if (!this.#members.has(member)) return;
    if ('result' in reply) member.request?.resolve(reply.result);
    else if (reply.isInputError) member.request?.reject(new InputError(reply.error));
    else return this.#retire(member, crashed(reply.error));
    member.request = undefined;
    member.thread.hold(false);
    member.idleTimer = setTimeout(() => this.#retire(member), IDLE_MILLISECONDS);
    // Node's timers would keep the process alive; a browser's are numbers.
    member.idleTimer.unref?.();
    this.#dispatch();
  }

  #retire(member: Member, reason?: unknown): void {
    if (!this.#members.delete(member)) return;
    clearTimeout(member.idleTimer);
    member.thread.stop();
    member.request?.reject(reason);
    this.#dispatch();
  }
}

function crashed(cause: string): InputError {
  return new InputError(`a worker thread crashed (${cause.split('\n')[0]}); try again`);
}
