import covered from '../../../shaders/tree/tiles/covered.wgsl';
import '../../base/disposable';
import { type Box, mapBox, toVec3, vec3, type Vec3, ZERO } from '../../base/vec3';
import type { OwnedBuffer } from '../../gpu/buffer';
import type { ChannelSchema } from '../../model/channel';
import { division, type IndexMap, translation } from '../channels/index-map';
import { locateVoxels } from '../channels/locate';
import { copiedChannel, filledChannel } from '../channels/values';
import { type Layer, type Span, TILE_SPANS } from '../layer';
import { uniteTopologies } from '../sets/boolean';
import { clipTopology, filterTopology } from '../sets/filter';
import type { Topology } from '../topology';
import { atSpan, common, kept, type LayerWork, together, without } from './work';

const SPANS = [1, ...TILE_SPANS] as const;

/** A layer whose entries take the values of those that they map to in other layers, which have the same channels. */
function valued(
  { gpu, owned }: LayerWork,
  span: Span,
  topology: Topology,
  lenders: readonly (readonly [Layer, IndexMap])[],
): Layer {
  const [[{ channels: schemas }]] = lenders;
  if (schemas.length === 0) return { span, topology, channels: [] };
  using stack = new DisposableStack();
  const ranks = lenders.map(([layer, map]) => stack.use(locateVoxels(gpu, topology, layer.topology, map)));
  const channels = schemas.map((schema, at) => {
    const sources = lenders.map(([layer], index) => ({ values: layer.channels[at].values, ranks: ranks[index] }));
    return owned.use(copiedChannel(gpu, schema, topology.voxelCount, sources));
  });
  return { span, topology, channels };
}

/** Some of a layer's entries, with their values. */
export function partOf(work: LayerWork, layer: Layer, topology: Topology): Layer {
  if (topology.voxelCount === layer.topology.voxelCount) return layer;
  return valued(work, layer.span, topology, [[layer, translation(ZERO)]]);
}

/** Layers that have the same channels and no voxel in common, as one of each span, with the smallest first. */
export async function merged(work: LayerWork, layers: readonly Layer[]): Promise<Layer[]> {
  const result: Layer[] = [];
  for (const span of SPANS) {
    const all = layers.filter((layer) => layer.span === span);
    const filled = all.filter(({ topology }) => topology.voxelCount > 0);
    const lenders = filled.map((layer) => [layer, translation(ZERO)] as const);
    if (filled.length < 2) result.push(...[...filled, ...all].slice(0, 1));
    else
      result.push(
        valued(
          work,
          span,
          await together(
            work,
            filled.map(({ topology }) => topology),
          ),
          lenders,
        ),
      );
  }
  return result;
}

/** @param offset In voxels: a multiple of the layer's span. */
export async function movedLayer(work: LayerWork, layer: Layer, offset: Vec3): Promise<Layer> {
  const steps = vec3((axis) => offset[axis] / layer.span);
  const topology = await kept(work, uniteTopologies(work.gpu, [{ topology: layer.topology, offset: steps }], work));
  // Moving by whole upper nodes keeps the order of the entries, so the channels still apply.
  if (steps.every((step) => step % 4096 === 0)) return { ...layer, topology };
  return valued(work, layer.span, topology, [[layer, translation(vec3((axis) => 0 - steps[axis]))]]);
}

/** Of a layer's tiles, those to split. */
export type Chooser = (layer: Layer) => Topology | Promise<Topology>;

/** The same voxels and values, with the chosen tiles split, level by level, into smaller tiles or voxels. */
export async function opened(work: LayerWork, layers: readonly Layer[], choose: Chooser): Promise<Layer[]> {
  const result: Layer[] = [];
  let above: Layer | undefined;
  let chosen: Topology | undefined;
  for (const span of SPANS.toReversed()) {
    let layer = layers.find((each) => each.span === span);
    if (above && chosen?.voxelCount) {
      const split = await atSpan(work, chosen, above.span, span);
      const topology = await together(work, layer ? [split, layer.topology] : [split]);
      const fromAbove = [above, division(topology.bounds, toVec3(above.span / span))] as const;
      layer = valued(work, span, topology, layer ? [fromAbove, [layer, translation(ZERO)]] : [fromAbove]);
    }
    above = layer;
    chosen = layer && span > 1 ? await choose(layer) : undefined;
    if (layer)
      result.unshift(chosen?.voxelCount ? partOf(work, layer, await without(work, layer.topology, chosen)) : layer);
  }
  return result;
}

