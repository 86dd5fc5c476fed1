/** Byte offsets within NanoVDB's records of fixed size. `layout.ts` has those that depend on the value type. */

export const ALIGNMENT = 32;

/** Room for a name in a grid or blind record, terminator included. */
export const NAME_BYTES = 256;

/** GridData, and the TreeData that follows it, from the start of the grid. */
export const GRID = {
  magic: 0,
  headChecksum: 8,
  tailChecksum: 12,
  version: 16,
  flags: 20,
  index: 24,
  count: 28,
  size: 32,
  name: 40,
  mapF32: 296,
  mapF64: 384,
  worldBox: 560,
  voxelSize: 608,
  gridClass: 632,
  type: 636,
  blindOffset: 640,
  blindCount: 648,
  data1: 656,
  data2: 664,
  tree: 672,
  /** First leaf, lower node, upper node and root, counted from `tree`. */
  nodeOffsets: 672,
  /** Leaves, lower nodes and upper nodes. */
  nodeCounts: 704,
  /** Active tiles in lower nodes, upper nodes and the root. */
  tileCounts: 716,
  voxels: 728,
  bytes: 736,
} as const;

/** A map's numbers, by position: a 3x3 matrix, its inverse, a translation and a taper. */
export const MAP = { matrix: 0, inverse: 9, translation: 18, taper: 21, length: 22 } as const;

export const ROOT = { bounds: 0, tileCount: 24 } as const;
export const ROOT_TILE = { key: 0, child: 8, active: 16 } as const;
export const INTERNAL = { bounds: 0, flags: 24, valueMask: 32 } as const;

export const LEAF = {
  boundsMin: 0,
  boundsExtent: 12,
  flags: 15,
  valueMask: 16,
  /** Where the part that depends on the type begins. */
  body: 80,
} as const;

/** In index and point leaves, after `LEAF.body`: the leaf's first value or point, then its prefix sums or point count. */
export const LEAF_OFFSET = LEAF.body;
export const LEAF_POINT_COUNT = LEAF.body + 8;

export const BLIND = {
  dataOffset: 0,
  valueCount: 8,
  valueSize: 16,
  semantic: 20,
  dataClass: 24,
  dataType: 28,
  name: 32,
  bytes: 288,
} as const;

export const FILE_HEADER = { magic: 0, version: 8, gridCount: 12, codec: 14, bytes: 16 } as const;

export const FILE_METADATA = {
  gridSize: 0,
  fileSize: 8,
  nameKey: 16,
  voxels: 24,
  type: 32,
  gridClass: 36,
  worldBox: 40,
  indexBox: 88,
  voxelSize: 112,
  nameSize: 136,
  nodeCounts: 140,
  tileCounts: 156,
  codec: 168,
  blindCount: 170,
  version: 172,
  bytes: 176,
} as const;

/** Each compressed run of a grid follows its own size. */
export const SIZE_PREFIX_BYTES = 8;
/** How much of a grid each BLOSC frame holds. */
export const BLOSC_FRAME_BYTES = 2 ** 30;

/** Voxels along the edge of a node. */
export const LEAF_SPAN = 8;
export const LOWER_SPAN = 128;
export const UPPER_SPAN = 4096;

export const LEAF_VOXELS = 512;
export const LEAF_WORDS = 16;
export const LOWER_SLOTS = 4096;
export const UPPER_SLOTS = 32768;
