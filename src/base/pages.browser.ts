/** A page has no other thread that can write to its arrays. */
export const touchPages: (array: ArrayBufferView) => Promise<void> = async () => {};
