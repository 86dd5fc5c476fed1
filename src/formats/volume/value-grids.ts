import { type Vec3, ZERO } from '../../base/vec3';
import type { Gpu } from '../../gpu/gpu';
import type { Metadata } from '../../model/leaf-grid';
import type { Grid } from '../../tree/grid';
import type { Cancellable } from '../../tree/source';
import type { ExportedGrid } from '../exported';
import { metadataPayloads } from '../nvdb/image/blind';
import { channelImage } from '../nvdb/image/channel-image';
import type { GridImage } from '../nvdb/image/image';
import { featuresOf, tensorImage } from '../nvdb/image/tensor-image';
import { valueImage, type Volume } from '../nvdb/image/value-image';
import { columnNames } from '../nvdb/tensor-columns';
import type { OutputSettings } from '../settings';
import { crsMetadata } from './crs-metadata';
import { densityOf } from './density';
import { localOrigin, movedTo } from './local-origin';
import { VOLUME_NAMES, volumeName, type VolumeType } from './names';
import { placementMetadata } from './recorded-frame';
import { turned, type UpConversion } from './up-axis';
import { colorOf, distanceKind, distanceOf } from './volumes';

export interface ValueGrids {
  readonly grids: readonly { readonly image: GridImage; readonly metadata: Metadata }[];
  readonly up: UpConversion;
  readonly originShift: Vec3;
  readonly notices: readonly string[];
}

function isVolumeType(type: OutputSettings['type']): type is VolumeType {
  return type in VOLUME_NAMES;
}

async function volumeOf(gpu: Gpu, grid: Grid, name: string, type: VolumeType): Promise<Volume> {
  if (type === 'density') return densityOf(gpu, grid);
  return type === 'udf' || type === 'sdf' ? distanceOf(grid, name, type) : colorOf(grid, name, type);
}

/** The volumes to make of the file's `index`th grid, each with its name. */
function volumesFor({ name, grid }: ExportedGrid, index: number, { preset, type }: OutputSettings) {
  if (preset === 'none' && isVolumeType(type)) return [{ name, type }];
  const shape = (preset === 'none' && distanceKind(grid)) || 'density';
  const types: VolumeType[] = grid.colors ? [shape, 'color'] : [shape];
  return types.map((type) => ({ name: volumeName(type, index), type }));
}

/** The grids of a preset, or of a type that holds values. */
export async function valueGrids(
  gpu: Gpu,
  exported: readonly ExportedGrid[],
  settings: OutputSettings & Cancellable,
  owned: DisposableStack,
): Promise<ValueGrids> {
  const { format, preset, type, signal } = settings;
  const sources = exported.map(({ grid }) => grid);
  const origin = preset === 'none' && isVolumeType(type) ? ZERO : localOrigin(sources);
  const from = exported[0].up ?? 'z';
  const up = { from, to: format === 'vdb' && settings.up !== 'keep' ? settings.up : from };
  const originShift = turned(origin, up);
  const features = preset === 'fvdb' ? featuresOf(sources) : undefined;
  const notices = features ? [`The tensor's columns are ${columnNames(features).join(', ')}.`] : [];

  const grids: ValueGrids['grids'][number][] = [];
  for (const [index, item] of exported.entries()) {
    const metadata = { ...placementMetadata({ originShift, up }), ...crsMetadata(item.crs) };
    const add = (image: GridImage) => grids.push({ image: owned.use(image), metadata });
    using grid = await movedTo(gpu, item.grid, origin, { signal });
    if (features) add(tensorImage(gpu, grid, item.name, features, metadata));
    else if (preset === 'channels') add(channelImage(gpu, grid, item.name, metadata));
    else {
      const volumes = volumesFor(item, index, settings);
      for (const { name, type } of volumes) {
        const volume = await volumeOf(gpu, grid, item.name, type);
        add(await valueImage(gpu, grid, { ...volume, name, blind: metadataPayloads(gpu, metadata), signal }));
      }
      if (index > 0 && volumes[0].name !== item.name)
        notices.push(`${item.name}: Its volume is named ${volumes[0].name}. Most renderers show only the first.`);
    }
  }
  return { grids, up, originShift, notices };
}
