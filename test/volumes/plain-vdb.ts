/** A plain writer of `.vdb` files of any type, without compression, as OpenVDB writes to a stream. */
const bytesOf = (Type, ...numbers) => Buffer.from(Type.from(numbers.flat()).buffer);
const int32 = (...numbers) => bytesOf(Int32Array, ...numbers);
const sized = (content) => Buffer.concat([int32(Buffer.from(content).length), Buffer.from(content)]);

/** Half floats are given by their bits. */
const ARRAYS = {
  half: Uint16Array,
  float: Float32Array,
  double: Float64Array,
  int32: Int32Array,
  int64: BigInt64Array,
  bool: Uint8Array,
  mask: Uint8Array,
  vec3i: Int32Array,
  vec3s: Float32Array,
  vec3d: Float64Array,
};

const ALL_STORED = 6;

function maskOf(slots, chosen) {
  const mask = Buffer.alloc(slots / 8);
  for (const slot of chosen) mask[slot >> 3] |= 1 << (slot & 7);
  return mask;
}

/**
 * One upper node, whose first slot is a lower node, whose first slot is a leaf. `values` fill the next slots of each,
 * and root tiles along x, active and inactive in turn.
 */
function treeOf({ type, background, values }) {
  const array = (numbers) => bytesOf(ARRAYS[type], ...numbers);
  const slots = values.map((_, index) => index + 1);
  const active = (count) =>
    maskOf(
      count,
      slots.filter((slot) => slot % 2),
    );
  const dense = (count) => {
    const size = array([background]).length;
    const all = Buffer.alloc(count * size, array([background]));
    all.set(array(values), size);
    return Buffer.concat([Buffer.of(ALL_STORED), all]);
  };
  const branch = (count) => [maskOf(count, [0]), active(count), dense(count)];
  const rootTiles = values.flatMap((value, index) => [
    int32(4096 * (index + 1), 0, 0),
    array([value]),
    Buffer.of(1 - (index % 2)),
  ]);
  const bits = maskOf(
    512,
    [...Array(512).keys()].filter((bit) => values[bit - 1] ?? background),
  );
  const buffer = { mask: [int32(0, 0, 0)], bool: [int32(0, 0, 0), bits] }[type] ?? [dense(512)];
  const topology = [int32(0, 0, 0), ...branch(32768), ...branch(4096), active(512)];
  return [int32(1), array([background]), int32(values.length, 1), ...rootTiles, ...topology, active(512), ...buffer];
}

/** Each grid is `{ name, type, background, values, metadata }`, with metadata as `[key, type, bytes]`. */
export function plainVdb(grids) {
  const header = [
    Buffer.from(' BDV'),
    int32(0, 224, 10, 0),
    Buffer.of(0),
    Buffer.from('00000000-0000-0000-0000-000000000000'),
  ];
  const parts = grids.flatMap(({ name, metadata = [], ...tree }) => {
    const entries = [['name', 'string', name], ...metadata];
    return [
      ...[name, `Tree_${tree.type}_5_4_3`, ''].map(sized),
      Buffer.alloc(24),
      int32(0, entries.length),
      ...entries.flat().map(sized),
      sized('TranslationMap'),
      bytesOf(Float64Array, 1, 2, 3),
      ...treeOf(tree),
    ];
  });
  return Buffer.concat([...header, int32(0, grids.length), ...parts]);
}
