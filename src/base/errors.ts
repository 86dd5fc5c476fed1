/** A fault in what the user gave or asked for. Its message is fit to show as it is: one line that names the cause. */
export class InputError extends Error {
  override name = 'InputError';
}

/** The request is valid but needs more than this GPU, the memory budget or a stated limit allows. */
export class CapacityError extends InputError {
  override name = 'CapacityError';

  /** @param excess How many times too large the request is, where that is known. */
  constructor(
    message: string,
    readonly excess = 2,
  ) {
    super(message);
  }
}
