import { type Vec3, ZERO } from '../../base/vec3';
import type { Gpu } from '../../gpu/gpu';
import { channelSchema, type ChannelSchema } from '../../model/channel';
import { FILE_PREFIX, type Metadata, ownEntries } from '../../model/metadata';
import { type Affine, IDENTITY } from '../../model/placement';
import { withValuesMoved } from '../../tree/channels/move-values';
import type { Channel, Grid } from '../../tree/grid';
import type { Cancellable } from '../../tree/source';
import type { ExportedGrid } from '../exported';
import type { OutputSettings } from '../settings';
import { crsMetadata } from './crs-metadata';
import { densityOf, FULL_COUNT_KEY } from './density';
import { transformIn } from './frame';
import { localOrigin, nearItsData } from './local-origin';
import { stemOf, volumeName } from './names';
import { type FileScalar, scalarOf, type Volume } from './nodes/volume';
import { type Choice, choicesFor, isOwnDensity } from './output';
import { inFrame, type Placement, placementMetadata, placementOf } from './recorded-frame';
import { schemaMetadata } from './recorded-schema';
import { turned } from './up-axis';
import { vectorMetadata } from './vector-types';
import { colorOf, distanceOf, MASK, valuesOf } from './volumes';

export const HALF_KEY = 'is_saved_as_half_float';
const FRAME_KEYS = ['origin_shift', 'up_axis', 'source_up_axis'];
/** Entries that describe a grid's own values, and so no grid that is made of anything else. */
const VALUE_KEYS = ['class', 'vector_type', 'is_local_space', HALF_KEY, FULL_COUNT_KEY];

interface PartBase {
  readonly name: string;
  readonly source: ExportedGrid;
  /** The source's grid, with the file's indices. */
  readonly grid: Grid;
  readonly transform: Affine;
  readonly metadata: Metadata;
}

export interface VolumePart extends PartBase {
  readonly volume: Volume;
  /** Of the values, if they are a channel's as they are. */
  readonly schema?: ChannelSchema;
  /** It is the density of a level set, which fills its inside. */
  readonly isSolidFog: boolean;
}

export interface IndexPart extends PartBase {
  readonly holds: 'index' | 'points' | 'channels' | 'tensor';
  readonly channels: readonly Channel[];
}

export interface FileParts {
  readonly parts: readonly (VolumePart | IndexPart)[];
  readonly originShift: Vec3;
  readonly notices: string[];
}

function without(metadata: Metadata, keys: readonly string[]): Metadata {
  return Object.fromEntries(Object.entries(metadata).filter(([key]) => !keys.includes(key)));
}

/** The part's metadata, and its schema too if a grid of this scalar would open as something else. */
export function withSchema({ metadata, schema, volume }: VolumePart, scalar: FileScalar): Metadata {
  if (!schema) return metadata;
  const isRetyped = schema.type === 'rgba8' ? scalar !== 'rgba8' : scalar !== scalarOf(volume);
  const isUnsaid = schema.semantic === 'unsignedDistance' || ['int8', 'uint16', 'uint64'].includes(schema.stored ?? '');
  const mergesOtherwise = schema.reduction !== channelSchema({ name: '', type: schema.type }).reduction;
  return isRetyped || isUnsaid || mergesOtherwise || schema.labels
    ? { ...metadata, ...schemaMetadata([{ ...schema, isOwn: true }]) }
    : metadata;
}

/** A file that Voxleaf shifted or turned is written back as it was. Otherwise only files for renderers are shifted. */
function frameFor(exported: readonly ExportedGrid[], settings: OutputSettings): Placement & { isLocal: boolean } {
  const { format, preset, type } = settings;
  const isAuto = preset === 'none' && type === 'auto';
  const recorded = placementOf(exported.find(({ isFromFile }) => isFromFile)?.grid.metadata);
  const from = exported[0].up ?? recorded.up?.from ?? 'z';
  const kept = ((format === 'vdb' || isAuto) && recorded.up?.from === from && recorded.up.to) || from;
  const up = { from, to: format === 'vdb' && settings.up !== 'keep' ? settings.up : kept };
  if (recorded.originShift.some(Boolean)) {
    const origin = turned(recorded.originShift, recorded.up && { from: recorded.up.to, to: recorded.up.from });
    return { originShift: turned(origin, up), up, isLocal: true };
  }
  const isMade = isAuto ? !exported.some(({ isFromFile }) => isFromFile) : type === 'index';
  const origin =
    preset !== 'none' || (format === 'vdb' && isMade) ? localOrigin(exported.map(({ grid }) => grid)) : ZERO;
  return { originShift: turned(origin, up), up, isLocal: origin.some(Boolean) };
}

