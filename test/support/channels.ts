import { channelSchema, ownSchema } from '../../src/model/channel';
import { loadPoints } from '../../src/ops/points/load';
import { allocateChannel, readChannel, withChannels } from '../../src/tree/channels/channel';
import { gridOf, voxelsOf } from './gpu';
import { add, inFileOrder } from './reference';

const ARRAYS = { f32: Float32Array, i32: Int32Array, u32: Uint32Array, rgba8: Uint32Array };
const TYPES = { count: 'u32', color: 'rgba8', intensity: 'f32', class: 'u32', value: 'f32', label: 'i32' };
const SEMANTICS = { count: 'count', class: 'label' };

/** Rows of `{voxel, ...values}` in file order, with random values for the named channels. `value` is a vector. */
export function randomRows(random, voxels, names = Object.keys(TYPES)) {
  const make = {
    count: () => random.int(1, 9),
    color: () => random.int(0, 2 ** 32 - 1),
    intensity: () => random.int(0, 65535),
    class: () => random.int(0, 3) * 7,
    value: () => [0, 1, 2].map(() => random.int(-999, 999) / 64),
    label: () => random.int(-(2 ** 31), 2 ** 31 - 1),
  };
  return inFileOrder(voxels).map((voxel) => ({
    voxel,
    ...Object.fromEntries(names.map((name) => [name, make[name]()])),
  }));
}

/** The grid of rows whose voxels are world positions, on a lattice of unit voxels. */
export async function gridOfRows(gpu, rows, { lattice, own } = {}) {
  using bare = await gridOf(
    gpu,
    rows.map(({ voxel }) => voxel),
    lattice,
  );
  const byVoxel = new Map(rows.map((row) => [row.voxel.join(), row]));
  const ordered = (await voxelsOf(gpu, bare)).map((voxel) => byVoxel.get(add(voxel, bare.lattice.origin).join()));
  using stack = new DisposableStack();
  const channels = Object.keys(rows[0])
    .filter((name) => name !== 'voxel')
    .map((name) => {
      const given = { name, type: TYPES[name], components: rows[0][name].length ?? 1, semantic: SEMANTICS[name] };
      const background = own && Array(given.components).fill(own.background);
      const format =
        name === 'value' ? ownSchema({ ...given, semantic: own?.semantic, background }) : channelSchema(given);
      const channel = stack.use(allocateChannel(gpu, format, rows.length));
      gpu.write(channel.values, 0, ARRAYS[format.type].from(ordered.flatMap((row) => row[name])));
      return channel;
    });
  return withChannels(bare, channels);
}

/** A point at each row's voxel, with the attributes that the first row has. */
export function sourceOfRows(rows, format = 'f32') {
  const attributes = new Uint32Array(rows.length * 3);
  const floats = new Float32Array(attributes.buffer);
  rows.forEach(({ color = 0, intensity = 0, class: label = 0 }, index) => {
    const [red, green, blue] = [0, 1, 2].map((byte) => byteOf(color, byte) * 257);
    attributes.set([red | (green << 16), blue | (label << 16)], index * 3);
    floats[index * 3 + 2] = intensity;
  });
  const xyz = { ...ARRAYS, f64: Float64Array }[format].from(rows.flatMap(({ voxel }) => voxel));
  const extreme = (pick) =>
    [0, 1, 2].map((axis) => rows.reduce((best, _, row) => pick(best, xyz[row * 3 + axis]), xyz[axis]));
  const [first] = rows;
  return {
    info: {
      name: 'rows',
      hasColor: 'color' in first,
      hasIntensity: 'intensity' in first,
      hasClassification: 'class' in first,
    },
    async *batches() {
      const coordinates = { format, xyz, scale: [1, 1, 1], offset: [0, 0, 0] };
      const storedBounds = { min: extreme(Math.min), max: extreme(Math.max) };
      yield { coordinates, attributes, storedBounds, records: rows.length, skipped: 0 };
    },
  };
}

export const cloudOfRows = (gpu, rows, { format, ...options } = {}) =>
  loadPoints(gpu, sourceOfRows(rows, format), options);

export async function rowsOf(gpu, grid) {
  const rows = (await voxelsOf(gpu, grid)).map((voxel) => ({ voxel }));
  for (const channel of grid.channels.filter(({ semantic }) => semantic !== 'known' && semantic !== 'weight')) {
    const { name, components } = channel;
    const values = await readChannel(gpu, channel);
    rows.forEach((row, rank) => {
      row[name] = components === 1 ? values[rank] : [...values.subarray(rank * components, (rank + 1) * components)];
    });
  }
  return rows;
}

const sum = (values) => values.reduce((total, value) => total + value, 0);
const weighted = (values, weights) => sum(values.map((value, at) => value * weights[at])) / sum(weights);
const mean = (values, weights = values.map(() => 1)) => Math.fround(weighted(values, weights));
const byteOf = (color, byte) => (color >>> (8 * byte)) & 255;

const COMBINE = {
  count: (values) => Math.min(sum(values), 2 ** 32 - 1),
  color: (colors, weights) =>
    sum(
      [0, 1, 2, 3].map(
        (byte) =>
          Math.round(
            weighted(
              colors.map((color) => byteOf(color, byte)),
              weights,
            ),
          ) *
          256 ** byte,
      ),
    ),
  intensity: mean,
  class(values) {
    const votes = new Map();
    for (const value of values) votes.set(value, (votes.get(value) ?? 0) + 1);
    return [...votes].sort((a, b) => b[1] - a[1] || a[0] - b[0])[0][0];
  },
  value: (vectors) => [0, 1, 2].map((axis) => mean(vectors.map((vector) => vector[axis]))),
  label: (values) => Math.max(...values),
};
const FALLBACKS = { count: 0, color: 0xffc8c8c8, intensity: 0, class: 0, value: [0, 0, 0], label: 0 };

export function blankRow(voxel, names) {
  return { voxel, ...Object.fromEntries(names.map((name) => [name, FALLBACKS[name]])) };
}

/** One row for each distinct voxel, by the documented rules. */
export function combinedRows(rows) {
  const names = [...new Set(rows.flatMap(Object.keys))].filter((name) => name !== 'voxel');
  const groups = new Map(rows.map(({ voxel }) => [voxel.join(), []]));
  for (const row of rows) groups.get(row.voxel.join()).push(row);
  return inFileOrder(rows.map(({ voxel }) => voxel)).map((voxel) => {
    const row = blankRow(voxel, names);
    for (const name of names) {
      const members = groups.get(voxel.join()).filter((member) => name in member);
      const hasPoints = members.some(({ count }) => count > 0);
      const weights = members.map(({ count }) => (hasPoints ? count : 1));
      if (members.length > 0)
        row[name] = COMBINE[name](
          members.map((member) => member[name]),
          weights,
        );
    }
    return row;
  });
}

/** The first few rows that differ. Comparing text is many times faster than `toEqual`. */
export function mismatches(actual, expected) {
  const text = (row) => row && JSON.stringify(Object.entries(row).sort());
  return Array.from({ length: Math.max(actual.length, expected.length) }, (_, rank) => [
    text(actual[rank]),
    text(expected[rank]),
  ])
    .filter(([got, wanted]) => got !== wanted)
    .slice(0, 3);
}

/** What the grid's own values mean, as `gridOfRows` takes it. */
export const meaningOf = ({ own }) => own && { semantic: own.semantic, background: own.background[0] };
