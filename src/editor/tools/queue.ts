import { built } from '../session/building';
import { busyDuring } from '../state/busy';
import { reportError } from '../state/messages';

type Task = () => void | Promise<void>;

let last = Promise.resolve();
const urgent = new Set<Task>();

async function run(task: Task): Promise<void> {
  try {
    await task();
  } catch (error) {
    reportError(error, 'tool');
  }
}

async function runUrgent(): Promise<void> {
  for (const task of urgent) {
    urgent.delete(task);
    await run(task);
  }
}

/** Tools wait for the GPU, and yet what the user does must take effect in the order that it was done. */
export function enqueue(task: Task): void {
  last = busyDuring(last.then(runUrgent).then(() => run(task)));
}

/** For a consequence of the task under way, which those that already wait rely on. It runs once for many calls. */
export function enqueueFirst(task: Task): void {
  urgent.add(task);
  enqueue(() => {});
}

/** For a task that looks at the voxels, which must first show every earlier change. */
export function enqueueWhenBuilt(task: Task): void {
  enqueue(() => built().then(task));
}

/** Runs a task for the newest value, skipping those that came while it waited. */
export function newestOnly<Value>(task: (value: Value) => Promise<void>): (value: Value) => void {
  let waiting: { value: Value } | undefined;
  return (value) => {
    if (waiting) return void (waiting.value = value);
    const request = (waiting = { value });
    enqueue(() => {
      waiting = undefined;
      return task(request.value);
    });
  };
}
