/** Yields `load` of each item in turn, with the next one already under way. */
export async function* readAhead<Item, Result>(
  items: Iterable<Item>,
  load: (item: Item) => Promise<Result>,
  signal?: AbortSignal,
): AsyncGenerator<Result> {
  let pending: Promise<Result> | undefined;
  try {
    for (const item of items) {
      const ready = pending && { result: await pending };
      signal?.throwIfAborted();
      pending = load(item);
      // A failure is reported when its turn comes, and must not count as unhandled before then.
      pending.catch(() => undefined);
      if (ready) yield ready.result;
    }
    if (pending) yield await pending;
  } finally {
    // The caller may free the source as soon as this returns.
    await Promise.allSettled([pending]);
  }
}
