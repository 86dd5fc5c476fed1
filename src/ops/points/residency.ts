import { InputError } from '../../base/errors';
import { ATTRIBUTE_WORDS, type PointInfo } from '../../model/points';

/** Leaves the rest of the budget to grids, scratch and the picture. */
const POINT_SHARE = 0.5;
/** A short row of text, for files whose header gives no count. */
const FILE_BYTES_PER_RECORD = 16;

export interface SizedSource {
  readonly info: PointInfo;
  /** The size of its file. */
  readonly bytes?: number;
}

function residentBytes({ info, bytes = 0 }: SizedSource): number {
  const hasAttributes = info.hasColor || info.hasIntensity || info.hasClassification;
  const records = info.records ?? bytes / FILE_BYTES_PER_RECORD;
  // The header does not tell how coordinates are stored. Where a whole record is under 24 bytes, they are not float64.
  const isNarrow = /^LA[SZ]/.test(info.format) || (info.records !== undefined && bytes > 0 && bytes < 24 * records);
  return records * ((isNarrow ? 12 : 24) + (hasAttributes ? ATTRIBUTE_WORDS * 4 : 0));
}

/** The memory that the GPU should have for these sources to be loaded onto it, and not streamed for each build. */
export function roomFor(sources: readonly SizedSource[], loadedBytes = 0): number {
  return sources.reduce((total, source) => total + residentBytes(source), loadedBytes) / POINT_SHARE;
}

/** Refuses what cannot be done shard by shard. `what` begins the sentence, as in "A point grid". */
export function requireResident(what: string): never {
  throw new InputError(
    `${what} needs all points on the GPU, and these are more than its memory budget holds. Raise the budget or split the input.`,
  );
}
