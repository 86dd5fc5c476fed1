import { alignUp } from '../../base/bytes';
import { InputError } from '../../base/errors';
import { ALIGNMENT, BLIND, GRID, INTERNAL, LEAF, LEAF_VOXELS, LOWER_SLOTS, NAME_BYTES, UPPER_SLOTS } from './structs';
import {
  type BlindClass,
  type BlindSemantic,
  type DataType,
  type GridType,
  SCALAR_BYTES,
  TYPE_INFO,
  valueBytes,
} from './types';

/** Where a node keeps the statistics of its active values. */
export interface StatsOffsets {
  readonly min: number;
  readonly max: number;
  readonly mean: number;
  readonly deviation: number;
}

/** Sizes of a type's nodes, and offsets from the start of each. */
export interface NodeLayout {
  readonly valueBytes: number;
  readonly rootBytes: number;
  readonly rootBackgroundOffset: number;
  readonly rootStats: StatsOffsets;
  readonly rootTileBytes: number;
  readonly rootTileValueOffset: number;
  readonly upperBytes: number;
  readonly upperStats: StatsOffsets;
  readonly upperTableOffset: number;
  readonly lowerBytes: number;
  readonly lowerStats: StatsOffsets;
  readonly lowerTableOffset: number;
  readonly tableEntryBytes: number;
  /** For `FpN`, the size without the codes, whose width varies from leaf to leaf. */
  readonly leafBytes: number;
  /** Only for types whose leaves hold plain values. */
  readonly leafStats: StatsOffsets;
  readonly leafValuesOffset: number;
}

const LEAF_HEAD_BYTES = 96;

/** The bytes after the first 96, in leaves that do not hold 512 plain values. */
const PACKED_LEAF_TAIL: Partial<Record<GridType, number>> = {
  Mask: 0,
  Boolean: 64,
  Fp4: 256,
  Fp8: 512,
  Fp16: 1024,
  FpN: 0,
  Index: 0,
  OnIndex: 0,
  IndexMask: 64,
  OnIndexMask: 64,
  Point: 1024,
};

function computeNodeLayout(type: GridType): NodeLayout {
  const size = valueBytes(TYPE_INFO[type]);
  const scalarBytes = SCALAR_BYTES[TYPE_INFO[type].scalar];
  const statBytes = type === 'Mask' || type === 'Boolean' ? 1 : Math.max(4, scalarBytes);
  const statsAt = (min: number): StatsOffsets => {
    const mean = alignUp(min + 2 * size, statBytes);
    return { min, max: min + size, mean, deviation: mean + statBytes };
  };
  const after = (stats: StatsOffsets) => alignUp(stats.deviation + statBytes, ALIGNMENT);

  const rootBackgroundOffset = alignUp(28, scalarBytes);
  const rootTileValueOffset = alignUp(20, scalarBytes);
  const rootStats = statsAt(rootBackgroundOffset + size);
  const upperStats = statsAt(INTERNAL.valueMask + UPPER_SLOTS / 4);
  const lowerStats = statsAt(INTERNAL.valueMask + LOWER_SLOTS / 4);
  const leafStats = statsAt(LEAF.body);
  const tableEntryBytes = alignUp(size, 8);
  const packedTail = PACKED_LEAF_TAIL[type];
  const leafValuesOffset = packedTail === undefined ? after(leafStats) : LEAF_HEAD_BYTES;
  return {
    valueBytes: size,
    rootBytes: after(rootStats),
    rootBackgroundOffset,
    rootStats,
    rootTileBytes: alignUp(rootTileValueOffset + size, ALIGNMENT),
    rootTileValueOffset,
    upperBytes: after(upperStats) + UPPER_SLOTS * tableEntryBytes,
    upperStats,
    upperTableOffset: after(upperStats),
    lowerBytes: after(lowerStats) + LOWER_SLOTS * tableEntryBytes,
    lowerStats,
    lowerTableOffset: after(lowerStats),
    tableEntryBytes,
    leafBytes: leafValuesOffset + (packedTail ?? LEAF_VOXELS * size),
    leafStats,
    leafValuesOffset: type === 'Boolean' ? LEAF.body : leafValuesOffset,
  };
}

