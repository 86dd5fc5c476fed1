import shader from '../../../shaders/values/columns.wgsl';
import { asBytes } from '../../base/binary';
import { alignUp } from '../../base/bytes';
import type { Gpu } from '../../gpu/gpu';
import type { BlindBlock } from '../../nvdb/layout';
import type { BlindPayload, Span } from '../serialise/image';
import { bindField, type Field } from './field';

/** Bytes from the host, then one row for each voxel with the fields side by side. */
export interface Table {
  readonly head: ArrayBufferView;
  readonly rows?: number;
  readonly fields?: readonly Field[];
}

export function rowWordsOf(fields: readonly Field[]): number {
  return fields.reduce((sum, { components }) => sum + components, 0);
}

/** A block of blind data that holds a table. The handles that it needs go to `owner`. */
export function tablePayload(gpu: Gpu, block: BlindBlock, table: Table, owner: DisposableStack): BlindPayload {
  const { rows = 0, fields = [] } = table;
  const head = new Uint8Array(alignUp(table.head.byteLength, 4));
  head.set(asBytes(table.head));
  const rowWords = rowWordsOf(fields);
  const bound = fields.map((field) => bindField(gpu, field, owner));

  function write({ window, offset, start, length }: Span): void {
    if (start < head.length) gpu.write(window, offset, head.subarray(start, start + length));
    const skipped = Math.max(head.length - start, 0);
    const first = (start + skipped - head.length) / 4;
    const words = Math.min((length - skipped) / 4, rows * rowWords - first);
    if (words <= 0) return;
    const destination = (offset + skipped) / 4;
    const span = {
      firstRow: Math.floor(first / rowWords),
      firstColumn: first % rowWords,
      words,
      destination,
      rowWords,
    };
    let fieldColumn = 0;
    fields.forEach(({ components }, index) => {
      const params = { ...span, fieldColumn, components };
      gpu.forEach(shader, 'writeColumns', words, { ...bound[index], params, window });
      fieldColumn += components;
    });
  }
  return { ...block, write };
}

/** A block that NanoVDB takes as plain bytes. */
export function opaqueBlock(name: string, bytes: number): BlindBlock {
  return { name, valueCount: bytes, valueSize: 1, semantic: 'Unknown', dataClass: 'Unknown', dataType: 'Unknown' };
}
