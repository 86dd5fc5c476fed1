import '../../../base/disposable';
import type { Gpu } from '../../../gpu/gpu';
import type { Metadata } from '../../../model/leaf-grid';
import { constantField, floatField } from '../../../tree/channels/field';
import { schemasOf } from '../../../tree/channels/schemas';
import type { Grid } from '../../../tree/grid';
import { encodeMetadata } from '../metadata';
import { columnNames, type Feature } from '../tensor-columns';
import { opaqueBlock, rowWordsOf, tablePayload } from './blind';
import type { GridImage } from './image';
import { indexImage } from './index-image';

const OCCUPANCY: Feature = { name: 'occupancy', columns: 1 };

/** Every channel of any of the grids, because fVDB loads a file's grids as one batch, with rows of one width. */
export function featuresOf(grids: readonly Grid[]): Feature[] {
  const features = schemasOf(grids).map(({ name, type, components }) => ({
    name,
    columns: type === 'rgba8' ? 3 : components,
  }));
  return features.length > 0 ? features : [OCCUPANCY];
}

/** An index grid with a float32 tensor, as fVDB saves one. A feature that the grid lacks is zero. */
export function tensorImage(
  gpu: Gpu,
  grid: Grid,
  name: string,
  features: readonly Feature[],
  metadata: Metadata = {},
): GridImage {
  using owned = new DisposableStack();
  const fields = features.map((feature) => {
    const channel = grid.channel(feature.name);
    return channel ? floatField(channel, 'srgb') : constantField(feature === OCCUPANCY ? 1 : 0, feature.columns);
  });
  const shape = [grid.voxelCount, rowWordsOf(fields)];
  const head = BigInt64Array.from([shape.length, ...shape], BigInt);
  // fVDB refuses a tensor grid that has a second block, and reads no further than the rows.
  const tail = encodeMetadata({ columns: columnNames(features).join(), ...metadata });
  const tensor = tablePayload(
    gpu,
    opaqueBlock('fvdb_jdatafloat32'),
    { head, rows: grid.voxelCount, fields, tail },
    owned,
  );
  return indexImage(gpu, grid, { name, gridClass: 'TensorGrid', blind: [tensor], owns: [owned.move()] });
}
