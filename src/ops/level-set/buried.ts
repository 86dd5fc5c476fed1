import shader from '../../../shaders/ops/level-set/buried.wgsl';
import type { Gpu } from '../../gpu/gpu';
import type { Grid } from '../../tree/grid';
import type { Cancellable } from '../../tree/source';
import { bandOf, fixed } from './band';
import type { Bricks } from './bricks';
import { rebuild } from './rebuild';
import { redistance } from './solve';

/** The level set of a mesh whose parts overlap, with depths from its outer surface and no band around the faces within. */
export function withoutBuriedFaces(gpu: Gpu, grid: Grid, { signal }: Cancellable): Promise<Grid> {
  const { width } = bandOf(grid);
  async function change(bricks: Bricks): Promise<void> {
    using measured = bricks.words.share();
    bricks.run(shader, 'doubtDepths', { params: { width: fixed(width) } }, { rewrites: true });
    await redistance(bricks, width);
    bricks.run(shader, 'keepMeasured', { measured });
  }
  return rebuild(gpu, grid, { reach: 0, signal, change });
}
