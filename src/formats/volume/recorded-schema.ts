import * as z from 'zod/mini';
import { type ChannelSchema, REDUCTIONS, SEMANTICS, STORED_TYPES, VECTOR_TYPES } from '../../model/channel';
import type { Metadata } from '../../model/metadata';

export const SCHEMA_KEY = 'voxleaf_channels';

const RECORD = z.array(
  z.object({
    name: z.string(),
    type: z.optional(z.enum(['f32', 'u32', 'i32', 'rgba8'])),
    semantic: z.enum(SEMANTICS),
    reduction: z.enum(REDUCTIONS),
    stored: z.optional(z.enum(STORED_TYPES)),
    vectorType: z.optional(z.enum(VECTOR_TYPES)),
    isOwn: z.optional(z.boolean()),
    labels: z.optional(z.readonly(z.array(z.string()))),
  }),
);

export type RecordedSchema = z.infer<typeof RECORD>[number];

/**
 * The metadata that makes channels open again as what they are. A writer adds it where the file cannot say that itself:
 * for the channels of an index grid, an unsigned distance, or half floats that a `.nvdb` holds as floats. The reader
 * finds a grid's own values by `isOwn` and other channels by name, and takes the entry out of the metadata.
 */
export function schemaMetadata(channels: readonly ChannelSchema[]): Metadata {
  return { [SCHEMA_KEY]: JSON.stringify(RECORD.parse(channels)) };
}

/** Anything that is not what Voxleaf writes there is ignored. */
export function recordedSchemas({ [SCHEMA_KEY]: text }: Metadata): RecordedSchema[] {
  try {
    return typeof text === 'string' ? RECORD.parse(JSON.parse(text)) : [];
  } catch {
    return [];
  }
}
