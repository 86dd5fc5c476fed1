import '../../../base/disposable';
import type { Gpu } from '../../../gpu/gpu';
import { constantField, type Field, floatField } from '../../../tree/channels/field';
import { schemasOf } from '../../../tree/channels/schemas';
import type { Channel, Grid } from '../../../tree/grid';
import { voxelRows } from '../../volume/nodes/rows';
import type { FileScalar } from '../../volume/nodes/volume';
import { schemaMetadata } from '../../volume/recorded-schema';
import { valuesOf } from '../../volume/volumes';
import { encodeMetadata } from '../metadata';
import { columnNames, type Feature } from '../tensor-columns';
import { opaqueBlock, rowWordsOf, tablePayload } from './blind';
import { type IndexedOptions, wordScalarOf } from './channel-image';
import type { GridImage } from './image';
import { indexImage } from './index-image';

const OCCUPANCY: Feature = { name: 'occupancy', columns: 1 };
/** PyTorch's names. What is `u32` here was narrower in a tensor, so it fits. */
const DTYPES: Partial<Record<FileScalar, string>> = { f64: 'float64', i64: 'int64', i32: 'int32', u32: 'int32' };

/** Every channel of any of the grids, because fVDB loads a file's grids as one batch, with rows of one width. */
export function featuresOf(grids: readonly Grid[]): Feature[] {
  const features = schemasOf(grids)
    .filter(({ semantic }) => semantic !== 'exact')
    .map(({ name, type, components }) => ({ name, columns: type === 'rgba8' ? 3 : components }));
  return features.length > 0 ? features : [OCCUPANCY];
}

interface Tensor {
  readonly scalar: FileScalar;
  /** The lengths of its axes after the first. */
  readonly rowShape: readonly number[];
  readonly fields: readonly Field[];
}

function imageWith(gpu: Gpu, grid: Grid, tensor: Tensor, { metadata = {}, ...parts }: IndexedOptions): GridImage {
  using owned = new DisposableStack();
  const { scalar, rowShape, fields } = tensor;
  const head = BigInt64Array.from([1 + rowShape.length, grid.voxelCount, ...rowShape], BigInt);
  // fVDB refuses a tensor grid that has a second block, and reads no further than the rows.
  const table = { head, rows: grid.voxelCount, fields, tail: encodeMetadata(metadata) };
  const block = tablePayload(gpu, opaqueBlock(`fvdb_jdata${DTYPES[scalar] ?? 'float32'}`), table, owned);
  return indexImage(gpu, grid, { ...parts, gridClass: 'TensorGrid', blind: [block], owns: [owned.move()] });
}

/** An index grid of the grid's leaves with a float32 tensor, as fVDB saves one. A feature that the grid lacks is zero. */
export function tensorImage(gpu: Gpu, grid: Grid, features: readonly Feature[], options: IndexedOptions): GridImage {
  const fields = features.map((feature) => {
    const channel = grid.channel(feature.name);
    return channel ? floatField(channel, 'srgb') : constantField(feature === OCCUPANCY ? 1 : 0, feature.columns);
  });
  const metadata = { ...options.metadata, columns: columnNames(features).join() };
  return imageWith(gpu, grid, { scalar: 'f32', rowShape: [rowWordsOf(fields)], fields }, { ...options, metadata });
}

/** A tensor that was opened, in its shape. Types of fewer than 32 bits are widened, and recorded. */
export function ownTensorImage(
  gpu: Gpu,
  grid: Grid,
  channel: Channel,
  rowShape: readonly number[],
  options: IndexedOptions,
): GridImage {
  using owned = new DisposableStack();
  const volume = valuesOf(grid, channel);
  const scalar = wordScalarOf(volume);
  const isWidened = channel.stored && scalar === channel.type;
  const metadata = { ...options.metadata, ...(isWidened && schemaMetadata([channel])) };
  const fields = [voxelRows(gpu, grid, volume.field, scalar, owned)];
  return imageWith(gpu, grid, { scalar, rowShape, fields }, { ...options, metadata });
}
