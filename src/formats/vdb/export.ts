import leaves from '../../../shaders/formats/vdb/leaves.wgsl';
import maskWords from '../../../shaders/formats/volume/mask-words.wgsl';
import leafList from '../../../shaders/tree/build/leaf-list.wgsl';
import pointCounts from '../../../shaders/tree/probe/point-counts.wgsl';
import type { KernelName } from '../../gpu/kernel';
import { alphaField, componentsOf, floatField } from '../../tree/channels/field';
import { PASSES } from '../../tree/source';
import { fileEntries, isTrue, type Metadata } from '../../model/metadata';
import type { Exporter } from '../exported';
import type { GridClass } from '../nvdb/types';
import type { Volume } from '../volume/nodes/volume';
import { volumeNodes } from '../volume/nodes/volume-nodes';
import { fileParts, HALF_KEY, type VolumePart, withSchema } from '../volume/parts';
import { SCHEMA_KEY, schemaMetadata } from '../volume/recorded-schema';
import { ALPHA_SUFFIX, WHOLE_KEY } from './pieces';
import { CLASS_NAMES } from './read/format';
import { estimateGridSize, type VdbGrid, writeVdb } from './write/index';
import { vdbTypeOf } from './write/types';

const CLASSES: Partial<Record<GridClass, string>> = { LevelSet: CLASS_NAMES.levelSet, FogVolume: CLASS_NAMES.fog };
const SAVED_AS_HALF: Metadata = { [HALF_KEY]: { type: 'bool', bytes: Uint8Array.of(1) } };

/** A survey is moved near its origin, its counts of points become a density, and then it is packed. */
export const VDB_KERNELS: readonly KernelName[] = [
  [leafList, 'markLeaves', { PASS: PASSES.leaves }],
  [leafList, 'markSlabs', { PASS: PASSES.voxels }],
  [pointCounts, 'countItems', {}],
  [maskWords, 'copyChildren', {}],
  [leaves, 'packLeaves', {}],
];

/** The part in OpenVDB's types: 8-bit colours as linear light and alpha, and what is no 3-vector as a grid a component. */
function typedParts(part: VolumePart): VolumePart[] {
  const { name, volume } = part;
  const { field, background = 0, enclosed } = volume;
  if (vdbTypeOf(volume)) return [part];
  const whole = part.schema && { [WHOLE_KEY]: schemaMetadata([{ ...part.schema, isOwn: true }])[SCHEMA_KEY] };
  const piece = (index: number, suffix: string, volume: Volume): VolumePart => {
    const metadata = { ...part.metadata, ...(index === 0 && whole) };
    return { ...part, name: name + suffix, volume, metadata, schema: undefined };
  };
  if (field.channel && field.type === 'rgba8') {
    const linear = floatField(field.channel);
    const levels = [0, 8, 16].map((shift) => linear.levels?.[(Number(background) >>> shift) & 255] ?? 0);
    const alpha = { field: alphaField(field.channel), background: (Number(background) >>> 24) / 255 };
    return [piece(0, '', { field: linear, background: levels }), piece(1, ALPHA_SUFFIX, alpha)];
  }
  return componentsOf(field).map((component, index) => {
    const pick = (value: Volume['background']) => (typeof value === 'object' ? value[index] : value);
    const single = { field: component, stored: volume.stored, background: pick(background), enclosed: pick(enclosed) };
    return piece(index, `.${index}`, single);
  });
}

export const vdbFile: Exporter = async (gpu, exported, settings, owned) => {
  const { quantise, codec, signal } = settings;
  const { parts, originShift, notices } = await fileParts(gpu, exported, settings, owned);
  const grids: VdbGrid[] = [];
  for (const whole of parts.filter((part) => 'volume' in part)) {
    const pieces = typedParts(whole);
    if (pieces.length > 1)
      notices.push(`${whole.name}: OpenVDB has no such type, so it is written as ${pieces.length} grids.`);
    for (const part of pieces) {
      const { name, grid, volume, transform, source } = part;
      const type = vdbTypeOf(volume, quantise === 'fp16' || isTrue(part.metadata[HALF_KEY]));
      if (!type) throw new Error('OpenVDB has a type for every single number');
      const label = volume.gridClass && CLASSES[volume.gridClass];
      const metadata = {
        ...(!source.isFromFile && { creator: 'Voxleaf' }),
        ...withSchema(part, type.value === 'half' ? 'f16' : type.scalar),
        ...(label && { class: label }),
        ...(type.isSavedAsHalf && SAVED_AS_HALF),
      };
      const nodes = await volumeNodes(gpu, grid, volume, type.scalar, owned, { signal });
      grids.push({ name, nodes, type, transform, metadata, fillsInside: part.isSolidFog });
    }
  }
  const metadata: Metadata = Object.assign({}, ...exported.map(({ grid }) => fileEntries(grid.metadata)).reverse());
  return {
    originShift,
    notices,
    gridTypes: grids.map(({ name, type }) => ({ name, type: type.value + (type.isSavedAsHalf ? ' as halves' : '') })),
    estimateSize: async () => grids.reduce((sum, grid) => sum + estimateGridSize(grid), 0),
    stream: (options) => writeVdb(gpu, grids, { codec, metadata, ...options }),
  };
};