/** Chooses the tiles that hold any of these voxels or smaller tiles, or with `andEqual`, tiles of their own size. */
export function holding(
  work: LayerWork,
  others: readonly Pick<Layer, 'span' | 'topology'>[],
  andEqual = false,
): Chooser {
  return async ({ span, topology }) => {
    const holders: Topology[] = [];
    for (const other of others) {
      if (other.span < span || (andEqual && other.span === span))
        holders.push(await atSpan(work, other.topology, other.span, span));
    }
    return common(work, topology, await together(work, holders));
  };
}

/** The layer's entries that no entry of the same size or larger covers. */
async function uncovered(work: LayerWork, layer: Layer, others: readonly Layer[]): Promise<Topology> {
  let { topology } = layer;
  for (const other of others) {
    if (other.span === layer.span) topology = await without(work, topology, other.topology);
    if (other.span <= layer.span || topology.voxelCount === 0) continue;
    const resources = { ...other.topology.bind('larger'), params: { shift: Math.log2(other.span / layer.span) } };
    topology = await kept(work, filterTopology(work.gpu, topology, { shader: covered, resources, steps: 1 }, work));
  }
  return topology;
}

function overlapping(subtracts: boolean) {
  return async (work: LayerWork, layers: readonly Layer[], others: readonly Layer[]): Promise<Layer[]> => {
    const result: Layer[] = [];
    for (const layer of await opened(work, layers, holding(work, others))) {
      const outside = await uncovered(work, layer, others);
      result.push(partOf(work, layer, subtracts ? outside : await without(work, layer.topology, outside)));
    }
    return result;
  };
}

/** Each keeps the values of the first, and tiles wherever it can. */
export const subtractLayers = overlapping(true);
export const intersectLayers = overlapping(false);

/** The voxels whose indices lie in the box. */
export async function clipLayers(work: LayerWork, layers: readonly Layer[], box: Box): Promise<Layer[]> {
  const within = ({ topology }: Layer, part: Box) => kept(work, clipTopology(work.gpu, topology, part, work));
  const whole = ({ span }: Layer) => ({
    min: vec3((axis) => Math.ceil(box.min[axis] / span)),
    max: vec3((axis) => Math.floor((box.max[axis] + 1) / span) - 1),
  });
  const straddling: Chooser = async (layer) =>
    without(
      work,
      await within(
        layer,
        mapBox(box, (index) => Math.floor(index / layer.span)),
      ),
      await within(layer, whole(layer)),
    );
  const result: Layer[] = [];
  for (const layer of await opened(work, layers, straddling))
    result.push(partOf(work, layer, await within(layer, whole(layer))));
  return result;
}

/** The cubes of 8 voxels that the tiles among these layers cover. */
export async function cellsOf(work: LayerWork, layers: readonly Pick<Layer, 'span' | 'topology'>[]): Promise<Topology> {
  const cells: Topology[] = [];
  for (const { span, topology } of layers) if (span > 1) cells.push(await atSpan(work, topology, span, 8));
  return together(work, cells);
}

/**
 * The largest tiles that cover these cubes of 8 voxels.
 * @param channels Each has the value of every tile in its first row, or has no values for its background.
 */
export async function tilesOf(
  work: LayerWork,
  cells: Topology,
  channels: readonly (ChannelSchema & { readonly values?: OwnedBuffer })[] = [],
): Promise<Layer[]> {
  const layers: Layer[] = [];
  let rest = cells;
  for (const [level, span] of TILE_SPANS.entries()) {
    const next = TILE_SPANS.at(level + 1);
    let [topology, full] = [rest, undefined as Topology | undefined];
    if (next && rest.voxelCount >= (next / span) ** 3) {
      const touched = await atSpan(work, rest, span, next);
      const gaps = await without(work, await atSpan(work, touched, next, span), rest);
      full = await without(work, touched, await atSpan(work, gaps, span, next));
      topology = await without(work, rest, await atSpan(work, full, next, span));
    }
    const filled = channels.map((channel) =>
      work.owned.use(filledChannel(work.gpu, channel, topology.voxelCount, channel.values)),
    );
    layers.push({ span, topology, channels: filled });
    if (!full) break;
    rest = full;
  }
  return layers;
}

/** The layer with these channels. Any that it lacks has its background throughout. */
export function completed({ gpu, owned }: LayerWork, layer: Layer, schemas: readonly ChannelSchema[]): Layer {
  const channels = schemas.map(
    (schema) =>
      layer.channels.find(({ name }) => name === schema.name) ??
      owned.use(filledChannel(gpu, schema, layer.topology.voxelCount)),
  );
  return { ...layer, channels };
}
