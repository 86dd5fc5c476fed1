import '../../base/disposable';
import type { Gpu } from '../../gpu/gpu';
import {
  type ChannelSchema,
  isCount,
  knownOf,
  knownSchema,
  mayHaveGaps,
  weightOf,
  weightSchema,
} from '../../model/channel';
import { type Grid, partsOf } from '../grid';
import type { Channel, Layer } from '../layer';
import { filledChannel, repeatedChannel } from './values';

/**
 * The grid, ready for voxels that have only the channels of one of `others` to join its own. Those will get the
 * background of what they lack, so each channel that is then left with gaps gets the companions that tell them.
 */
export function withGapsForeseen(gpu: Gpu, grid: Grid, others: readonly (readonly ChannelSchema[])[]): Grid {
  using owned = new DisposableStack();
  function companionsFor({ topology: { voxelCount }, channels }: Layer, channel: Channel): Channel[] {
    const lacking = others.filter((schemas) => !schemas.some(({ name }) => name === channel.name));
    const counts = channels.find(isCount);
    const added: Channel[] = [];
    if (!knownOf(channels, channel) && (lacking.length > 0 || others.some((schemas) => knownOf(schemas, channel)))) {
      const schema = knownSchema(channel);
      using ones = gpu.holding(new Uint32Array(schema.components).fill(1));
      added.push(owned.use(filledChannel(gpu, schema, voxelCount, ones)));
    }
    const isOutnumbered = lacking.flat().some(isCount) || others.some((schemas) => weightOf(schemas, channel));
    if (isOutnumbered && counts && channel.reduction === 'mean' && !weightOf(channels, channel))
      added.push(owned.use(repeatedChannel(gpu, weightSchema(channel), voxelCount, counts.values)));
    return added;
  }
  const layers = grid.layers.map((layer) => {
    const added = layer.channels.filter(mayHaveGaps).flatMap((channel) => companionsFor(layer, channel));
    return { ...layer, channels: [...layer.channels, ...added] };
  });
  return grid.with(partsOf(layers));
}

/** Likewise for grids that are about to be joined. The results go to `owned`. */
export function readyToJoin(gpu: Gpu, grids: readonly Grid[], owned: DisposableStack): Grid[] {
  // An empty grid lacks nothing, and most grids are alike.
  const kinds = new Map(
    grids
      .filter(({ voxelCount }) => voxelCount > 0)
      .map(({ channels }) => [JSON.stringify(channels.map(({ name }) => name)), channels]),
  );
  return grids.map((grid) => owned.use(withGapsForeseen(gpu, grid, [...kinds.values()])));
}
