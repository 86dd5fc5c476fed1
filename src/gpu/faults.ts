import { CapacityError } from '../base/errors';

/** The GPU was reset or removed. Everything on it is gone, and work must start again on a new device. */
export class DeviceLostError extends Error {
  override name = 'DeviceLostError';
}

export interface PastFaults {
  readonly known: Error | undefined;
}

/** WebGPU reports failures as events. This turns them into exceptions for whoever waits on the work they spoiled. */
export class Faults implements Disposable {
  private latest: Error | undefined;
  private reported = true;
  private lost: DeviceLostError | undefined;
  private readonly stopListening: () => void;

  constructor(device: GPUDevice, onFault: () => void) {
    const listener = (event: GPUUncapturedErrorEvent) => {
      event.preventDefault();
      onFault();
      // The first error is the cause; those that follow only report its invalid objects.
      if (!this.reported) return;
      const { error } = event;
      this.reported = false;
      this.latest =
        error instanceof GPUOutOfMemoryError
          ? new CapacityError('The GPU ran out of memory.')
          : new Error(`WebGPU refused a command: ${error.message}`);
    };
    device.addEventListener('uncapturederror', listener);
    this.stopListening = () => device.removeEventListener('uncapturederror', listener);
    void device.lost.then(({ message }) => {
      this.lost = new DeviceLostError(`The GPU device was lost: ${message.split('\n')[0]}`);
    });
  }

  /** The last fault that someone has been told of. */
  get past(): PastFaults {
    return { known: this.reported ? this.latest : undefined };
  }

  /** Waits for `work`, and throws if anything submitted before it failed, other than in the given past. */
  async guard<T>(work: Promise<T>, { known } = this.past): Promise<T> {
    try {
      const result = await work;
      this.throwIfFailed(known);
      return result;
    } catch (cause) {
      this.throwIfFailed(known);
      // Mapping fails for no other reason, and it may do so before `device.lost` settles.
      throw new DeviceLostError('The GPU device was lost.', { cause });
    }
  }

  /** A shared device outlives this, and its owner's errors must then reach the console again. */
  [Symbol.dispose](): void {
    this.stopListening();
  }

  private throwIfFailed(known: Error | undefined): void {
    if (this.lost) throw this.lost;
    if (this.latest === undefined || this.latest === known) return;
    this.reported = true;
    throw this.latest;
  }
}
