/** A function whose code is fetched when it is first called, which keeps it out of the page's first download. */
export function lazy<Given extends unknown[], Result>(
  load: () => Promise<(...parameters: Given) => Result | Promise<Result>>,
): (...parameters: Given) => Promise<Result> {
  // Each `import` of a module that is loaded already still costs Node a search of the disk.
  let loaded: Awaited<ReturnType<typeof load>> | undefined;
  return async (...parameters) => (loaded ??= await load())(...parameters);
}

/** A value that is made when it is first asked for. */
export function lazyValue<Value>(make: () => Value): () => Value {
  let made: { readonly value: Value } | undefined;
  return () => (made ??= { value: make() }).value;
}
