import leaves from '../../../shaders/formats/vdb/leaves.wgsl';
import maskWords from '../../../shaders/formats/volume/mask-words.wgsl';
import leafList from '../../../shaders/tree/build/leaf-list.wgsl';
import pointCounts from '../../../shaders/tree/probe/point-counts.wgsl';
import type { KernelName } from '../../gpu/kernel';
import { componentsOf, floatField } from '../../tree/channels/field';
import { PASSES } from '../../tree/source';
import { fileEntries, isTrue, type Metadata } from '../../model/metadata';
import type { Exporter } from '../exported';
import type { GridClass } from '../nvdb/types';
import type { Volume } from '../volume/nodes/volume';
import { volumeNodes } from '../volume/nodes/volume-nodes';
import { fileParts, HALF_KEY, type VolumePart, withSchema } from '../volume/parts';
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

/** The part as grids of OpenVDB's types: 8-bit colours become linear light, and what is no 3-vector a grid a component. */
function typedParts(part: VolumePart): VolumePart[] {
  const { name, volume } = part;
  const { field, background = 0, enclosed } = volume;
  if (vdbTypeOf(volume)) return [part];
  if (field.channel && field.type === 'rgba8') {
    const linear = floatField(field.channel);
    const levels = [0, 8, 16].map((shift) => linear.levels?.[(Number(background) >>> shift) & 255] ?? 0);
    return [{ ...part, volume: { field: linear, background: levels } }];
  }
  return componentsOf(field).map((component, index) => {
    const pick = (value: Volume['background']) => (typeof value === 'object' ? value[index] : value);
    const single = { field: component, stored: volume.stored, background: pick(background), enclosed: pick(enclosed) };
    return { ...part, name: `${name}.${index}`, volume: single, schema: undefined };
  });
}

export const vdbFile: Exporter = async (gpu, exported, settings, owned) => {
  const { quantise, codec, signal } = settings;
  const { parts, originShift, notices } = await fileParts(gpu, exported, settings, owned);
  const grids: VdbGrid[] = [];
  const losses: string[] = [];
  for (const whole of parts.filter((part) => 'volume' in part)) {
    const pieces = typedParts(whole);
    if (pieces.length > 1) notices.push(`${whole.name}: OpenVDB has no such type, so each component is a grid.`);
    if (whole.volume.field.type === 'rgba8') losses.push(`${whole.name}: This file leaves out its alpha.`);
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
      const nodes = owned.use(await volumeNodes(gpu, grid, volume, type.scalar, { signal }));
      grids.push({ name, nodes, type, transform, metadata, fillsInside: part.isSolidFog });
    }
  }
  const metadata: Metadata = Object.assign({}, ...exported.map(({ grid }) => fileEntries(grid.metadata)).reverse());
  return {
    originShift,
    notices,
    losses,
    gridTypes: grids.map(({ name, type }) => ({ name, type: type.value + (type.isSavedAsHalf ? ' as halves' : '') })),
    estimateSize: async () => grids.reduce((sum, grid) => sum + estimateGridSize(grid), 0),
    stream: (options) => writeVdb(gpu, grids, { codec, metadata, ...options }),
  };
};
