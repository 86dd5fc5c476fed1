/** Bytes that can be read in any order: a file, a buffer, or a grid that the GPU serialises on demand. */
export interface ByteSource {
  readonly size: number;
  /** The range must lie inside the source. The caller may keep the result. */
  read(offset: number, length: number): Promise<Uint8Array>;
  /** The same range unread, where another thread can read it. */
  readonly slice?: (offset: number, length: number) => Blob;
}

export function alignUp(value: number, alignment: number): number {
  return Math.ceil(value / alignment) * alignment;
}
