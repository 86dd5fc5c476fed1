import { describeGrid } from '../../src/formats/nvdb/head';
import { nodeLayout } from '../../src/formats/nvdb/layout';
import { scaled } from '../../src/model/placement';

const SPANS = [4096, 128, 8];
const floorTo = (ijk, span) => ijk.map((value) => (value & -span) + 0);
const slotOf = (ijk, span, childSpan) =>
  ijk.reduce((slot, value) => (slot * span) / childSpan + Math.floor((value & (span - 1)) / childSpan), 0);
const byOrigin = ({ origin: a }, { origin: b }) => a[0] - b[0] || a[1] - b[1] || a[2] - b[2];

function boundsOf(entries) {
  const active = entries.filter((entry) => entry.active);
  const corner = (pick, reach) =>
    [0, 1, 2].map((axis) => pick(...active.map(({ ijk, span }) => ijk[axis] + reach * (span - 1))));
  return active.length ? { min: corner(Math.min, 0), max: corner(Math.max, 1) } : null;
}

/** The nodes of each level in file order, each with the entries below it. */
function levelsOf(entries) {
  let parents = [{ entries }];
  return SPANS.map((span) => {
    parents = parents.flatMap((parent) => {
      const nodes = new Map();
      for (const entry of parent.entries.filter((entry) => entry.span < span)) {
        const origin = floorTo(entry.ijk, span);
        if (!nodes.has(`${origin}`)) nodes.set(`${origin}`, { origin, entries: [] });
        nodes.get(`${origin}`).entries.push(entry);
      }
      return (parent.children = [...nodes.values()].sort(byOrigin));
    });
    return parents;
  });
}

/**
 * A plain serialiser of Float, Vec3f and OnIndex grids. An entry is `{ ijk, value, span = 1, active = true }`; a span of
 * 8, 128 or 4096 makes it a tile. A blind block brings its bytes as `data`.
 */
export function buildGrid({ entries: given = [], type = 'Float', background = 0, blind = [], ...rest } = {}) {
  const entries = given.map((entry) => ({ span: 1, active: true, value: 0, ...entry }));
  const levels = levelsOf(entries);
  const activeTiles = (span) => entries.filter((entry) => entry.active && entry.span === span).length;
  const bytesOf = (value) => new Uint8Array(Float32Array.from([value].flat()).buffer);
  const { layout, pieces } = describeGrid({
    name: 'grid',
    gridClass: 'Unknown',
    transform: scaled(rest.voxelSize ?? [1, 1, 1], rest.origin ?? [0, 0, 0]),
    type,
    background: bytesOf(background),
    blind,
    indexBounds: boundsOf(entries),
    voxels: entries.reduce((sum, { active, span }) => sum + (active ? span ** 3 : 0), 0),
    upperOrigins: levels[0].map(({ origin }) => origin),
    lowers: levels[1].length,
    leaves: levels[2].length,
    rootValueTiles: entries
      .filter(({ span }) => span === 4096)
      .map((entry) => ({ ...entry, origin: entry.ijk, value: bytesOf(entry.value) })),
    activeTiles: { lower: activeTiles(8), upper: activeTiles(128) },
    ...rest,
  });
  const bytes = Buffer.alloc(layout.size);
  for (const piece of pieces) bytes.set(piece.bytes, piece.offset);
  blind.forEach(({ data }, index) => bytes.set(data ?? [], layout.blindData[index]));

  const nodes = nodeLayout(type);
  const names = ['upper', 'lower', 'leaf'];
  levels.forEach((level, depth) =>
    level.forEach((node, i) => (node.at = layout[names[depth]] + i * nodes[`${names[depth]}Bytes`])),
  );
  const setBit = (at, bit) => (bytes[at + (bit >> 3)] |= 1 << (bit & 7));
  const setValue = (at, value) =>
    type !== 'OnIndex' && [value].flat().forEach((number, c) => bytes.writeFloatLE(number, at + 4 * c));
  let index = 1n;
  levels.forEach((level, depth) => {
    const span = SPANS[depth];
    const childSpan = SPANS[depth + 1] ?? 1;
    const slots = (span / childSpan) ** 3;
    const isLeaf = depth === 2;
    const [mask, table, stride] = isLeaf
      ? [16, nodes.leafValuesOffset, nodes.valueBytes]
      : [32, nodes[`${names[depth]}TableOffset`], nodes.tableEntryBytes];
    for (const { at, origin, entries, children = [] } of level) {
      const { min, max } = boundsOf(entries) ?? { min: origin, max: origin };
      [...min, ...(isLeaf ? [] : max)].forEach((value, i) => bytes.writeInt32LE(value, at + 4 * i));
      if (isLeaf)
        bytes.set(
          max.map((value, axis) => value - min[axis]),
          at + 12,
        );
      for (let slot = 0; background && slot < slots; slot++) setValue(at + table + slot * stride, background);
      for (const { ijk, value, active } of entries.filter((entry) => entry.span === childSpan)) {
        setValue(at + table + slotOf(ijk, span, childSpan) * stride, value);
        if (active) setBit(at + mask, slotOf(ijk, span, childSpan));
      }
      for (const child of children) {
        setBit(at + mask + slots / 8, slotOf(child.origin, span, childSpan));
        bytes.writeBigInt64LE(BigInt(child.at - at), at + table + slotOf(child.origin, span, childSpan) * stride);
      }
      if (!isLeaf || type !== 'OnIndex') continue;
      const before = (word) => BigInt(entries.filter(({ ijk }) => (ijk[0] & 7) < word).length);
      bytes.writeBigUInt64LE(index, at + 80);
      bytes.writeBigUInt64LE(
        [7, 6, 5, 4, 3, 2, 1].reduce((sums, word) => (sums << 9n) | before(word), 0n),
        at + 88,
      );
      index += before(8);
    }
  });
  return bytes;
}

/** Distinct voxels in a few clumps that straddle leaves, lower nodes and root tiles. */
export function scatteredEntries(
  random,
  count,
  value,
  centres = [
    [0, 0, 0],
    [4096, -128, 70],
  ],
) {
  const entries = new Map();
  while (entries.size < count) {
    const ijk = centres[random.int(0, centres.length - 1)].map((centre) => centre + random.int(-9, 9));
    entries.set(`${ijk}`, { ijk, value: value() });
  }
  return [...entries.values()];
}

/** What `voxelsOf` should give for these entries. */
export function expectedVoxels(entries) {
  const voxels = {};
  for (const { ijk, value, span = 1 } of entries.filter(({ active }) => active !== false)) {
    for (let i = 0; i < span ** 3; i++) {
      voxels[[Math.floor(i / span ** 2), Math.floor(i / span) % span, i % span].map((step, axis) => ijk[axis] + step)] =
        [value].flat();
    }
  }
  return voxels;
}