const nodeLayouts: Partial<Record<GridType, NodeLayout>> = {};

export function nodeLayout(type: GridType): NodeLayout {
  return (nodeLayouts[type] ??= computeNodeLayout(type));
}

/** An array that follows the tree: points, a channel, or a long name. */
export interface BlindBlock {
  readonly name: string;
  readonly valueCount: number;
  readonly valueSize: number;
  readonly semantic: BlindSemantic;
  readonly dataClass: BlindClass;
  readonly dataType: DataType;
}

export interface Section {
  readonly name: string;
  readonly offset: number;
  /** The payload, without the padding that follows it. */
  readonly size: number;
  readonly padding: number;
}

export interface GridShape {
  readonly type: GridType;
  /** All entries of the root's table: upper nodes and value tiles. */
  readonly rootTiles: number;
  readonly uppers: number;
  readonly lowers: number;
  readonly leaves: number;
  /** Of all the leaves, where their sizes vary. */
  readonly leafBytes?: number;
  readonly name: string;
  readonly blind?: readonly BlindBlock[];
}

/** Offsets from the start of the grid. */
export interface GridLayout {
  readonly size: number;
  readonly sections: readonly Section[];
  readonly root: number;
  readonly upper: number;
  readonly lower: number;
  readonly leaf: number;
  readonly blindMetadata: number;
  /** The given blocks, then the long name if there is one. */
  readonly blind: readonly BlindBlock[];
  /** Where each of `blind` begins. */
  readonly blindData: readonly number[];
}

export const SECTION_NAMES = {
  grid: 'GridData',
  tree: 'TreeData',
  root: 'root',
  upper: 'upper nodes',
  lower: 'lower nodes',
  leaf: 'leaves',
  blindMetadata: 'blind metadata',
} as const;

export function blindSectionName(block: BlindBlock): string {
  return `blind data: ${block.name}`;
}

const encoder = new TextEncoder();

function longNameBlock(name: string): BlindBlock[] {
  if (name.includes('\0')) throw new InputError('A grid name cannot contain the character U+0000.');
  // A UTF-16 unit takes at most three bytes, so most names need no encoding to be known short.
  const valueCount = 3 * name.length < NAME_BYTES ? 0 : encoder.encode(name).length + 1;
  if (valueCount <= NAME_BYTES) return [];
  return [
    { name: 'grid name', valueCount, valueSize: 1, semantic: 'Unknown', dataClass: 'GridName', dataType: 'Unknown' },
  ];
}

/** Lays a grid out breadth first, as NanoVDB's builders do. */
export function gridLayout(shape: GridShape): GridLayout {
  const nodes = nodeLayout(shape.type);
  const blind = [...(shape.blind ?? []), ...longNameBlock(shape.name)];
  const sections: Section[] = [];
  let end = 0;
  const append = (name: string, size: number) => {
    const offset = end;
    end = alignUp(offset + size, ALIGNMENT);
    sections.push({ name, offset, size, padding: end - offset - size });
    return offset;
  };

  append(SECTION_NAMES.grid, GRID.tree);
  append(SECTION_NAMES.tree, GRID.bytes - GRID.tree);
  const root = append(SECTION_NAMES.root, nodes.rootBytes + shape.rootTiles * nodes.rootTileBytes);
  const upper = append(SECTION_NAMES.upper, shape.uppers * nodes.upperBytes);
  const lower = append(SECTION_NAMES.lower, shape.lowers * nodes.lowerBytes);
  const leaf = append(SECTION_NAMES.leaf, shape.leafBytes ?? shape.leaves * nodes.leafBytes);
  const blindMetadata = blind.length ? append(SECTION_NAMES.blindMetadata, blind.length * BLIND.bytes) : end;
  const blindData = blind.map((block) => append(blindSectionName(block), block.valueCount * block.valueSize));
  return { size: end, sections, root, upper, lower, leaf, blindMetadata, blind, blindData };
}
