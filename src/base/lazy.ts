/** A function whose code is fetched when it is first called, which keeps it out of the page's first download. */
export function lazy<Given extends unknown[], Result>(
  load: () => Promise<(...parameters: Given) => Result | Promise<Result>>,
): (...parameters: Given) => Promise<Result> {
  return async (...parameters) => (await load())(...parameters);
}
