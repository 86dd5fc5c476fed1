import columns from '../../../../shaders/formats/nvdb/columns.wgsl';
import converting from '../../../../shaders/formats/volume/convert.wgsl';
import placing from '../../../../shaders/formats/volume/place-rows.wgsl';
import '../../../base/disposable';
import type { OwnedBuffer } from '../../../gpu/buffer';
import type { Gpu } from '../../../gpu/gpu';
import { channelSchema, exactOf } from '../../../model/channel';
import { allocateByRank, viewOfChannel } from '../../../tree/channels/channel';
import { eachVoxel } from '../../../tree/channels/each-voxel';
import { bindField, type BoundField, type Field, storedField } from '../../../tree/channels/field';
import type { Channel, Layer } from '../../../tree/layer';
import type { Tree } from '../../../tree/topology';
import { UPPER_SPAN } from '../../nvdb/structs';
import { type BoundSlots, levelOf } from './slots';
import { type FileScalar, SCALAR_CODES, valueWords, type Volume } from './volume';

/** The scalars that are not a field's own words. */
const CONVERTED: readonly FileScalar[] = ['f64', 'i64', 'i16', 'u8'];

interface Conversion {
  readonly field: Field;
  readonly scalar: FileScalar;
  readonly count: number;
  readonly originals?: OwnedBuffer;
  readonly negatesOriginals?: boolean;
  /** The row of the first entry, or of each. */
  readonly to: number | OwnedBuffer;
}

function convert(gpu: Gpu, conversion: Conversion, rows: OwnedBuffer): void {
  const { field, scalar, originals, negatesOriginals = false, to } = conversion;
  using owned = new DisposableStack();
  const bound = bindField(gpu, field, owned);
  const places = typeof to === 'number' ? undefined : to;
  const params = {
    count: conversion.count * field.components,
    components: field.components,
    firstRow: typeof to === 'number' ? to : 0,
    hasPlaces: places !== undefined,
    hasOriginals: originals !== undefined,
    negatesOriginals,
    source: SCALAR_CODES[field.type],
    scalar: SCALAR_CODES[scalar],
  };
  const unused = owned.use(gpu.allocate(8));
  const resources = { ...bound, params, originals: originals ?? unused, places: places ?? unused, rows };
  gpu.forEach(converting, 'convertValues', params.count, resources);
}

function originalsOf({ channel, encoding }: Field, channels: readonly Channel[]): Channel | undefined {
  return channel && encoding === 'asStored' ? exactOf(channels, channel) : undefined;
}

function fieldOfWords(values: OwnedBuffer, type: Field['type'], components: number): Field {
  return storedField({ ...channelSchema({ name: '', type, components }), values });
}

/** A field of the file words of a grid's voxels in leaves, by rank. Any buffer that it needs goes to `owner`. */
export function voxelRows(
  gpu: Gpu,
  { topology: { voxelCount: count }, channels }: Omit<Layer, 'span'>,
  field: Field,
  scalar: FileScalar,
  owner: DisposableStack,
): Field {
  if (!CONVERTED.includes(scalar)) return field;
  const words = valueWords(scalar, field);
  const rows = owner.use(allocateByRank(gpu, count, words));
  convert(gpu, { field, scalar, count, originals: originalsOf(field, channels)?.values, to: 0 }, rows);
  return fieldOfWords(rows, 'u32', words);
}

/**
 * A field with a row of file words for every value: the active voxels by rank, then the slots that are listed in the
 * planes, then the root's tiles layer by layer. Its buffers go to `owner`.
 */
export function valueRows(
  gpu: Gpu,
  field: Field,
  scalar: FileScalar,
  { voxels, listed, skeleton, slots }: { voxels: Layer; listed: readonly Layer[]; skeleton: Tree; slots: BoundSlots },
  owner: DisposableStack,
): BoundField {
  if (listed.length === 0 || !field.channel) return bindField(gpu, voxelRows(gpu, voxels, field, scalar, owner), owner);
  const layers = [voxels, ...listed];
  const words = valueWords(scalar, field);
  const entries = (list: readonly Layer[]) => list.reduce((sum, { topology }) => sum + topology.voxelCount, 0);
  using rows = allocateByRank(gpu, entries(layers), words);
  let rootRow = entries(layers.filter(({ span }) => span < UPPER_SPAN));
  for (const layer of layers) {
    const { span, topology, channels } = layer;
    const count = topology.voxelCount;
    using places = layer === voxels || span === UPPER_SPAN ? undefined : allocateByRank(gpu, count);
    if (places)
      eachVoxel(gpu, topology, placing, {
        ...skeleton.bind('grid'),
        ...slots,
        params: { level: levelOf(layer) },
        places,
      });
    const channel = channels.find(({ name }) => name === field.channel?.name);
    const to = places ?? (layer === voxels ? 0 : (rootRow += count) - count);
    const originals = originalsOf(field, channels)?.values;
    convert(gpu, { field: { ...field, channel }, scalar, count, originals, to }, rows);
  }
  return bindField(gpu, fieldOfWords(rows, 'u32', words), owner);
}

/** The file words of the background and of the inside. */
export async function fillWords(
  gpu: Gpu,
  { field, background = 0, enclosed = background }: Volume,
  scalar: FileScalar,
  channels: readonly Channel[],
): Promise<Uint32Array[]> {
  const { type, components, firstComponent = 0 } = field;
  const fills = [background, enclosed].map((value) => {
    const words = new Uint32Array(components);
    viewOfChannel(field, words.buffer).set(typeof value === 'number' ? Array(components).fill(value) : value);
    return words;
  });
  if (!CONVERTED.includes(scalar)) return fills;
  const words = valueWords(scalar, field);
  const exact = originalsOf(field, channels)?.background.slice(2 * firstComponent);
  using originals = exact && gpu.holding(Uint32Array.from(exact));
  using rows = gpu.allocate(4 * words * fills.length);
  fills.forEach((fill, to) => {
    using values = gpu.holding(fill);
    const conversion = { field: fieldOfWords(values, type, components), scalar, count: 1, originals, to };
    convert(gpu, { ...conversion, negatesOriginals: to > 0 }, rows);
  });
  const converted = new Uint32Array(await gpu.read(rows));
  return fills.map((_, row) => converted.subarray(row * words, (row + 1) * words));
}

/** Some rows of `words` words each, in host memory. */
export async function readRows(
  gpu: Gpu,
  rows: BoundField,
  words: number,
  firstRow: number,
  count: number,
): Promise<Uint32Array> {
  if (count === 0) return new Uint32Array();
  using window = gpu.allocate(4 * count * words);
  const table = { firstRow, firstColumn: 0, rowWords: words, fieldColumn: 0, components: words };
  const params = { ...table, words: count * words, destination: 0 };
  gpu.forEach(columns, 'writeColumns', params.words, { ...rows, params, window });
  return new Uint32Array(await gpu.read(window));
}
