import shader from '../../../../shaders/formats/nvdb/columns.wgsl';
import { asBytes } from '../../../base/binary';
import type { Gpu } from '../../../gpu/gpu';
import type { Metadata } from '../../../model/metadata';
import { bindField, type Field } from '../../../tree/channels/field';
import type { BlindBlock } from '../layout';
import { encodeMetadata, METADATA_BLOCK } from '../metadata';
import type { BlindPayload } from './image';
import { type Span, withinSpan, writeBytes } from './span';

/** Bytes from the host, then one row for each voxel with the fields side by side, then more bytes. All are whole words. */
export interface Table {
  readonly head?: ArrayBufferView;
  readonly rows?: number;
  readonly fields?: readonly Field[];
  readonly tail?: ArrayBufferView;
}

const NO_BYTES = new Uint8Array();

export function rowWordsOf(fields: readonly Field[]): number {
  return fields.reduce((sum, { components }) => sum + components, 0);
}

/** A block of blind data that holds a table. The handles that it needs go to `owner`. */
export function tablePayload(
  gpu: Gpu,
  block: Omit<BlindBlock, 'valueCount'>,
  { head = NO_BYTES, rows = 0, fields = [], tail = NO_BYTES }: Table,
  owner: DisposableStack,
): BlindPayload {
  const rowWords = rowWordsOf(fields);
  const tailStart = head.byteLength + 4 * rows * rowWords;
  const bound = fields.map((field) => bindField(gpu, field, owner));

  function writeRows({ window, offset, start, length }: Span): void {
    const [first, words] = [start / 4, length / 4];
    const span = { firstRow: Math.floor(first / rowWords), firstColumn: first % rowWords, destination: offset / 4 };
    let fieldColumn = 0;
    fields.forEach(({ components }, index) => {
      const params = { ...span, words, rowWords, fieldColumn, components };
      gpu.forEach(shader, 'writeColumns', words, { ...bound[index], params, window });
      fieldColumn += components;
    });
  }

  function write(span: Span): void {
    writeBytes(gpu, span, 0, asBytes(head));
    writeBytes(gpu, span, tailStart, asBytes(tail));
    withinSpan(span, head.byteLength, tailStart - head.byteLength, writeRows);
  }
  return { ...block, valueCount: (tailStart + tail.byteLength) / block.valueSize, write };
}

/** A block that NanoVDB takes as plain bytes. */
export function opaqueBlock(name: string): Omit<BlindBlock, 'valueCount'> {
  return { name, valueSize: 1, semantic: 'Unknown', dataClass: 'Unknown', dataType: 'Unknown' };
}

/** The block that records the metadata, unless there is none. */
export function metadataPayloads(gpu: Gpu, metadata: Metadata): BlindPayload[] {
  const bytes = encodeMetadata(metadata);
  const write = (span: Span) => writeBytes(gpu, span, 0, bytes);
  return bytes.length > 0 ? [{ ...opaqueBlock(METADATA_BLOCK), valueCount: bytes.length, write }] : [];
}
