import type { Builder } from '../session/building';
import { busyDuring } from '../state/busy';
import { reportError } from '../state/messages';
import { holdUnsaved } from '../storage/status';

type Task = () => void | Promise<void>;

async function run(task: Task): Promise<void> {
  try {
    await task();
  } catch (error) {
    reportError(error, 'tool');
  }
}

/** Tools wait for the GPU, and yet what the user does must take effect in the order that it was done. */
export class ToolQueue {
  private last = Promise.resolve();
  private readonly urgent = new Set<Task>();
  private expectedEdits = 0;

  constructor(private readonly builder: Pick<Builder, 'built'>) {}

  add(task: Task): void {
    this.last = busyDuring(this.last.then(() => this.runUrgent()).then(() => run(task)));
  }

  /** For a consequence of the task under way, which those that already wait rely on. It runs once for many calls. */
  addFirst(task: Task): void {
    this.urgent.add(task);
    this.add(() => {});
  }

  /** For a task that looks at the voxels, which must first show every earlier change. */
  addWhenBuilt(task: Task): void {
    this.add(() => this.builder.built().then(task));
  }

  /** What is in the queue will change the recipe, so the work is not saved until that has been done. */
  expectEdit(): void {
    const release = holdUnsaved();
    this.expectedEdits++;
    this.add(() => {
      this.expectedEdits--;
      release();
    });
  }

  /** For a command such as Undo or Download, which means the recipe with every edit that the user has finished. */
  afterEdits(command: () => unknown): void {
    if (this.expectedEdits === 0) return void command();
    this.add(() => void command());
    this.expectEdit();
  }

  /** Runs a task for the newest value, skipping those that came while it waited. */
  newestOnly<Value>(task: (value: Value) => Promise<void>): (value: Value) => void {
    let waiting: { value: Value } | undefined;
    return (value) => {
      if (waiting) return void (waiting.value = value);
      const request = (waiting = { value });
      this.add(() => {
        waiting = undefined;
        return task(request.value);
      });
    };
  }

  private async runUrgent(): Promise<void> {
    for (const task of this.urgent) {
      this.urgent.delete(task);
      await run(task);
    }
  }
}
