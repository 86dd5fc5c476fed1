import '../../base/disposable';
import type { Gpu } from '../../gpu/gpu';
import { exactOf, knownOf, weightOf } from '../../model/channel';
import { NOTES } from '../../model/metadata';
import type { Grid } from '../../tree/grid';
import type { Cancellable } from '../../tree/source';
import { withoutTiles } from '../../tree/tiles/expand';
import type { Exporter } from '../exported';
import type { OutputSettings } from '../settings';
import { fileParts, type IndexPart, type VolumePart, withSchema } from '../volume/parts';
import { MASK } from '../volume/volumes';
import { metadataPayloads } from './image/blind';
import { channelImage } from './image/channel-image';
import type { GridImage } from './image/image';
import { indexImage } from './image/index-image';
import { type Quantisation, usualTolerance } from './image/quantise';
import { featuresOf, ownTensorImage, tensorImage } from './image/tensor-image';
import { nvdbTypeOf, valueImage } from './image/value-image';
import { type Contents, pointGrids } from './plain-grids';
import { columnNames, type Feature } from './tensor-columns';

export function tiledMaskImage(gpu: Gpu, grid: Grid, name: string, signal?: AbortSignal): Promise<GridImage> {
  return valueImage(gpu, grid, { ...MASK, name, signal });
}

function quantisationOf({ volume }: VolumePart, { quantise }: OutputSettings): Quantisation | undefined {
  const { field, stored } = volume;
  if (field.type !== 'f32' || field.components > 1 || stored === 'mask' || stored?.includes('int')) return undefined;
  return quantise === 'none' ? undefined : { codes: quantise, tolerance: usualTolerance(volume) };
}

function volumeImage(gpu: Gpu, part: VolumePart, settings: OutputSettings & Cancellable): Promise<GridImage> {
  const { name, grid, volume, transform } = part;
  const quantisation = quantisationOf(part, settings);
  const scalar = quantisation ? undefined : nvdbTypeOf(volume)?.scalar;
  const blind = metadataPayloads(gpu, scalar ? withSchema(part, scalar) : part.metadata);
  return valueImage(gpu, grid, { ...volume, name, transform, blind, quantisation, signal: settings.signal });
}

async function indexedImage(gpu: Gpu, part: IndexPart, features: Feature[] | undefined, options: Cancellable) {
  const { name, holds, transform, metadata } = part;
  const all = part.grid.channels;
  const channels = part.channels.flatMap(({ name }) =>
    all.filter((channel) => channel.name === name).flatMap((channel) => [channel, exactOf(all, channel) ?? []].flat()),
  );
  // They come last, so that the other arrays have their usual numbers.
  const gaps =
    holds === 'channels' ? part.channels.flatMap((of) => [knownOf(all, of) ?? [], weightOf(all, of) ?? []].flat()) : [];
  using chosen = part.grid.with({ channels: [...channels, ...gaps] });
  using grid = await withoutTiles(gpu, chosen, options);
  if (holds === 'index') return indexImage(gpu, grid, { name, transform });
  if (holds === 'channels') return await channelImage(gpu, grid, { name, transform, metadata });
  const shape = grid.metadata?.[NOTES.tensorShape];
  if (!features && grid.own && part.channels.length === 1 && typeof shape === 'string')
    return ownTensorImage(gpu, grid, grid.own, shape.split(',').filter(Boolean).map(Number), {
      name,
      transform,
      metadata,
    });
  return tensorImage(gpu, grid, features ?? featuresOf([grid]), { name, transform, metadata });
}

/** The grids of a preset, or of a type that may hold values. */
export async function valueGrids(...[gpu, exported, settings, owned]: Parameters<Exporter>): Promise<Contents> {
  const { parts, originShift, notices } = await fileParts(gpu, exported, settings, owned);
  const held = (part: IndexPart | VolumePart) =>
    owned.use(part.grid.with({ channels: 'channels' in part ? part.channels : [] }));
  const features = settings.preset === 'fvdb' ? featuresOf(parts.map(held)) : undefined;
  if (features) notices.push(`The tensor's columns are ${columnNames(features).join(', ')}.`);
  const images: GridImage[] = [];
  for (const part of parts) {
    if ('holds' in part && part.holds === 'points') {
      const written = await pointGrids(gpu, [part.source], settings, owned);
      images.push(...written.images);
      notices.push(...(written.notices ?? []));
      continue;
    }
    const image = 'volume' in part ? volumeImage(gpu, part, settings) : indexedImage(gpu, part, features, settings);
    images.push(owned.use(await image));
  }
  return { images, originShift, notices };
}
