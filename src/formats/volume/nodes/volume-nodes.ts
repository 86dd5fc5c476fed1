import { viewOf } from '../../../base/binary';
import { forEachBit } from '../../../base/bits';
import '../../../base/disposable';
import { type Box, vec3, type Vec3 } from '../../../base/vec3';
import type { Gpu } from '../../../gpu/gpu';
import { bindField, type BoundField } from '../../../tree/channels/field';
import { downloadLeaves } from '../../../tree/download';
import type { Grid } from '../../../tree/grid';
import type { Layer } from '../../../tree/layer';
import type { Cancellable } from '../../../tree/source';
import type { Tree } from '../../../tree/topology';
import { LEAF_SPAN, LEAF_VOXELS, LOWER_SPAN, UPPER_SPAN } from '../../nvdb/structs';
import { enclosedTiles } from './enclosed-tiles';
import { fillWords, readRows, valueRows } from './rows';
import { fitBoxes, skeletonOf } from './skeleton';
import { type Band, type BoundSlots, markSlots, type SlotKind } from './slots';
import { type FileScalar, valueWords, type Volume } from './volume';

export interface RootTile {
  readonly origin: Vec3;
  readonly kind: SlotKind;
  readonly words: Uint32Array;
}

/** A grid's layers as the one 5-4-3 tree that OpenVDB and NanoVDB store, with its values in the file's type. */
export interface VolumeNodes {
  readonly tree: Tree;
  /** Some leaves hold only what is inactive, and have no rank. */
  readonly hasEmptyLeaves: boolean;
  readonly slots: BoundSlots;
  readonly scalar: FileScalar;
  /** In each row, and in each of the fills and root tiles. */
  readonly words: number;
  /** See `valueRows`. */
  readonly rows: BoundField;
  /** The rows of the slots that the planes list. Those of the root's active tiles come next. */
  readonly listedRows: number;
  readonly background: Uint32Array;
  readonly inside: Uint32Array;
  readonly rootTiles: readonly RootTile[];
  readonly activeTiles: Readonly<Record<'lower' | 'upper' | 'root', number>>;
  /** Of the active voxels, with those in tiles. */
  readonly voxels: number;
  readonly bounds: Box | null;
}

/** By rank. */
async function originsOf(gpu: Gpu, { span, topology }: Layer): Promise<Vec3[]> {
  const { origins, masks } = await downloadLeaves(gpu, topology);
  const found: Vec3[] = [];
  forEachBit(viewOf(masks), 0, 32 * masks.length, (bit) => {
    const leaf = Math.floor(bit / LEAF_VOXELS);
    found.push(vec3((axis) => (origins[3 * leaf + axis] + ((bit >> (6 - 3 * axis)) & 7)) * span));
  });
  return found;
}

const entriesOf = (layers: readonly Layer[]) => layers.reduce((sum, { topology }) => sum + topology.voxelCount, 0);

/**
 * The result needs nothing of `source` afterwards, and its buffers go to `owner`. A grid of leaves alone costs no copy and
 * no readback.
 */
export async function volumeNodes(
  gpu: Gpu,
  source: Grid,
  volume: Volume,
  scalar: FileScalar,
  owner: DisposableStack,
  options: Cancellable = {},
): Promise<VolumeNodes> {
  options.signal?.throwIfAborted();
  using grid = source.share();
  const { topology, channels } = grid;
  const { enclosed } = volume;
  const field = { ...volume.field, channel: volume.field.channel && grid.channel(volume.field.channel.name) };
  const layers = {
    tiles: grid.tiles,
    inside: enclosed === undefined ? [] : (grid.inside ?? []),
    others: field.channel?.isOwn ? grid.inactive : [],
  };
  const inNodes = (kind: SlotKind) => layers[kind].filter(({ span }) => span < UPPER_SPAN);
  const nested = { tiles: inNodes('tiles'), inside: inNodes('inside'), others: inNodes('others') };
  const nestedLayers = Object.values(nested).flat();
  const tree = owner.use(await skeletonOf(gpu, topology, nestedLayers, options));

  // A level set with a negative background is inside out: what it encloses is positive.
  const enclosesNegative = !(Number(volume.background) < 0);
  const isFlooded = enclosed !== undefined && !grid.inside;
  const band: Band | undefined = isFlooded
    ? { topology, distances: bindField(gpu, field, owner), enclosesNegative }
    : undefined;
  const slots = markSlots(gpu, tree, nested, { firstRow: topology.voxelCount, band }, owner);
  if (nestedLayers.length > 0) fitBoxes(gpu, tree, topology, slots);
  const listed = [...layers.tiles, ...layers.others];
  const rows = valueRows(gpu, field, scalar, { voxels: grid.layers[0], listed, skeleton: tree, slots }, owner);
  const [background, inside] = await fillWords(gpu, { ...volume, field }, scalar, channels);

  const words = valueWords(scalar, field);
  const listedRows = entriesOf([...nested.tiles, ...nested.others]);
  const rootTiles: RootTile[] = [];
  let row = topology.voxelCount + listedRows;
  for (const kind of ['tiles', 'others', 'inside'] as const) {
    for (const layer of layers[kind].filter(({ span }) => span === UPPER_SPAN)) {
      const origins = await originsOf(gpu, layer);
      const count = kind === 'inside' ? 0 : origins.length;
      const values = await readRows(gpu, rows, words, (row += count) - count, count);
      const wordsAt = (at: number) => (count ? values.subarray(at * words, (at + 1) * words) : inside);
      origins.forEach((origin, at) => rootTiles.push({ origin, kind, words: wordsAt(at) }));
    }
  }
  const gaps = band ? await enclosedTiles(gpu, topology, band.distances, enclosesNegative) : [];
  if (gaps.length > 0) {
    const taken = new Set([...tree.upperOrigins, ...rootTiles.map(({ origin }) => origin)].map(String));
    for (const origin of gaps)
      if (!taken.has(String(origin))) rootTiles.push({ origin, kind: 'inside', words: inside });
  }
  options.signal?.throwIfAborted();

  const tilesOf = (width: number) => entriesOf(grid.tiles.filter(({ span }) => span === width));
  const activeTiles = { lower: tilesOf(LEAF_SPAN), upper: tilesOf(LOWER_SPAN), root: tilesOf(UPPER_SPAN) };
  const hasEmptyLeaves = tree.leafCount > topology.leafCount;
  const { voxelCount: voxels, bounds } = grid;
  return {
    tree,
    slots,
    scalar,
    words,
    rows,
    background,
    inside,
    rootTiles,
    hasEmptyLeaves,
    listedRows,
    activeTiles,
    voxels,
    bounds,
  };
}
