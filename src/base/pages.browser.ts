/** A page has no other thread that can write to its arrays. */
export const touchPages: (array: ArrayBufferView) => Promise<void> = async () => {};

export function freeNow(buffer: ArrayBuffer): void {
  buffer.transfer(0);
}
