/** Constants of OpenVDB's file format, for the reader and the writer. */

export const VDB_MAGIC = 0x56444220;
export const UUID_BYTES = 36;
export const LEAF_MASK_BYTES = 64;
export const ORIGIN_BYTES = 12;

/** Separates a grid's name from the number that makes it unique in its file. */
export const NAME_SEPARATOR = '\x1e';

export const COMPRESSION = { zip: 1, activeMask: 2, blosc: 4 } as const;

/** How a node stores its inactive values. The last stores all values; the others only the active ones follow. */
export const INACTIVE = {
  background: 0,
  negatedBackground: 1,
  oneValue: 2,
  signedBackgroundByMask: 3,
  backgroundOrValueByMask: 4,
  twoValuesByMask: 5,
  allStored: 6,
} as const;

export const CLASS_NAMES = { levelSet: 'level set', fog: 'fog volume', unknown: 'unknown' } as const;
