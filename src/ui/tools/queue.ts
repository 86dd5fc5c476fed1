import { built } from '../session/building';
import { busyDuring } from '../state/busy';
import { reportError } from '../state/messages';

let last = Promise.resolve();

/** Tools wait for the GPU, and yet what the user does must take effect in the order that it was done. */
export function enqueue(task: () => void | Promise<void>): void {
  last = busyDuring(last.then(task).catch((error) => reportError(error, 'tool')));
}

/** For a task that looks at the voxels, which must first show every earlier change. */
export function enqueueWhenBuilt(task: () => void | Promise<void>): void {
  enqueue(() => built().then(task));
}

/** Runs a task for the newest value, skipping those that came while it waited. */
export function newestOnly<Value = void>(task: (value: Value) => Promise<void>): (value: Value) => void {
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
