import { type ChannelSchema, VECTOR_TYPES, type VectorType } from '../../model/channel';
import { isTrue, type Metadata } from '../../model/metadata';
import { stemOf } from './names';

const NAMED: readonly (readonly [RegExp, VectorType])[] = [
  [/^(v|vel|velocity)$/i, 'contravariant relative'],
  [/^(n|normals?)$/i, 'covariant normalize'],
];

/** OpenVDB's entries decide. A NanoVDB grid has none, nor has many a solver's cache, and then the class or name does. */
export function vectorTypeOf(name: string, metadata: Metadata = {}): VectorType {
  if (isTrue(metadata.is_local_space)) return 'invariant';
  const stated = metadata.vector_type;
  if (typeof stated === 'string')
    return VECTOR_TYPES.find((type) => type === stated.trim().toLowerCase()) ?? 'invariant';
  if (metadata.class === 'staggered') return 'contravariant relative';
  return NAMED.find(([pattern]) => pattern.test(stemOf(name)))?.[1] ?? 'invariant';
}

/** The entry for a grid of these values. A volume gains none while it would open as the same without. */
export function vectorMetadata(name: string, metadata: Metadata, { vectorType, isOwn }: ChannelSchema): Metadata {
  return !vectorType || (isOwn && vectorTypeOf(name, metadata) === vectorType) ? {} : { vector_type: vectorType };
}
