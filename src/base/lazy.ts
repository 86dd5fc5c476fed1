/** A function whose code is fetched when it is first called, which keeps it out of the page's first download. */
export function lazy<Given extends unknown[], Result>(
  load: () => Promise<(...parameters: Given) => Result | Promise<Result>>,
): (...parameters: Given) => Promise<Result> {
  const loaded = lazyModule(load);
  return async (...parameters) => (await loaded())(...parameters);
}

/** Each `import` of a module that is loaded already still costs Node a search of the disk, and a worker 0.4 ms. */
export function lazyModule<Module>(load: () => Promise<Module>): () => Promise<Module> {
  let loaded: Module | undefined;
  return async () => (loaded ??= await load());
}

/** A value that is made when it is first asked for. */
export function lazyValue<Value>(make: () => Value): () => Value {
  let made: { readonly value: Value } | undefined;
  return () => (made ??= { value: make() }).value;
}
