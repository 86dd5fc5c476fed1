import walk from '../../shaders/viewer/walk.wgsl';
import { AXES, type Axis, vec3, type Vec3 } from '../base/vec3';

const NODE_WORDS = walk.structs.TileNode.size / 4;
const NONE = -1;

interface Tile {
  readonly at: Vec3;
  readonly upper: number;
}

/** The `TileNode`s of shaders/viewer/walk.wgsl. Planes part the children, so a ray meets tiles strictly in order. */
export function tileIndex(upperOrigins: readonly Vec3[]): Int32Array {
  const words = new Int32Array((2 * upperOrigins.length - 1) * NODE_WORDS);
  let nextFree = 1;

  function place(node: number, tiles: readonly Tile[], after: readonly number[]): void {
    const low = vec3((axis) => tiles.reduce((least, { at }) => Math.min(least, at[axis]), Infinity));
    const high = vec3((axis) => tiles.reduce((most, { at }) => Math.max(most, at[axis]), -Infinity));
    const axis = AXES.reduce((best: Axis, next) => (high[next] - low[next] > high[best] - low[best] ? next : best), 0);
    const child = tiles.length === 1 ? tiles[0].upper : nextFree;
    words.set([...low, child, ...high, axis, ...after], node * NODE_WORDS);
    if (tiles.length === 1) return;
    nextFree += 2;
    // Halving the extent takes at most 20 levels an axis, wherever the tiles are.
    const middle = (low[axis] + high[axis]) / 2;
    for (const side of [0, 1]) {
      const held = tiles.filter(({ at }) => Number(at[axis] > middle) === side);
      const following = after.map((next, octant) => (((octant >> axis) & 1) === side ? child + 1 - side : next));
      place(child + side, held, following);
    }
  }

  const tiles = upperOrigins.map((origin, upper) => ({ at: vec3((axis) => origin[axis] >> 12), upper }));
  place(0, tiles, new Array<number>(8).fill(NONE));
  return words;
}
