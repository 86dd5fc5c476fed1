import { choicesFor } from '../../formats/volume/output';
import type { Gpu } from '../../gpu/gpu';
import { countNodes, type NodeCounts } from '../../tree/tiles/count';
import type { Evaluation, GridResult } from '../evaluate/evaluation';
import { provenanceOf } from '../export/provenance';
import { DEFAULT_EXPORT } from '../export/settings';

/** A grid as the default export settings write it. */
export interface DefaultFile {
  /** Whether it is an index grid, and whether that has nothing besides. */
  readonly isIndexed: boolean;
  readonly isBare: boolean;
  /** Before its steps, and after them. Absent where they are those of the grid's summary. */
  readonly base?: NodeCounts;
  readonly result?: NodeCounts;
}

/** The caller holds the result's grids until this is done. */
export async function defaultFileOf(gpu: Gpu, evaluation: Evaluation, field: GridResult): Promise<DefaultFile> {
  const item = { ...field, ...provenanceOf(evaluation, field) };
  async function written(grid: GridResult['grid']) {
    const [{ holds }] = choicesFor(DEFAULT_EXPORT, { ...item, grid });
    const isIndexed = ['index', 'channels', 'tensor'].includes(holds);
    const counts = grid.isLeavesOnly ? undefined : await countNodes(gpu, grid, isIndexed);
    return { isIndexed, isBare: holds === 'index', counts };
  }
  const { counts: result, ...kind } = await written(field.grid);
  return { ...kind, result, base: field.steps.length > 0 ? (await written(field.base)).counts : result };
}
