/** Entry 0 is no colour. */
export const PALETTE_SIZE = 256;
/** Where a grid keeps its file's palette, as hexadecimal words, so that it leaves in the same order. */
export const PALETTE_KEY = 'voxleaf_palette';

const OPAQUE = 0xff000000;
export const opaque = (color: number) => (color | OPAQUE) >>> 0;

/** That of a file without one: the web's colour cube without black, and then ramps of red, green, blue and grey. */
export function defaultPalette(): Uint32Array {
  const level = (index: number, step: number) => 0xff - 0x33 * (Math.floor(index / step) % 6);
  const cube = Array.from({ length: 215 }, (_, at) => level(at, 36) | (level(at, 6) << 8) | (level(at, 1) << 16));
  const ramp = [14, 13, 11, 10, 8, 7, 5, 4, 2, 1];
  const ramps = [0x11, 0x1100, 0x110000, 0x111111].flatMap((unit) => ramp.map((steps) => steps * unit));
  return Uint32Array.from([0, ...cube, ...ramps], opaque);
}

export const paletteText = (palette: Uint32Array) => Array.from(palette, (color) => color.toString(16)).join(' ');

export function paletteIn(text: unknown): Uint32Array | undefined {
  const words = typeof text === 'string' ? text.split(' ') : [];
  return words.length === PALETTE_SIZE ? Uint32Array.from(words, (word) => opaque(parseInt(word, 16))) : undefined;
}

export interface Palette {
  readonly colors: Uint32Array;
  readonly isExact: boolean;
  indexOf(color: number): number;
}

/** Keeps each colour where `preferred` has it, and puts the others in the places of colours that are not used. */
function exactPalette(used: ReadonlySet<number>, preferred: Uint32Array): Palette {
  const colors = preferred.slice();
  const indices = new Map([...used].map((color) => [color, colors.indexOf(color, 1)]));
  const taken = new Set(indices.values());
  const free = [...colors.keys()].filter((index) => index > 0 && !taken.has(index)).reverse();
  for (const [color, found] of indices) {
    const index = found > 0 ? found : (free.pop() ?? 0);
    colors[index] = color;
    indices.set(color, index);
  }
  return { colors, isExact: true, indexOf: (color) => indices.get(opaque(color)) ?? 0 };
}

const CELL_BITS = 6;
const cellOf = (color: number) => ((color >> 2) & 0x3f) | ((color >> 4) & 0xfc0) | ((color >> 6) & 0x3f000);

/** Splits the cells of a colour histogram, always where that takes the most from the squared error. */
function reducedPalette(lists: readonly Uint32Array[]): Palette {
  // For each cell, the sums of red, green and blue, and the count.
  const sums = new Float64Array(4 << (3 * CELL_BITS));
  for (const colors of lists) {
    for (const color of colors) {
      const at = 4 * cellOf(color);
      for (let byte = 0; byte < 3; byte++) sums[at + byte] += (color >> (8 * byte)) & 255;
      sums[at + 3]++;
    }
  }
  function boxOf(cells: number[]) {
    const total = (term: (at: number) => number) => cells.reduce((sum, cell) => sum + term(4 * cell), 0);
    const mean = [0, 1, 2].map((byte) => total((at) => sums[at + byte]) / total((at) => sums[at + 3]));
    const errors = mean.map((middle, byte) =>
      total((at) => (sums[at + byte] - middle * sums[at + 3]) ** 2 / sums[at + 3]),
    );
    const error = cells.length > 1 ? Math.max(...errors) : 0;
    return { cells, mean, error, byte: errors.indexOf(error) };
  }
  const boxes = [
    boxOf(Array.from({ length: sums.length / 4 }, (_, cell) => cell).filter((cell) => sums[4 * cell + 3] > 0)),
  ];
  while (boxes.length < PALETTE_SIZE - 1 && boxes[0].error > 0) {
    const [{ cells, mean, byte }] = boxes;
    const isLow = (cell: number) => sums[4 * cell + byte] < mean[byte] * sums[4 * cell + 3];
    boxes.splice(0, 1, boxOf(cells.filter(isLow)), boxOf(cells.filter((cell) => !isLow(cell))));
    boxes.sort((a, b) => b.error - a.error);
  }
  const [colors, indices] = [defaultPalette(), new Uint8Array(sums.length / 4)];
  boxes.forEach(({ cells, mean }, index) => {
    colors[index + 1] = opaque(mean.reduce((color, level, byte) => color | (Math.round(level) << (8 * byte)), 0));
    for (const cell of cells) indices[cell] = index + 1;
  });
  return { colors, isExact: false, indexOf: (color) => indices[cellOf(color)] };
}

/** One for all of these colours, which holds them exactly if there are few enough. */
export function paletteFor(lists: readonly Uint32Array[], preferred = defaultPalette()): Palette {
  const used = new Set<number>();
  for (const colors of lists) {
    for (let at = 0; at < colors.length; at++)
      if (colors[at] !== colors[at - 1] && used.add(opaque(colors[at])).size >= PALETTE_SIZE)
        return reducedPalette(lists);
  }
  return exactPalette(used, preferred);
}
