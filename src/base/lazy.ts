/** A function whose code is fetched when it is first called, which keeps it out of the page's first download. */
export function lazy<Given extends unknown[], Result>(
  load: () => Promise<(...parameters: Given) => Result | Promise<Result>>,
): (...parameters: Given) => Promise<Result> {
  return async (...parameters) => (await load())(...parameters);
}

/** A value that is made when it is first asked for. */
export function lazyValue<Value>(make: () => Value): () => Value {
  let made: { readonly value: Value } | undefined;
  return () => (made ??= { value: make() }).value;
}
