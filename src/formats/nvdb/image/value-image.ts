import quantisedNodes from '../../../../shaders/formats/nvdb/quantised-nodes.wgsl';
import plainNodes from '../../../../shaders/formats/nvdb/value-nodes.wgsl';
import '../../../base/disposable';
import { InputError } from '../../../base/errors';
import { quote } from '../../../base/naming';
import type { Gpu } from '../../../gpu/gpu';
import type { Affine } from '../../../model/placement';
import type { Grid } from '../../../tree/grid';
import type { Cancellable } from '../../../tree/source';
import { transformIn } from '../../volume/frame';
import { type FileScalar, SCALAR_CODES, scalarOf, type Volume } from '../../volume/nodes/volume';
import { valueBytesOf } from '../../volume/nodes/value-bytes';
import { volumeNodes } from '../../volume/nodes/volume-nodes';
import type { GridClass, GridType } from '../types';
import { type BlindPayload, GridImage } from './image';
import { type Quantisation, QUANTISED, quantiseLeaves } from './quantise';
import { summarise } from './statistics';

export type { Volume };

export interface ValueImageOptions extends Volume, Cancellable {
  readonly name: string;
  readonly blind?: readonly BlindPayload[];
  readonly transform?: Affine;
  /** For one float a voxel. */
  readonly quantisation?: Quantisation;
}

/** The statistics of so few take the GPU less time than a submission takes the host. */
const QUICKLY_SUMMARISED_LEAVES = 2 ** 17;

/** By the number of components. */
const GRID_TYPES: Partial<Record<FileScalar, Partial<Record<number, GridType>>>> = {
  f32: { 1: 'Float', 3: 'Vec3f', 4: 'Vec4f' },
  f64: { 1: 'Double', 3: 'Vec3d', 4: 'Vec4d' },
  i32: { 1: 'Int32' },
  u32: { 1: 'UInt32' },
  i64: { 1: 'Int64' },
  i16: { 1: 'Int16' },
  u8: { 1: 'UInt8' },
  rgba8: { 1: 'RGBA8' },
  bool: { 1: 'Boolean' },
  mask: { 1: 'Mask' },
};

/** NanoVDB has no grids of halves or of integer vectors, so those take the next type that holds them exactly. */
export function nvdbTypeOf(volume: Volume): { scalar: FileScalar; type: GridType } | undefined {
  const [own, { components }] = [scalarOf(volume), volume.field];
  const scalar = GRID_TYPES[own]?.[components] || own === 'rgba8' ? own : own === 'f16' ? 'f32' : 'f64';
  const type = GRID_TYPES[scalar]?.[components];
  return type && { scalar, type };
}

/** NanoVDB refuses a class that does not suit the type. */
function suitableClass({ gridClass = 'Unknown', field }: Volume, scalar: FileScalar): GridClass {
  const isReal = scalar === 'f32' || scalar === 'f64';
  const suits: Partial<Record<GridClass, boolean>> = {
    LevelSet: isReal && field.components === 1,
    FogVolume: isReal && field.components === 1,
    Staggered: isReal && field.components > 1,
    Topology: scalar === 'mask',
    VoxelVolume: (isReal && field.components < 4) || ['rgba8', 'u32', 'u8'].includes(scalar),
  };
  return suits[gridClass] ? gridClass : 'Unknown';
}

/** A grid that holds its values itself, with statistics in every node. It needs nothing of `grid` afterwards. */
export async function valueImage(gpu: Gpu, grid: Grid, options: ValueImageOptions): Promise<GridImage> {
  const { name, field, blind, transform = transformIn(grid), quantisation, signal } = options;
  const plain = nvdbTypeOf(options);
  if (!plain) throw new InputError(`The grid ${quote(name)} needs one, three or four numbers a voxel, or a colour.`);
  const { scalar, type } = quantisation
    ? ({ scalar: 'f32', type: QUANTISED[quantisation.codes].type } as const)
    : plain;
  using owned = new DisposableStack();
  const nodes = await volumeNodes(gpu, grid, options, scalar, owned, { signal });
  const { planes } = nodes.slots;
  const hasPlanes = planes.listed[1] + planes.inside[1] > 0;
  const kind = { COMPONENTS: field.components, SCALAR: SCALAR_CODES[scalar] };
  const constants = { ...kind, HAS_PLANES: Number(hasPlanes) };
  const resources = summarise(gpu, nodes, kind, owned);
  const leafBytes = quantisation && (await quantiseLeaves(gpu, resources, constants, quantisation));
  signal?.throwIfAborted();
  // The GPU starts on the statistics while the host lays out the grid.
  if (nodes.tree.leafCount > QUICKLY_SUMMARISED_LEAVES) gpu.flush();
  const hasStats = scalar !== 'bool' && scalar !== 'mask';
  return new GridImage(gpu, nodes, {
    name,
    type,
    gridClass: suitableClass(options, scalar),
    transform,
    leafBytes,
    background: valueBytesOf(scalar, nodes.background),
    rootStats: hasStats ? resources.rootStats : undefined,
    activeTiles: nodes.activeTiles,
    rootValueTiles: nodes.rootTiles.map(({ origin, kind, words }) => ({
      origin,
      value: valueBytesOf(scalar, words),
      active: kind === 'tiles',
    })),
    nodes: {
      shader: quantisation ? quantisedNodes : plainNodes,
      resources,
      constants,
      steps: quantisation || scalar === 'bool' ? 32 : hasPlanes ? 2 : 1,
    },
    blind,
    owns: [owned.move()],
  });
}
