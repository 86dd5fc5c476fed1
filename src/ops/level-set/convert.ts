import filters from '../../../shaders/ops/level-set/filters.wgsl';
import fogShader from '../../../shaders/ops/level-set/fog.wgsl';
import '../../base/disposable';
import type { Gpu } from '../../gpu/gpu';
import type { BandOptions } from '../../model/band';
import { isLevelSet, ownSchema } from '../../model/channel';
import { allocateChannel } from '../../tree/channels/channel';
import { eachVoxel } from '../../tree/channels/each-voxel';
import { Grid, partsOf } from '../../tree/grid';
import type { Layer } from '../../tree/layer';
import type { Cancellable } from '../../tree/source';
import { completed, holding, opened } from '../../tree/tiles/layers';
import { kept, type LayerWork } from '../../tree/tiles/work';
import { bandFor, bandOf, distancesOf, fixed, type Setting } from './band';
import { Bricks } from './bricks';
import { followed, hasPassengers } from './channels';
import { closed } from './closed';
import { emit } from './emit';
import { withWidth } from './rebuild';
import { besideRegion, clear, entriesBelow, fill, ownValuesOf, solidOf } from './regions';
import { blur, redistance } from './solve';

export interface Conversion extends BandOptions, Cancellable {
  /** Where a grid has values of its own, such as a fog's, the inside is where they exceed this. The default is 0.5. */
  readonly threshold?: number;
}

/** The level set around a region, in which `shape` leaves a function whose zero is the surface. */
async function around(
  work: LayerWork,
  region: readonly Layer[],
  setting: Setting,
  width: number | undefined,
  shape: (bricks: Bricks) => void | Promise<void>,
): Promise<Grid> {
  const band = bandFor(setting, width);
  using owned = new DisposableStack();
  const skin = await besideRegion({ ...work, owned }, region);
  using bricks = await Bricks.near(work.gpu, [skin], band.width + 1, work);
  await shape(bricks);
  await redistance(bricks, band.width, true);
  return await emit(bricks, setting, band, work);
}

/** The surface between the voxels of a region and the others, with its steps evened out. */
export function aroundRegion(
  work: LayerWork,
  region: readonly Layer[],
  setting: Setting,
  width?: number,
): Promise<Grid> {
  return around(work, region, setting, width, async (bricks) => {
    clear(bricks);
    for (const layer of region) fill(bricks, layer);
    using earlier = bricks.words.share();
    await blur(bricks, 1);
    bricks.run(filters, 'keepSides', { earlier });
  });
}

async function atThreshold(
  work: LayerWork,
  grid: Grid,
  background: number,
  { threshold = 0.5, band }: Conversion,
): Promise<Grid> {
  const layers = [...grid.layers, ...grid.inactive];
  const scale = -1 / (Math.abs(threshold - background) || 1);
  return around(work, await entriesBelow(work, layers, threshold, -1), grid, band, (bricks) => {
    clear(bricks, background < threshold ? fixed(1) : 0);
    for (const layer of layers) {
      const values = ownValuesOf(layer);
      if (values) fill(bricks, layer, { values, level: threshold, scale, trusted: 0 });
    }
  });
}

/** Any grid as a closed band: a level set as it is, a fog or other numbers at a threshold, and else its active voxels. */
export async function toLevelSet(gpu: Gpu, given: Grid, options: Conversion = {}): Promise<Grid> {
  using owned = new DisposableStack();
  const work = { gpu, owned, signal: options.signal };
  const grid = owned.use(given.share());
  const { own } = grid;
  if (isLevelSet(own)) {
    const band = await kept(work, closed(gpu, grid, work));
    return options.band === undefined
      ? band.share()
      : await withWidth(gpu, band, bandFor(band, options.band).width, work);
  }
  const isDensity = own?.type === 'f32' && own.components === 1 && (own.semantic === 'fog' || own.semantic === 'plain');
  const result = await kept(
    work,
    isDensity
      ? atThreshold(work, grid, own.background[0], options)
      : aroundRegion(work, grid.layers, grid, options.band),
  );
  if (!hasPassengers(grid)) return result.share();
  // Tiles that the band reaches lend their values too.
  const [voxels] = await opened(work, grid.layers, holding(work, result.layers));
  return await followed(gpu, result, owned.use(grid.with(partsOf([voxels]))), bandOf(result).width + 1, work);
}

/** A density that is the share of each voxel that lies inside. What is wholly inside is tiles, as far as it can be. */
export async function toFog(gpu: Gpu, given: Grid, { signal }: Cancellable = {}): Promise<Grid> {
  if (given.own?.semantic === 'fog') return given.share();
  using owned = new DisposableStack();
  const work = { gpu, owned, signal };
  const grid = await kept(work, toLevelSet(gpu, given, work));
  const { voxelSize, width } = bandOf(grid);
  const [{ topology }, ...tiles] = await solidOf(work, grid, voxelSize / 2);
  const { name, stored, values: distances } = distancesOf(grid);
  const schema = ownSchema({ name, stored, semantic: 'fog' });
  const channel = owned.use(allocateChannel(gpu, schema, topology.voxelCount));
  const params = { scale: fixed(1) / voxelSize };
  eachVoxel(gpu, topology, fogShader, {
    ...grid.topology.bind('source'),
    params,
    distances,
    densities: channel.values,
  });
  const fog = await kept(
    work,
    followed(gpu, owned.use(grid.with({ topology, channels: [channel] })), grid, Math.min(width + 5, 8), work),
  );
  const full = fog.channels.map((each) => (each.isOwn ? { ...each, background: [1] } : each));
  return fog.with({ tiles: tiles.map((layer) => completed(work, layer, full)) });
}

/** The voxels inside a level set, as a mask. */
export async function toMask(gpu: Gpu, levelSet: Grid, { signal }: Cancellable): Promise<Grid> {
  using owned = new DisposableStack();
  const work = { gpu, owned, signal };
  const grid = await kept(work, closed(gpu, levelSet, work));
  return new Grid({ ...partsOf(await solidOf(work, grid)), lattice: grid.lattice, placement: grid.placement });
}
