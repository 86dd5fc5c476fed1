/** The rows of `values`, each of `width` numbers, in the order that `sources` names them. */
export function gathered<Values extends Float32Array | Float64Array | Uint32Array>(
  values: Values,
  sources: Uint32Array,
  width: number,
): Values {
  const result = new (values.constructor as new (length: number) => Values)(sources.length * width);
  for (let row = 0; row < sources.length; row++)
    for (let at = 0; at < width; at++) result[row * width + at] = values[sources[row] * width + at];
  return result;
}
