import type { PointBatch } from '../../model/points';
import type { E57Task } from '../e57/decode';
import type { LazTask } from '../laz/decode';
import type { CompressedSplatTask } from '../ply/compressed-splat';
import type { RowsTask } from '../text/rows';
import type { TableTask } from './table';

/** A block of a file with all that is needed to decode it apart from the rest, as plain data that a worker can take. */
export type Task = TableTask | RowsTask | CompressedSplatTask | LazTask | E57Task;

export async function decode(task: Task): Promise<PointBatch> {
  switch (task.decoder) {
    case 'table':
      return (await import('./table')).decodeTable(task);
    case 'laz':
      return (await import('../laz/decode')).decodeLaz(task);
    case 'e57':
      return (await import('../e57/decode')).decodeE57(task);
    case 'rows':
      return (await import('../text/rows')).decodeRows(task);
    case 'compressed-splat':
      return (await import('../ply/compressed-splat')).decodeCompressedSplat(task);
  }
}
