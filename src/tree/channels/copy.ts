import '../../base/disposable';
import type { OwnedBuffer } from '../../gpu/buffer';
import type { Gpu } from '../../gpu/gpu';
import { Grid, type GridParts } from '../grid';
import { afterChange, schemasOf } from './schemas';
import { copiedChannel } from './values';

/** A grid, and the rank in it for each voxel of the target. */
export interface Located {
  readonly grid: Grid;
  readonly ranks: OwnedBuffer;
}

/** The target with values copied from the layers. Where several have a voxel, the last one wins. */
export function copyChannels(gpu: Gpu, { topology, lattice }: GridParts, layers: readonly Located[]): Grid {
  using stack = new DisposableStack();
  const grids = layers.map(({ grid }) => grid);

  const channels = schemasOf(grids).map((schema) => {
    const sources = layers.flatMap(({ grid, ranks }) => {
      const values = grid.channel(schema.name)?.values;
      return values ? [{ values, ranks }] : [];
    });
    return stack.use(copiedChannel(gpu, afterChange(schema), topology.voxelCount, sources));
  });
  return new Grid({ topology, lattice, channels });
}
