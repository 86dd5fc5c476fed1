import { CapacityError } from '../base/errors';

/** The GPU was reset or removed. Everything on it is gone, and work must start again on a new device. */
export class DeviceLostError extends Error {
  override name = 'DeviceLostError';
}

export interface PastFaults {
  readonly known: Error | undefined;
}

/** WebGPU reports failures later, or not at all. This makes them exceptions for whoever waits on the work they spoiled. */
export class Faults implements Disposable {
  private latest: Error | undefined;
  private reported = true;
  private lost: DeviceLostError | undefined;
  /** Settles once every watched call so far has been judged. */
  private judged: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly device: GPUDevice,
    private readonly onFault: () => void,
  ) {
    device.addEventListener('uncapturederror', this.onUncaptured);
    void device.lost.then(({ message }) => {
      this.lost = new DeviceLostError(`The GPU device was lost: ${message.split('\n')[0]}`);
    });
  }

  /** The last fault that someone has been told of. */
  get past(): PastFaults {
    return { known: this.reported ? this.latest : undefined };
  }

  /** Makes sure of hearing if `call` fails. A browser may leave out an error event, as Firefox does when one repeats. */
  watch<T>(filter: GPUErrorFilter, call: () => T): T {
    this.device.pushErrorScope(filter);
    try {
      return call();
    } finally {
      const earlier = this.judged;
      this.judged = this.device.popErrorScope().then(
        (error) => (error && this.note(error), earlier),
        () => earlier,
      );
    }
  }

  /** Waits for `work`, and throws if anything submitted before it failed, other than in the given past. */
  async guard<T>(work: Promise<T>, { known } = this.past): Promise<T> {
    const { judged } = this;
    try {
      return await work;
    } catch (cause) {
      // Mapping fails for no other reason, and it may do so before `device.lost` settles.
      throw new DeviceLostError('The GPU device was lost.', { cause });
    } finally {
      await judged;
      this.throwIfFailed(known);
    }
  }

  /** A shared device outlives this, and its owner's errors must then reach the console again. */
  [Symbol.dispose](): void {
    this.device.removeEventListener('uncapturederror', this.onUncaptured);
  }

  private readonly onUncaptured = (event: GPUUncapturedErrorEvent): void => {
    event.preventDefault();
    this.note(event.error);
  };

  private note(error: GPUError): void {
    this.onFault();
    // A lack of memory, or else the first error, is the cause. The others only report its invalid objects.
    if (error instanceof GPUOutOfMemoryError) this.latest = new CapacityError('The GPU ran out of memory.');
    else if (this.reported) this.latest = new Error(`WebGPU refused a command: ${error.message}`);
    this.reported = false;
  }

  private throwIfFailed(known: Error | undefined): void {
    if (this.lost) throw this.lost;
    if (this.latest === undefined || this.latest === known) return;
    this.reported = true;
    throw this.latest;
  }
}
