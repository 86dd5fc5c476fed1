/** Where in a recipe an error arose, by ids. */
export interface Blame {
  readonly grid?: string;
  readonly step?: string;
}

const blames = new WeakMap<object, Blame>();

export function blameOf(error: unknown): Blame {
  return error instanceof Error ? { ...blameOf(error.cause), ...blames.get(error) } : {};
}

/** Notes where the error arose, unless that is known, and gives it back. */
export function blamed(error: unknown, blame: Blame): unknown {
  if (error instanceof Error) blames.set(error, { ...blame, ...blames.get(error) });
  return error;
}
