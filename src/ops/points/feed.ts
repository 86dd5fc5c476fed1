import { dequal } from 'dequal/lite';
import { type Box, unionOfBoxes } from '../../base/vec3';
import type { PointFeed, Tally } from '../../model/point-feed';
import type { PointBatch, PointSource, ReadOptions } from '../../model/points';
import { boundsOfChunk, type PointEncoding } from './cloud';
import { encodingOf } from './load';
import { selectRecords } from './select';

/** Some consecutive records of a source, of which `kept` go into the file. */
export interface TallyPart extends PointEncoding {
  readonly records: number;
  readonly kept: number;
  readonly storedBounds: Box | null;
  readonly hasEightBitColor: boolean;
  readonly hasWideClasses?: boolean;
  readonly hasGaps?: boolean;
}

/** Adds up the parts the first time that it is called. */
export function tallying(parts: (options: ReadOptions) => AsyncIterable<TallyPart>): PointFeed['tally'] {
  let known: Tally | undefined;
  return async ({ signal }) => {
    if (known) return known;
    let tally: Tally = { count: 0, bounds: null, isWhole: true, hasEightBitColor: true, hasWideClasses: false };
    for await (const part of parts({ signal })) {
      const { format, scale, offset, kept } = part;
      const isAlike = tally.count === 0 || dequal(tally.storage, { format, scale, offset });
      tally = {
        count: tally.count + kept,
        bounds: unionOfBoxes([tally.bounds, boundsOfChunk(part)]),
        isWhole: tally.isWhole && kept === part.records,
        storage: tally.count > 0 && kept === 0 ? tally.storage : isAlike ? { format, scale, offset } : undefined,
        hasEightBitColor: tally.hasEightBitColor && part.hasEightBitColor,
        hasWideClasses: tally.hasWideClasses || part.hasWideClasses === true,
        hasGaps: tally.hasGaps || part.hasGaps,
      };
    }
    return (known = tally);
  };
}

function withoutSkipped(batch: PointBatch): PointBatch {
  if (batch.skipped === 0) return batch;
  const all = new Uint32Array(batch.records).map((_, record) => record);
  return selectRecords(
    batch,
    all.filter((record) => !Number.isNaN(batch.coordinates.xyz[3 * record])),
  );
}

/** All the points of a source, as they are. */
export function feedOf(source: PointSource): PointFeed {
  return {
    info: source.info,
    isPainted: false,
    tally: tallying(async function* (options) {
      for await (const batch of source.batches(options)) {
        const { coordinates, records, skipped, mayBeEightBitColor: hasEightBitColor = false } = batch;
        yield { ...batch, ...encodingOf(coordinates), kept: records - skipped, hasEightBitColor };
      }
    }),
    async *batches(options) {
      for await (const batch of source.batches(options)) yield withoutSkipped(batch);
    },
  };
}
