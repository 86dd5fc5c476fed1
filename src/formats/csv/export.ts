import { Progress, streamOf, type StreamOptions } from '../../base/streams';
import type { Gpu } from '../../gpu/gpu';
import { downloadLeaves } from '../../tree/download';
import type { Grid } from '../../tree/grid';
import { withoutTiles } from '../../tree/tiles/expand';
import { voxelIndices } from '../../tree/voxel-indices';
import { type ArrayColumn, arrayColumns, distinctNames, readRows } from '../arrays/values';
import type { Exporter } from '../exported';
import { runInOrder, runnerFor } from '../pool/in-order';
import { type Cell, type CsvTask, csvText } from './rows';

const ROWS_AT_ONCE = 2 ** 15;
const PLACE = ['x', 'y', 'z', 'i', 'j', 'k'];
const GRID = 'grid';
const USUAL_CELL_BYTES = 7;

function headingsOf({ channel: { name, type, semantic }, width }: ArrayColumn): string[] {
  if (type === 'rgba8') return ['red', 'green', 'blue', 'alpha'].slice(0, width);
  if (width === 1) return [name];
  return Array.from(
    { length: width },
    (_, part) => `${name}_${semantic === 'vector' && width === 3 ? 'xyz'[part] : part}`,
  );
}

function cellsOf(grid: Grid): Map<string, Cell> {
  const columns = arrayColumns(grid.channels);
  const cells = columns.flatMap(({ width, channel }, array) =>
    Array.from({ length: width }, (_, offset) => ({ array, offset, width, labels: channel.labels?.map(csvText) })),
  );
  return new Map(
    distinctNames(columns.flatMap(headingsOf), [...PLACE, GRID]).map((heading, at) => [heading, cells[at]]),
  );
}

async function* tasksOf(gpu: Gpu, grid: Grid, row: Pick<CsvTask, 'cells' | 'suffix'>) {
  const { lattice, placement, topology } = grid;
  const columns = arrayColumns(grid.channels);
  let first = 0;
  for (const ijk of voxelIndices(await downloadLeaves(gpu, topology), topology.voxelCount, ROWS_AT_ONCE)) {
    const rows = ijk.length / 3;
    const arrays = await Promise.all(columns.map((column) => readRows(gpu, column, first, rows)));
    yield { task: { bytes: { ijk, arrays }, lattice, placement, ...row }, rows };
    first += rows;
  }
}

/** A row for each active voxel. Several grids share one table, in which a last column names each row's grid. */
export const csvFile: Exporter = async (gpu, items, settings, owned) => {
  const grids: Grid[] = [];
  for (const { grid } of items) grids.push(owned.use(await withoutTiles(gpu, grid, settings)));
  const cells = grids.map(cellsOf);
  const headings = [...new Set(cells.flatMap((each) => [...each.keys()]))];
  const header = [...PLACE, ...headings, ...(grids.length > 1 ? [GRID] : [])];
  const voxels = grids.reduce((sum, { voxelCount }) => sum + voxelCount, 0);
  const size = (voxels + 1) * header.length * USUAL_CELL_BYTES;

  async function* tasks() {
    for (const [index, grid] of grids.entries()) {
      const suffix = grids.length > 1 ? `,${csvText(items[index].name)}` : '';
      yield* tasksOf(gpu, grid, { cells: headings.map((heading) => cells[index].get(heading)), suffix });
    }
  }
  async function* chunks(options: StreamOptions = {}) {
    const progress = new Progress(voxels, options);
    yield new TextEncoder().encode(`${header.map(csvText).join()}\n`);
    for await (const { item, result } of runInOrder(await runnerFor(size), 'formatCsv', tasks(), options.signal)) {
      progress.add(item.rows);
      yield result;
    }
  }
  return { estimateSize: async () => size, stream: (options) => streamOf(chunks(options)) };
};
