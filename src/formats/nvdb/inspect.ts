import { viewOf } from '../../base/binary';
import { type Box, vec3, type Vec3 } from '../../base/vec3';
import { worldBox } from '../../model/placement';
import { affineOf } from '../volume/transform';
import type { GridBytes } from './container';
import { type ChecksumMode, type GridHeader, readGridHeader, type StoredBlindBlock } from './header';
import { blindSectionName, nodeLayout, type Section, SECTION_NAMES } from './layout';
import type { NvdbFile } from './open';
import { BLIND, GRID } from './structs';
import { CLASS_LABELS, type Codec, formatVersion, MAGIC, TYPE_INFO } from './types';

/** Plain data, fit for JSON. */
export interface GridReport {
  readonly name: string;
  /** `type` and `class` are spelt as NanoVDB's tools print them. */
  readonly type: string;
  readonly class: string;
  readonly voxels: number;
  readonly leaves: number;
  readonly lowers: number;
  readonly uppers: number;
  readonly activeTiles: number;
  readonly points?: number;
  readonly bytes: number;
  readonly voxelSize: Vec3;
  readonly origin: Vec3;
  /** From index to world space, row by row. */
  readonly matrix: readonly number[];
  readonly indexBounds: Box | null;
  /** The outer faces of the active voxels. */
  readonly worldBounds: Box | null;
  readonly version: string;
  readonly magic: 'compatible' | 'current';
  readonly checksum: ChecksumMode;
  readonly gridIndex: number;
  readonly gridCount: number;
  readonly blind: readonly StoredBlindBlock[];
  readonly sections: readonly Section[];
}

export interface FileReport {
  readonly file: string;
  readonly bytes: number;
  readonly grids: readonly (GridReport & { codec: Codec; fileOffset: number; fileBytes: number })[];
}

/** The sections where the header puts them, in file order. The padding is negative where two overlap. */
export function storedSections(header: GridHeader): Section[] {
  const nodes = nodeLayout(header.type);
  const treeEnd = header.blind.length ? header.blindMetadata : header.size;
  const leafBytes = header.type === 'FpN' && header.leaves ? treeEnd - header.leaf : header.leaves * nodes.leafBytes;
  const parts = [
    { name: SECTION_NAMES.grid, offset: 0, size: GRID.tree },
    { name: SECTION_NAMES.tree, offset: GRID.tree, size: GRID.bytes - GRID.tree },
    { name: SECTION_NAMES.root, offset: header.root, size: nodes.rootBytes + header.rootTiles * nodes.rootTileBytes },
    { name: SECTION_NAMES.upper, offset: header.upper, size: header.uppers * nodes.upperBytes },
    { name: SECTION_NAMES.lower, offset: header.lower, size: header.lowers * nodes.lowerBytes },
    { name: SECTION_NAMES.leaf, offset: header.leaf, size: leafBytes },
    { name: SECTION_NAMES.blindMetadata, offset: header.blindMetadata, size: header.blind.length * BLIND.bytes },
    ...header.blind.map((block) => ({
      name: blindSectionName(block),
      offset: block.offset,
      size: block.valueCount * block.valueSize,
    })),
  ]
    .filter(({ size }) => size !== 0)
    .sort((a, b) => a.offset - b.offset);
  return parts.map((part, index) => ({
    ...part,
    padding: (parts.at(index + 1)?.offset ?? header.size) - part.offset - part.size,
  }));
}

function report(header: GridHeader): GridReport {
  const { name, voxels, leaves, lowers, uppers, indexBounds, blind } = header;
  const affine = affineOf(header);
  const { matrix } = affine;
  return {
    name,
    type: TYPE_INFO[header.type].label,
    class: CLASS_LABELS[header.gridClass],
    voxels,
    leaves,
    lowers,
    uppers,
    activeTiles: header.activeTiles.reduce((sum, count) => sum + count),
    ...(header.type === 'Point' && { points: header.valueCount }),
    bytes: header.size,
    voxelSize: vec3((axis) => Math.hypot(matrix[axis], matrix[3 + axis], matrix[6 + axis])),
    origin: affine.translation,
    matrix,
    indexBounds,
    worldBounds: indexBounds && worldBox(affine, indexBounds, -0.5, 0.5),
    version: formatVersion(header.version),
    magic: viewOf(header.bytes).getBigUint64(GRID.magic, true) === MAGIC.grid ? 'current' : 'compatible',
    checksum: header.checksum.mode,
    gridIndex: header.index,
    gridCount: header.count,
    blind,
    sections: storedSections(header),
  };
}

export async function inspectGrid(grid: GridBytes): Promise<GridReport> {
  return report(await readGridHeader(grid));
}

export function inspect({ name, size, grids }: NvdbFile): FileReport {
  return {
    file: name,
    bytes: size,
    grids: grids.map(({ header, codec, fileOffset, fileSize }) => ({
      ...report(header),
      codec,
      fileOffset,
      fileBytes: fileSize,
    })),
  };
}
