/** A seeded generator of numbers in [0, 1), with `int(min, max)` for whole numbers, both ends included. */
export function seeded(seed) {
  let state = seed >>> 0;
  const next = () => {
    state = (state + 0x9e3779b9) >>> 0;
    let z = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    z = Math.imul(z ^ (z >>> 15), 0x735a2d97);
    return ((z ^ (z >>> 15)) >>> 0) / 2 ** 32;
  };
  return Object.assign(next, { int: (min, max) => min + Math.floor(next() * (max - min + 1)) });
}