function metadataOf({ grid, crs, isFromFile }: ExportedGrid, frame: Placement, format: string): Metadata {
  // A volume that said nothing of its up axis and is not turned gains no entry for a guess.
  const isSilent = isFromFile && !placementOf(grid.metadata).up && frame.up?.from === frame.up?.to;
  const own = without(ownEntries(grid.metadata), isSilent ? ['origin_shift'] : FRAME_KEYS);
  // A .nvdb has no entries for the whole file, so its grids go on carrying them.
  const shared = Object.entries(grid.metadata ?? {}).filter(
    ([key]) => format === 'nvdb' && key.startsWith(FILE_PREFIX),
  );
  return {
    ...Object.fromEntries(shared),
    ...own,
    ...placementMetadata(isSilent ? { ...frame, up: undefined } : frame),
    ...crsMetadata(crs),
  };
}

async function volumeOf(gpu: Gpu, grid: Grid, name: string, choice: Choice): Promise<Volume | undefined> {
  const { holds } = choice;
  if (holds === 'values') return valuesOf(grid, choice.channel);
  if (holds === 'mask') return MASK;
  if (holds === 'density') return densityOf(gpu, grid);
  if (holds === 'udf' || holds === 'sdf') return distanceOf(grid, name, holds);
  return holds === 'color' || holds === 'rgba8' ? colorOf(grid, name, holds) : undefined;
}

/** The grids of a `.nvdb` or `.vdb` file, in no format yet. Their handles go to `owned`. */
export async function fileParts(
  gpu: Gpu,
  exported: readonly ExportedGrid[],
  settings: OutputSettings & Cancellable,
  owned: DisposableStack,
): Promise<FileParts> {
  const frame = frameFor(exported, settings);
  const motion = inFrame(IDENTITY, frame);
  const sources = exported.map((item) => ({ ...item, grid: owned.use(withValuesMoved(gpu, item.grid, motion)) }));
  const choices = sources.map((item, index) => choicesFor(settings, item, index));
  const taken = new Set(choices.flat().map(({ name }) => name));
  /** `color_2` goes with `density_2`. */
  function colorName({ name }: ExportedGrid): string {
    let index = Math.max(0, Number(name.slice(stemOf(name).length + 1)) - 1);
    while (taken.has(volumeName('color', index))) index++;
    taken.add(volumeName('color', index));
    return volumeName('color', index);
  }

  const parts: FileParts['parts'][number][] = [];
  const notices: string[] = [];
  for (const [index, source] of sources.entries()) {
    const grid = owned.use(frame.isLocal ? await nearItsData(gpu, source.grid, settings) : source.grid.share());
    const [transform, metadata] = [transformIn(grid, frame), metadataOf(source, frame, settings.format)];
    for (const choice of choices[index]) {
      const base = { name: choice.name ?? colorName(source), source, grid, transform, metadata };
      const volume = await volumeOf(gpu, grid, source.name, choice);
      if (!volume) {
        // A bare index grid or a point grid has nowhere to record a frame.
        if ('channels' in choice) parts.push({ ...base, ...choice, name: base.name });
        else
          parts.push({
            ...base,
            holds: choice.holds === 'points' ? 'points' : 'index',
            channels: [],
            transform: transformIn(grid),
          });
        continue;
      }
      const { channel, encoding, fullCount } = volume.field;
      const isDensity = choice.holds === 'density';
      const isOwn = isDensity ? isOwnDensity(grid) : channel ? channel.isOwn && encoding === 'asStored' : !grid.own;
      const schema = encoding === 'asStored' && !isDensity ? channel : undefined;
      parts.push({
        ...base,
        volume,
        schema,
        isSolidFog: isDensity && encoding === 'coverage',
        metadata: {
          ...(isOwn ? metadata : without(metadata, VALUE_KEYS)),
          ...(schema && vectorMetadata(base.name, metadata, schema)),
          ...(fullCount && { [FULL_COUNT_KEY]: fullCount }),
        },
      });
    }
    const [{ name }] = choices[index];
    if (index > 0 && name !== source.name)
      notices.push(`${source.name}: Its volume is named ${name}. Most renderers show only the first.`);
  }
  return { parts, originShift: frame.originShift, notices };
}
